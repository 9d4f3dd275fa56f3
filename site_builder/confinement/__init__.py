"""Where other people's code runs: the page's Python, in a Deno process that has no permissions."""


def printable(text: str) -> str:
    """With no character that could steer a terminal."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)
