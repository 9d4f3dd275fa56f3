"""Finds the line of each value in a TOML text, which tomllib does not report."""

import re
import tomllib
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

KeyPath = tuple[str | int, ...]

_TOKEN = re.compile(
    r"""
    (?P<comment>\#.*)
    | "{3} (?:\\[\s\S]|[^\\])*? "{3,5} | '{3} [\s\S]*? '{3,5}
    | " (?:\\.|[^"\\])* " | '[^']*'
    | [][{}=,\n] | [^][{}=,\s"'\#]+
    """,
    re.VERBOSE,
)


class _Token(NamedTuple):
    text: str
    line: int


def value_lines(source: str) -> dict[KeyPath, int]:
    """The line on which each table, item and value starts. `source` must be valid TOML."""
    return _Scanner(source).document()


def tokens(source: str) -> Iterator[_Token]:
    """Strings with their quotes, words and punctuation, each with the line on which it starts."""
    line = 1
    for match in _TOKEN.finditer(source + "\n"):
        if not match["comment"]:
            yield _Token(match[0], line)
        line += match[0].count("\n")


class _Scanner:
    def __init__(self, source: str) -> None:
        self.lines: dict[KeyPath, int] = {}
        self.tokens = deque(tokens(source))

    def document(self) -> dict[KeyPath, int]:
        table: KeyPath = ()
        last_index: dict[KeyPath, int] = {}
        while self.tokens:
            line = self.tokens[0].line
            if self.take("["):
                is_array = self.take("[")
                *parents, name = self.key(until="]")
                table = ()
                for parent in parents:
                    table += (parent,)
                    if table in last_index:
                        table += (last_index[table],)
                table += (name,)
                if is_array and self.take("]"):
                    last_index[table] = last_index.get(table, -1) + 1
                    table += (last_index[table],)
                self.note(table, line)
            elif not self.take("\n"):
                self.value(table + self.key(until="="))
        return self.lines

    def take(self, *texts: str) -> bool:
        found = self.tokens[0].text in texts
        if found:
            self.tokens.popleft()
        return found

    def note(self, path: KeyPath, line: int) -> None:
        for length in range(1, len(path) + 1):
            self.lines.setdefault(path[:length], line)

    def key(self, until: str) -> tuple[str, ...]:
        written = ""
        while not self.take(until):
            written += self.tokens.popleft().text
        parts: list[str] = []
        nested = tomllib.loads(f"{written} = {{}}")
        while nested:
            name, nested = nested.popitem()
            parts.append(name)
        return tuple(parts)

    def value(self, path: KeyPath) -> None:
        text, line = self.tokens.popleft()
        self.note(path, line + text.startswith(('"""\n', "'''\n")))
        if text in ("[", "{"):
            index = 0
            while not self.take("]", "}"):
                if not self.take(",", "\n"):
                    self.value(path + ((index,) if text == "[" else self.key(until="=")))
                    index += 1
        while self.tokens[0].text not in (",", "]", "}", "\n"):  # the time after a date
            self.tokens.popleft()
