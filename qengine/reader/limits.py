"""What one call of a reader's code may spend, and the bounded console that it prints to.

These catch the usual accidents and can name the line. The page's watchdog catches the rest.
"""

import io

from ..text.wording import _

MOST_PASSES = 2_000_000
MOST_PRINTED = 200_000
KEPT_LINES = 200
KEPT_CHARACTERS = 20_000


class Halt(BaseException):
    """Ends a reader's code. It is no Exception, so that `except Exception` lets it through."""


class Spending:
    """Counted, not timed, so that the same code stops at the same place on every machine."""

    __slots__ = ("passes", "printed")

    def __init__(self) -> None:
        self.passes = self.printed = 0

    def count_pass(self) -> None:
        self.passes += 1
        if self.passes > MOST_PASSES:
            raise Halt(
                _(
                    "This loop went round {count} times, so it was stopped. "
                    "Check that its condition can become false.",
                    count=f"{MOST_PASSES:,}",
                )
            )


spending = Spending()


class Console(io.TextIOBase):
    """Stands in for stdout, and keeps only the end of what was printed."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._text, self._dropped = "", 0

    def write(self, text: str, /) -> int:
        self._text += text[-KEPT_CHARACTERS:]
        if len(self._text) > 2 * KEPT_CHARACTERS:
            self._trim()
        spending.printed += min(len(text), KEPT_CHARACTERS) + 1
        if spending.printed > MOST_PRINTED:
            raise Halt(
                _("Your code kept printing, so it was stopped. Look for a loop that never ends.")
            )
        return len(text)

    def read_back(self) -> str:
        self._trim()
        note = _("… {count} earlier lines not kept", count=f"{self._dropped:,}") + "\n"
        return (note if self._dropped else "") + self._text

    def _trim(self) -> None:
        kept = "\n".join(self._text[-KEPT_CHARACTERS:].split("\n")[-KEPT_LINES - 1 :])
        self._dropped += self._text.count("\n") - kept.count("\n")
        self._text = kept


console = Console()
