"""The HTML that puts a link in a frame on another page."""

from html import escape


def embed_code(url: str, title: str) -> str:
    """The lab fits any frame, so the size is only a start. The sandbox keeps it from its host."""
    return (
        f'<iframe src="{escape(url)}" title="{escape(title)}" width="600" height="500" '
        'style="max-width: 100%; border: 0" sandbox="allow-scripts" allow="fullscreen" '
        'loading="lazy"></iframe>'
    )
