"""Code listings, coloured by the classes that prose-blocks.css styles for both themes."""

from pathlib import Path

import pygments
from markupsafe import Markup, escape

from site_builder.support.cache import cached, fingerprint


def highlight(source: str, language: str) -> Markup:
    """A listing. One in an unknown language stays plain, as on GitHub."""
    key = [fingerprint(Path(__file__)), pygments.__version__, language, source]
    html = cached("listings", key, lambda: _spans(source, language))
    # The tab stop lets a keyboard scroll long lines.
    return Markup('<pre class="code" tabindex="0"><code>{}</code></pre>\n').format(Markup(html))


def _spans(source: str, language: str) -> str:
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return escape(source)
    return pygments.highlight(source, lexer, HtmlFormatter(nowrap=True))


def is_language(name: str) -> bool:
    from pygments.lexers import get_all_lexers

    return any(name in aliases for _title, aliases, *_files in get_all_lexers())
