"""What the parser's rules share: lines, their mistakes, and attributes in {braces}."""

import re
from itertools import takewhile

from markdown_it.rules_block import StateBlock

_ATTRIBUTE = re.compile(r"""([.#])([^\s{}="]+)|([\w-]+)=("[^"]*"|'[^']*'|[^\s{}"']+)|-""")
ATTRIBUTES = rf"\{{:?\s*(?:(?>{_ATTRIBUTE.pattern})[\s,]*)+\}}"
"""As Pandoc, Quarto and MkDocs write them: {#name .class key=value}."""


def read_attributes(text: str) -> dict[str, str]:
    attributes = {"class": ""}
    for sign, name, key, value in _ATTRIBUTE.findall(text):
        if sign == ".":
            attributes["class"] = f"{attributes['class']} {name}".strip()
        elif sign or key:
            attributes[key.lower() or "id"] = name or value.strip("\"'")
    return attributes


def read_options(lines: list[str]) -> tuple[dict[str, str], int]:
    """MyST's ":key: value" lines at the start of a body, and how many they are."""
    found = list(takewhile(bool, (re.match(r":([\w-]+):(?: (.*)|$)", line) for line in lines)))
    return {option[1]: option[2] or "" for option in found if option}, len(found)


def line_text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def report(state: StateBlock, line: int, message: str, hint: str) -> None:
    state.env["mistakes"].add(state.env["place"].below(line).error(message, hint))


def report_unclosed(state: StateBlock, line: int, hint: str) -> None:
    report(state, line, f"This block is never closed: {line_text(state, line)}", hint)
