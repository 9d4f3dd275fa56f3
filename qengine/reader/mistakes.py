"""What went wrong in a reader's code, in one line that points at theirs."""

import reprlib
import sys
import traceback
from collections import deque

from ..table import Diverged
from ..text.wording import _
from ..training import RunStopped
from .limits import Halt

FILE_NAME = "<my code>"
USUAL_MODULES = "math, random, collections, itertools, functools, heapq, statistics, dataclasses"
IN_PAGE = sys.platform == "emscripten"
_LONGEST_REASON = 300
_MOST_CALLERS = 4
_latest: deque[tuple[str, dict[str, object]]] = deque(maxlen=1)


class CodeError(RunStopped):
    """A mistake in a reader's code. `callers` are their own lines that led there, nearest first."""

    def __init__(self, reason: str, line: int | None = None, callers: tuple[int, ...] = ()) -> None:
        self.reason, self.line, self.callers = reason, line, callers
        super().__init__(reason)
        _latest.append((str(self), self.to_json()))

    def __str__(self) -> str:
        if self.line is None:
            return self.reason
        return _("Line {line} of your code: {reason}", line=self.line, reason=self.reason)

    def to_json(self) -> dict[str, object]:
        return {"reason": self.reason, "line": self.line, "callers": self.callers}


def details_of(failure: str) -> dict[str, object]:
    """A run keeps only the message that it stopped with. This finds the line that goes with it."""
    return dict(_latest).get(failure) or CodeError(failure).to_json()


def explain_error(error: BaseException, fallback_line: int | None = None) -> CodeError:
    """`fallback_line` is for an error that arose outside their code, such as a wrong signature."""
    if isinstance(error, CodeError):
        return error
    if isinstance(error, SyntaxError) and error.filename == FILE_NAME:
        return CodeError(f"{type(error).__name__}: {error.msg}", error.lineno)
    frames = traceback.walk_tb(error.__traceback__)
    theirs = [line for frame, line in frames if frame.f_code.co_filename == FILE_NAME]
    if not theirs:
        return CodeError(_reason(error), fallback_line)
    line, *callers = dict.fromkeys(reversed(theirs))
    return CodeError(_reason(error), line, tuple(callers[:_MOST_CALLERS]))


def _reason(error: BaseException) -> str:
    match error:
        case Halt():
            return str(error)
        case Diverged():
            return _("A Q-value became nan or infinite. Check the arithmetic that leads to it.")
        case SystemExit():
            return _("Your code called exit(). To leave a function early, use return.")
        case RecursionError():
            return _("A function kept calling itself. Give the recursion a case in which it stops.")
        case MemoryError():
            return _("Your code ran out of memory. Look for a list that grows without end.")
        case ModuleNotFoundError(name=str(name)) if IN_PAGE:
            return _left_out(name)
    # Python's own wording, with its "Did you mean" where it has one.
    summary = traceback.TracebackException.from_exception(error, lookup_lines=False)
    text = " ".join("".join(summary.format_exception_only()).split())
    return text if len(text) <= _LONGEST_REASON else text[:_LONGEST_REASON] + "…"


def _left_out(module: str) -> str:
    if module.partition(".")[0] == "numpy":
        return _(
            "numpy was left out of this page to keep it small. "
            "Its author can add it with numpy = true in site.toml."
        )
    return _(
        "The module {name} was left out of this page. You can import {modules}.",
        name=module,
        modules=USUAL_MODULES,
    )


def brief(value: object) -> str:
    """Short even for a whole table, and safe even if its own __repr__ is broken."""
    return reprlib.repr(value)
