"""qlab build."""

from pathlib import Path
from typing import Annotated

import typer

from site_builder.cli.options import ContentOption, content_or_bundled
from site_builder.support.errors import BuildError


def build(
    content: ContentOption = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where index.html goes.")] = Path("dist"),
) -> None:
    """Build the content folder into one HTML file.

    The first build downloads the Python runtime. Later builds need no network.

    Example: qlab build --content content --out dist
    """
    from site_builder import build as builder

    if out.suffix.lower() in (".html", ".htm") and not out.is_dir():
        hint = "Name the folder for index.html, as in --out dist."
        raise BuildError("--out takes a folder", hint=hint)
    page = builder.build(content_or_bundled(content), out)
    print(f"Built {page} ({page.stat().st_size / 1e6:.1f} MB)")
