"""Deno and the locked npm packages. Everything that they write goes to the per-user cache."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from deno import find_deno_bin
from filelock import FileLock

from site_builder.support.cache import cache_folder, fingerprint
from site_builder.support.errors import BuildError
from site_builder.support.progress import step

WEB = Path(__file__).parents[1] / "web"
_MANIFESTS = (WEB / "deno.json", WEB / "deno.lock")


def toolchain_key() -> str:
    """Changes with any npm package. Part of the cache key of whatever a script computes."""
    return fingerprint(*_MANIFESTS)


def npm_file(package: str, path: str = "") -> Path:
    """A file of a package that web/deno.json lists."""
    return node_modules() / package / path


def node_modules() -> Path:
    """The installed packages. Only the first call on a machine needs the network."""
    home = cache_folder("npm") / toolchain_key()
    complete = home / "complete"
    if not complete.exists():
        with step("Downloading Pyodide and the build tools"), FileLock(f"{home}.lock"):
            if not complete.exists():
                _install(home)
                complete.touch()
    return home / "node_modules"


def run_script(script: str, payload: object) -> Any:
    """Run a script of web/ with JSON on its standard input, and return the JSON that it prints."""
    result = _deno(
        node_modules().parent,
        ["run", "--cached-only", "--no-check", "--allow-all", "--deny-net"],
        [str(WEB / script)],
        json.dumps(payload),
    )
    if result.returncode != 0:
        raise BuildError(f"The build script {script} failed:\n{result.stderr.strip()}")
    return json.loads(result.stdout)


def run_tests(path: Path) -> subprocess.CompletedProcess[str]:
    """`deno test` on a file of web/, with the installed packages and no network."""
    options = ["--cached-only", "--no-check", "--allow-read"]
    return _deno(node_modules().parent, ["test", *options], [str(path)], "")


def _install(home: Path) -> None:
    shutil.rmtree(home, ignore_errors=True)  # What an interrupted installation left.
    home.mkdir(exist_ok=True)
    for manifest in _MANIFESTS:
        shutil.copyfile(manifest, home / manifest.name)
    result = _deno(home, ["install"], [], "")
    if result.returncode != 0:
        cause = (result.stderr.strip().splitlines() or ["no reason given"])[-1]
        cause = cause.strip().lstrip("0123456789: ")
        raise BuildError(
            f"The first build has to download Pyodide and its tools from npm, and failed: {cause}",
            hint="Connect to the network (or set HTTPS_PROXY or NPM_CONFIG_REGISTRY) and build "
            "again. Later builds work offline.",
        )


def _deno(
    home: Path, command: list[str], arguments: list[str], stdin: str
) -> subprocess.CompletedProcess[str]:
    options = ["--quiet", "--frozen", "--node-modules-dir=auto", f"--config={home / 'deno.json'}"]
    environment = {
        "DENO_TLS_CA_STORE": "mozilla,system",  # Schools' proxies bring their own certificates.
        **os.environ,
        "DENO_DIR": str(cache_folder("deno")),
        "DENO_NO_UPDATE_CHECK": "1",
        "DENO_NO_PACKAGE_JSON": "1",
        "NO_COLOR": "1",
        "RUST_BACKTRACE": "0",  # It would follow the cause of a failure, which is the last line.
    }
    return subprocess.run(
        [find_deno_bin(), *command, *options, *arguments],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        cwd=home,
        env=environment,
        check=False,
    )
