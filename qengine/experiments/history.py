"""A run's events as text: `changes=120:alpha:0.1,300:gamma:1` and `moves=0:uurr,57:l`."""

from collections.abc import Sequence

from ..settings import live_key, parse_in_range, parse_value, write_value
from ..text.errors import LabError, quote
from ..text.wording import _
from .events import MAX_EVENTS, MOVE, Event

MAX_STEPS = 10**12
_LETTERS = "urdl"


def write_events(events: Sequence[Event]) -> dict[str, str]:
    changes: list[str] = []
    moves: list[str] = []
    expected = None
    for event in events:
        if event.key != MOVE:
            changes.append(f"{event.step}:{event.key}:{write_value(event.value)}")
            continue
        if event.step != expected:
            moves.append(f",{event.step}:")
        moves.append(_LETTERS[int(event.value)])
        expected = event.step + 1
    texts = {"changes": ",".join(changes), "moves": "".join(moves)[1:]}
    return {key: text for key, text in texts.items() if text}


def read_events(changes: str, moves: str) -> tuple[Event, ...]:
    if changes.count(",") + sum(map(moves.lower().count, _LETTERS)) > MAX_EVENTS:
        raise too_many_events()
    events = [_read_change(part) for part in changes.split(",") if part.strip()]
    driven: dict[int, Event] = {}
    for part in filter(str.strip, moves.lower().split(",")):
        first, _colon, letters = part.strip().partition(":")
        if not letters or letters.strip(_LETTERS):
            raise LabError(_("moves: write {text} like 0:uurr.", text=quote(part)))
        for step, letter in enumerate(letters, _read_step("moves", first)):
            if step in driven:
                raise LabError(_("moves: step {step} has two moves. Keep one.", step=step))
            driven[step] = Event(step, MOVE, _LETTERS.index(letter))
    return tuple(sorted([*events, *driven.values()], key=lambda event: event.step))


def too_many_events() -> LabError:
    return LabError(
        _("A run can hold {most} changes and driven moves. Start a new one.", most=MAX_EVENTS)
    )


def _read_change(text: str) -> Event:
    parts = text.split(":")
    if len(parts) != 3:
        raise LabError(_("changes: write {text} like 120:alpha:0.1.", text=quote(text)))
    key = live_key(parts[1])
    return Event(_read_step("changes", parts[0]), key, parse_value(key, parts[2]))


def _read_step(key: str, text: str) -> int:
    return int(parse_in_range(key, text, 0, MAX_STEPS, whole=True))
