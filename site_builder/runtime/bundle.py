"""The page's scripts and styles, bundled and minified by web/build/bundle.ts."""

from pathlib import Path
from typing import TypedDict

from site_builder.support.cache import cached, fingerprint
from site_builder.support.locations import source_files
from site_builder.support.progress import step
from site_builder.support.toolchain import WEB, node_modules, run_script

_STYLE_PLACES = {"tokens": -3, "controls": -2, "layout": -1, "print": 1}


class Bundles(TypedDict):
    css: str
    head: str
    main: str
    unpacker: str
    worker: str
    lazy: dict[str, str]  # By the NAME of each NAME.bundle.ts.
    packages: list[str]  # The folders of the npm packages whose code is in any of them.


def bundles() -> Bundles:
    # The key holds the packages' place, because the result does.
    key = [fingerprint(WEB, Path(__file__)), str(node_modules())]
    return cached("bundles", key, _bundle)


def _bundle() -> Bundles:
    lazy = {
        name: f"{name}/lazy.ts" for name in sorted(p.parent.name for p in WEB.glob("*/lazy.ts"))
    }
    lazy |= {
        path.name.removesuffix(".bundle.ts"): path.relative_to(WEB).as_posix()
        for path in source_files(WEB)
        if path.name.endswith(".bundle.ts")
    }
    roles = {"head.ts": "page", "main.ts": "page"}
    roles |= {"python/unpacker.ts": "worker", "python/worker.ts": "worker"}
    request = {
        "web": str(WEB),
        "nodeModules": str(node_modules()),
        "scripts": roles | dict.fromkeys(lazy.values(), "lazy"),
        "css": "\n".join(path.read_text(encoding="utf-8") for path in _stylesheets()),
    }
    with step("Bundling scripts and styles"):
        result = run_script("build/bundle.ts", request)
    scripts = result["scripts"]
    inputs = [(WEB / path).resolve() for script in scripts.values() for path in script["inputs"]]
    return Bundles(
        css=result["css"],
        head=scripts["head.ts"]["code"],
        main=scripts["main.ts"]["code"],
        unpacker=scripts["python/unpacker.ts"]["code"],
        worker=scripts["python/worker.ts"]["code"],
        lazy={name: scripts[entry]["code"] for name, entry in lazy.items()},
        packages=sorted(
            {str(_package_of(path)) for path in inputs if not path.is_relative_to(WEB.resolve())}
        ),
    )


def _stylesheets() -> list[Path]:
    """Every style sheet in web/. Those that have no fixed place go by name."""
    sheets = [path for path in source_files(WEB) if path.suffix == ".css"]
    return sorted(sheets, key=lambda path: (_STYLE_PLACES.get(path.stem, 0), path.stem))


def _package_of(file: Path) -> Path:
    """node_modules/name or node_modules/@scope/name."""
    modules = next(folder for folder in file.parents if folder.name == "node_modules")
    first, second = file.relative_to(modules).parts[:2]
    return modules / first / second if first.startswith("@") else modules / first
