"""Which settings have any effect on a run."""

import re
from collections.abc import Iterable, Mapping

from ..settings import SPECS, Settings, make_settings, tidy_key
from ..text.errors import LabError
from ..text.wording import _
from ..world.presets import Worlds, world_names
from .registry import REGISTRY, name_of_kind

# A reader's code that builds on a built-in learner reads that learner's settings.
_BORROWED = re.compile(r"qengine\.agents\.\w+ import ([\w, ]+)")


def uses(settings: Settings, key: str) -> bool:
    """Whether the algorithm reads this setting at all."""
    if {settings.algo, name_of_kind(settings)} & {*SPECS[key].algorithms}:
        return True
    if settings.algo != "custom":
        return False
    borrowed = {
        name.strip() for found in _BORROWED.findall(settings.code) for name in found.split(",")
    }
    learners = (each.learner for each in REGISTRY.values() if key in each.own)
    is_borrowed = any(getattr(getattr(x, "func", x), "__name__", "") in borrowed for x in learners)
    return is_borrowed or bool(re.search(rf"\.{key}_?\b", settings.code))


def has_effect(settings: Settings, key: str) -> bool:
    matters = SPECS[key].matters
    return uses(settings, key) and (matters is None or bool(matters(settings)))


def idle_keys(settings: Settings, worlds: Worlds | None = None) -> list[str]:
    """The settings that were given, in that they differ from their world's, and do nothing."""
    name = settings.world if settings.world in world_names(worlds) else Settings.world
    usual, values = make_settings({"world": name}, worlds).as_dict(), settings.as_dict()
    return [key for key in values if values[key] != usual[key] and not has_effect(settings, key)]


def idle_note(keys: Iterable[str]) -> str:
    """A sentence that names them, or nothing if there are none."""
    if not (keys := list(keys)):
        return ""
    note = _("These settings have no effect here: {keys}.", keys=", ".join(keys))
    return f"{note} {_use_alpha()}" if "learning_rate" in keys else note


def check_typed(typed: Mapping[str, object], setups: Iterable[Settings]) -> None:
    """Most tutorials call α the learning rate. Here that would do nothing, in silence."""
    keys = [tidy_key(key.rpartition(".")[2]) for key in typed]
    if "learning_rate" in keys and not any(uses(each, "learning_rate") for each in setups):
        raise LabError(_use_alpha(), key="learning_rate")


def _use_alpha() -> str:
    return _("learning_rate is DQN's alone. For the step size α, set alpha.")
