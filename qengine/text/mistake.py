"""What stopped a run, as the editor shows it."""

from collections.abc import Sequence
from typing import TypedDict

from .errors import LabError


class Mistake(TypedDict):
    reason: str
    # Where a reader's own code is at fault: its line, and those that led there, nearest first.
    line: int | None
    callers: Sequence[int]
    # What they wrote, beside what to write.
    table: Sequence[tuple[str, str]]


def details_of(error: LabError) -> Mistake:
    line, callers, table = (getattr(error, name, None) for name in ("line", "callers", "table"))
    return Mistake(reason=error.reason, line=line, callers=callers or [], table=table or [])
