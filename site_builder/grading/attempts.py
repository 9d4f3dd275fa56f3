"""The part of marking that runs in the sandbox. It never learns what is expected."""

from collections.abc import Iterator
from typing import Any

from qengine.reader.grading import Outcome, attempt


def attempt_each(exercises: list[dict[str, Any]]) -> Iterator[list[Outcome]]:
    for exercise in exercises:
        yield list(attempt(**exercise))
