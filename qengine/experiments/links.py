"""Experiments to links and back."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..settings import (
    MAX_CODE_LENGTH,
    ON_POLICY,
    Settings,
    parse_in_range,
    setting_key,
    write_value,
)
from ..text.errors import LabError, quote, suggest
from ..text.wording import _
from ..training import cannot_drive
from ..world.presets import WORLDS, Worlds, make_settings
from .events import MOVE, Experiment
from .fragment import read_pairs, write_pairs
from .history import MAX_STEPS, read_events, write_events

MAX_EPISODES = 10**10
# Keys that say what the page shows, with the values that they take; the first is the default.
DISPLAY = {
    "view": ("page", "lab"),
    "show": ("q", "values", "visits", "optimal", "error", "hidden"),
    "path": ("off", "on"),
}
OTHER_KEYS = ("episodes", "steps", "changes", "moves", "demo", *DISPLAY)


@dataclass(frozen=True)
class Link:
    experiment: Experiment
    display: Mapping[str, str] = field(default_factory=dict)
    demo: str | None = None


def read_link(
    *texts: str, worlds: Worlds | None = None, overrides: Mapping[str, object] | None = None
) -> Link:
    """Read URLs, fragments or `key=value` pairs. Later ones win, and `overrides` win over all."""
    layers: list[Mapping[str, object]] = []
    for text in texts:
        pairs, checked = read_pairs(text)
        if checked:
            worlds = None  # Such a link spells out its world, so an author's edits cannot move it.
        if "code" in pairs:
            pairs["code"] = _unpack_code(pairs["code"])
        layers.append(pairs)
    merged: dict[str, object] = {}
    for layer in [*layers, overrides or {}]:
        if "episodes" in layer or "steps" in layer:
            merged = {key: merged[key] for key in merged if key not in ("episodes", "steps")}
        merged |= layer
    return link_from(merged, worlds)


def link_from(values: Mapping[str, object], worlds: Worlds | None = None) -> Link:
    """A link's keys and values, as text or not, checked and put together."""
    rest = {setting_key(key, OTHER_KEYS): value for key, value in values.items()}
    other = {key: str(rest.pop(key)) for key in OTHER_KEYS if key in rest}
    if "episodes" in other and "steps" in other:
        raise LabError(_("Give episodes or steps, not both."))
    episodes, steps = (
        int(parse_in_range(key, other[key], 0, most, whole=True)) if key in other else None
        for key, most in (("episodes", MAX_EPISODES), ("steps", MAX_STEPS))
    )
    events = read_events(other.get("changes", ""), other.get("moves", ""))
    # A change before the first step is simply a setting.
    rest |= {event.key: event.value for event in events if event.step == 0 and event.key != MOVE}
    events = tuple(event for event in events if event.step or event.key == MOVE)
    settings = make_settings(rest, worlds)
    if settings.algo in ON_POLICY and any(event.key == MOVE for event in events):
        raise cannot_drive()
    return Link(
        Experiment(settings, events, episodes, steps),
        {key: _display_value(key, other[key]) for key in DISPLAY if key in other},
        other["demo"].strip() if "demo" in other else None,
    )


def write_link(experiment: Experiment, display: Mapping[str, str] | None = None) -> str:
    """The fragment, without its `#`, that reproduces the experiment on any copy of the lab."""
    pairs = settings_pairs(experiment.settings) | progress_pairs(experiment)
    pairs |= {key: value for key, value in (display or {}).items() if value != DISPLAY[key][0]}
    return write_pairs(pairs)


def portable(settings: Settings) -> Settings:
    """The same settings, under the name of a world that every copy of the lab knows."""
    return settings if settings.world in WORLDS else settings.changed({"world": Settings.world})


def settings_pairs(settings: Settings) -> dict[str, str]:
    """The world's name, and whatever differs from that built-in world."""
    values = portable(settings).as_dict()
    defaults = make_settings({"world": values["world"]}).as_dict()
    pairs = {
        key: write_value(value)
        for key, value in values.items()
        if key == "world" or value != defaults[key]
    }
    if "code" in pairs:
        pairs["code"] = (
            urlsafe_b64encode(zlib.compress(settings.code.encode())).decode().rstrip("=")
        )
    return pairs


def progress_pairs(experiment: Experiment) -> dict[str, str]:
    counts = {"episodes": experiment.episodes, "steps": experiment.steps}
    given = {key: str(count) for key, count in counts.items() if count is not None}
    return write_events(experiment.events) | given


def _unpack_code(text: str) -> str:
    unpacker = zlib.decompressobj()
    try:
        code = unpacker.decompress(urlsafe_b64decode(text + "=="), 4 * MAX_CODE_LENGTH + 1)
        if unpacker.eof:
            return code.decode()
    except (ValueError, zlib.error):
        pass
    raise LabError(_("code: the code in this link is incomplete or too long. Ask for it again."))


def _display_value(key: str, text: str) -> str:
    value = text.strip().lower()
    if value not in DISPLAY[key]:
        fix = suggest(value, list(DISPLAY[key]))
        raise LabError(_("{key}: unknown value {text}. {fix}", key=key, text=quote(text), fix=fix))
    return value
