"""strings.toml: finds every text of the interface, and checks the author's translations."""

import ast
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from string import Formatter

from site_builder.content.toml_file import load_toml
from site_builder.support.errors import Place, closest
from site_builder.support.files import read_text
from site_builder.support.locations import ENGINE, PACKAGE, TEMPLATES

# A call whose first argument is a quoted literal, in TypeScript or Jinja.
_LITERAL_CALL = re.compile(
    r"""(?<![\w.$])(?:t|_|translatable)\(\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')\s*[,)]"""
)
_HEADER = """\
# Every text of the interface. Write your translation between the empty quotes; an empty one
# stays English. Keep each {placeholder} as it is. "qlab strings" brings this file up to date.
"""


def interface_texts() -> dict[str, list[str]]:
    """The English texts, each once, under the source file that first uses it."""
    sources = [
        *sorted(TEMPLATES.rglob("*.html")),
        *sorted(path for path in PACKAGE.rglob("*.ts") if "node_modules" not in path.parts),
        *sorted(ENGINE.rglob("*.py")),
        *sorted(PACKAGE.rglob("*.py")),
    ]
    seen: set[str] = set()
    groups: dict[str, list[str]] = {}
    for path in sources:
        extract = _python_texts if path.suffix == ".py" else _quoted_texts
        if texts := [text for text in dict.fromkeys(extract(read_text(path))) if text not in seen]:
            groups[path.relative_to(PACKAGE.parent).as_posix()] = texts
            seen.update(texts)
    return groups


def _python_texts(source: str) -> Iterator[str]:
    if ".wording import" not in source:
        return
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        match call:
            case ast.Call(ast.Name("_" | "translatable"), [ast.Constant(str(text)), *_]):
                yield text


def _quoted_texts(source: str) -> Iterator[str]:
    return (ast.literal_eval(literal) for literal in _LITERAL_CALL.findall(source))


def load_translations(folder: Path, warn: Callable[[Place, str], None]) -> dict[str, str]:
    """The translations in use. One for a text that the interface no longer has is a warning."""
    file = load_toml(folder / "strings.toml", dict[str, str])
    written = {english: text for english, text in file.value.items() if text.strip()}
    if not written:
        return {}
    known = {text for texts in interface_texts().values() for text in texts}
    translations = {}
    for english, text in written.items():
        if english in known:
            _check_placeholders(english, text, file.place(english))
            translations[english] = text
        else:
            match = closest(english, sorted(known))
            hint = f'Did you mean "{match}"?' if match else "Run qlab strings to see those in use."
            warn(file.place(english), f'The interface has no text "{english}". {hint}')
    return translations


def _placeholders(text: str) -> set[str]:
    return {
        "{" + name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "") + "}"
        for _, name, spec, conversion in Formatter().parse(text)
        if name is not None
    }


def _check_placeholders(english: str, translation: str, place: Place) -> None:
    expected = _placeholders(english)
    hint = f"Use exactly {', '.join(sorted(expected))}." if expected else "This text has none."
    try:
        found = _placeholders(translation)
    except ValueError:
        raise place.error("A placeholder's brace has no partner", hint) from None
    if unknown := found - expected:
        raise place.error(f"Unknown placeholder {min(unknown)}", hint)
    if missing := expected - found:
        raise place.error(f"The translation lacks {min(missing)}", hint)


def translation_template(written: dict[str, str]) -> str:
    """A complete strings.toml that keeps every translation already written."""
    groups = interface_texts()
    known = {text for texts in groups.values() for text in texts}
    if unused := [english for english, text in written.items() if text and english not in known]:
        groups["No longer used"] = unused
    rows = [_HEADER]
    for name, texts in groups.items():
        entries = (f"{_quoted(text)} = {_quoted(written.get(text, ''))}\n" for text in texts)
        rows.append(f"# {name}\n{''.join(entries)}")
    return "\n".join(rows)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
