"""The engine's words, in the page's language.

Translations are one flat table whose keys are the English texts. A language's plural rule is under
the empty key, as the number of the form that each count below 200 takes; larger counts repeat the
second hundred. Form 1 of a text is under "text#1".
"""

from collections.abc import Mapping

PLURAL_RULE = ""

_translations: dict[str, str] = {}


def use_translations(translations: Mapping[str, str]) -> None:
    """Replace English texts from now on."""
    _translations.clear()
    _translations.update(translations)


def _(text: str, /, **values: object) -> str:
    """Translate `text` and fill in its {placeholders}."""
    return _translations.get(text, text).format(**values)


def plural(one: str, many: str, count: int, /, **values: object) -> str:
    """Like `_`, in the form that suits `count`, which also fills {count}."""
    return plural_form(one, many, count).format(**{"count": f"{count:,}", **values})


def plural_form(one: str, many: str, count: int) -> str:
    if many not in _translations:
        return one if count == 1 else many
    place = min(count, 100 + count % 100)
    form = _translations.get(PLURAL_RULE, "")[place : place + 1]
    return _translations.get(f"{many}#{form}", _translations[many])


def parts(text: str) -> list[tuple[str, str | None]]:
    """The translation of `text`, as stretches of words and the placeholder that follows each."""
    first, *rest = _translations.get(text, text).split("{")
    slots = [each.split("}") for each in rest]
    words = [first, *(after for _name, after in slots)]
    return list(zip(words, [*(name for name, _after in slots), None], strict=True))


def translatable(text: str) -> str:
    """Mark a text in a table, which goes through `_` when it is shown."""
    return text
