"""Lucide's icons, inlined. Emoji would need a font that the reader may not have."""

import re
from functools import cache

from markupsafe import Markup

from site_builder.support.toolchain import npm_file


@cache
def icon(name: str) -> Markup:
    source = npm_file("lucide-static", f"icons/{name}.svg").read_text(encoding="utf-8")
    shapes = "".join(re.findall(r"<(?!svg|!|/)[^>]+/>", source))
    return Markup(f'<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">{shapes}</svg>')
