"""The engine's words, in the page's language."""

_translations: dict[str, str] = {}


def use_translations(translations: dict[str, str]) -> None:
    """Replace English texts, which are their own keys, from now on."""
    _translations.clear()
    _translations.update(translations)


def _(text: str, /, **values: object) -> str:
    """Translate `text` and fill in its {placeholders}."""
    return _translations.get(text, text).format(**values)


def translatable(text: str) -> str:
    """Mark a text in a table, which goes through `_` when it is shown."""
    return text
