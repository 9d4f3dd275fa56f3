"""Everything that templates/assets.html puts into the page besides its text."""

import base64
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from site_builder.runtime.bundle import Bundles, bundles
from site_builder.runtime.fonts import FONT_PACKAGES, font_css
from site_builder.runtime.layers import engine_sources, packed_runtime
from site_builder.runtime.notices import Notice, collect_notices
from site_builder.runtime.packing import DECODER_PACKAGE, Packed, pack, packed_decoder
from site_builder.support.toolchain import npm_file

# In the page, though not through the bundler: icons, and the styles that go with the maths.
_INLINED_PACKAGES = (*FONT_PACKAGES, DECODER_PACKAGE, "lucide-static", "temml")
# The first screen's charts wait for this bundle, so it is the first to download.
_FIRST_BUNDLES = ("draw", "charts")


@dataclass(frozen=True)
class Assets:
    policy: str
    css: str
    head_script: str
    script: str
    unpacker_url: str
    packed: dict[str, Packed]
    notices: list[Notice]


def page_assets(text: str, numpy: bool = False) -> Assets:
    """The assets of a page that shows `text`, which decides what the fonts must cover."""
    code = bundles()
    lazy = sorted(code["lazy"].items(), key=lambda entry: entry[0] not in _FIRST_BUNDLES)
    packages = [*map(Path, code["packages"]), *map(npm_file, _INLINED_PACKAGES)]
    return Assets(
        policy=content_policy([code["head"], code["main"], *code["lazy"].values()]),
        css=font_css(text + _characters_in_code(code)) + code["css"],
        head_script=code["head"],
        script=code["main"],
        unpacker_url=f"data:text/javascript;base64,{_base64(code['unpacker'].encode())}",
        packed={
            "decoder": packed_decoder(),
            **{f"bundle-{name}": pack(js.encode(), f"the {name} script") for name, js in lazy},
            "worker": pack(code["worker"].encode(), "Python's worker"),
            **packed_runtime(numpy),
        },
        notices=collect_notices(packages, numpy),
    )


def content_policy(scripts: list[str]) -> str:
    """No request of any kind, no eval, and no script but these. Workers inherit the policy."""
    hashes = [f"'sha256-{_base64(hashlib.sha256(js.encode()).digest())}'" for js in scripts]
    return (
        f"default-src 'none'; script-src {' '.join(hashes)} 'wasm-unsafe-eval'; "
        "worker-src data:; style-src 'unsafe-inline'; img-src data: blob:; font-src data:; "
        "base-uri 'none'; form-action 'none'"
    )


def _characters_in_code(code: Bundles) -> str:
    """What the engine's and the main script's own texts can put on the screen."""
    escapes = re.findall(r"\\u([0-9A-F]{4})", code["main"])
    engine = b"".join(engine_sources().values()).decode()
    return engine + "".join(chr(int(digits, 16)) for digits in escapes)


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
