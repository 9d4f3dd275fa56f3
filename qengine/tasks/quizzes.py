"""Marks a quiz, for the page and for `qlab grade` alike."""

from collections.abc import Collection, Sequence
from typing import TypedDict

from ..text.errors import LabError
from ..text.numbers import parse_number
from ..text.wording import _


class Mark(TypedDict):
    """`slips` are the author's wrong answers that were given, by position."""

    right: bool
    message: str
    slips: list[int]


def mark_choice(right: Collection[int], picked: Collection[int]) -> Mark:
    if not picked:
        raise LabError(_("Pick an answer first."))
    slips = [option for option in picked if option not in right]
    if slips:
        return Mark(right=False, message=_("Not yet."), slips=slips)
    if any(option not in picked for option in right):
        return Mark(right=False, message=_("Right so far, but there is more."), slips=[])
    return Mark(right=True, message=_("Right."), slips=[])


def tolerance(decimals: int) -> float:
    """A rounded answer is right, whichever way a final 5 went."""
    return 0.51 / 10.0**decimals


def mark_number(right: float, wrong: Sequence[float], decimals: int, typed: str) -> Mark:
    if not typed.strip():
        raise LabError(_("Type your answer first."))
    given, within = parse_number(typed), tolerance(decimals)
    if abs(given - right) <= within:
        return Mark(right=True, message=_("Right."), slips=[])
    slips = [index for index, value in enumerate(wrong) if abs(given - value) <= within]
    if not slips and decimals and abs(given - right) <= 10 * within:
        return Mark(right=False, message=_("Close. Keep more digits as you go."), slips=[])
    return Mark(right=False, message=_("Not yet."), slips=slips[:1])
