"""The error that an author sees: where, what, and how to fix it."""

import difflib
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


class BuildError(Exception):
    """A mistake in the content or the set-up, shown as one line and never as a traceback."""

    def __init__(
        self,
        message: str,
        file: Path | str | None = None,
        line: int | None = None,
        hint: str | None = None,
    ) -> None:
        super().__init__(message, file, line, hint)
        self.message, self.file, self.line, self.hint = message, file, line, hint

    def __str__(self) -> str:
        text = f"{self.message.rstrip('.')}. {self.hint}" if self.hint else self.message
        if self.file is None:
            return text
        file = short_path(Path(self.file))
        return f"{file}:{self.line}: {text}" if self.line else f"{file}: {text}"


@dataclass(frozen=True)
class Place:
    """A line, counted from 1, of one of the author's files."""

    file: Path
    line: int = 1

    def below(self, lines: int) -> "Place":
        return Place(self.file, self.line + lines)

    def error(self, message: str, hint: str | None = None) -> BuildError:
        return BuildError(message, self.file, self.line, hint)


def warn(place: Place, message: str) -> None:
    print(f"Warning: {place.error(message)}", file=sys.stderr)


def short_path(path: Path) -> Path:
    """The path as the user would type it from the current folder."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is probably a slip for."""
    by_folded = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(word.casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def suggest(word: str, choices: Iterable[str]) -> str:
    """A hint for an unknown name: the closest known one, or else the list."""
    known = list(choices)
    if match := closest(word, known):
        return f'Did you mean "{match}"?'
    if not known:
        return "None is defined."
    return f"Choose from: {', '.join(known[:20])}{', ...' if len(known) > 20 else '.'}"
