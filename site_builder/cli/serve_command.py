"""qlab serve."""

from typing import Annotated

import typer

from site_builder.cli.options import ContentOption, content_or_bundled


def serve(
    content: ContentOption = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
) -> None:
    """Preview the page, rebuilding and reloading it on every save.

    Only this computer can reach the preview. It leaves dist/ alone.

    Example: qlab serve --port 8080
    """
    from site_builder.cli.server import serve_forever

    serve_forever(content_or_bundled(content), port)
