"""Named worlds. The built-in ones are part of link format 1 and never change."""

from collections.abc import Mapping

from ..settings import Settings, tidy_key, tidy_name
from ..text.errors import LabError, quote, suggest
from ..text.wording import _

Worlds = Mapping[str, Mapping[str, object]]

_COSTLY_STEPS = {"step_reward": -1, "goal_reward": -1, "gamma": 1, "epsilon": 0.1, "limit": 10_000}
_FROZEN = {
    "pit_reward": 0,
    "slip": "2/3",
    "gamma": 0.99,
    "alpha": 0.2,
    "alpha_decay": 0.9995,
    "epsilon": 0.2,
    "q0": 1,
}

WORLDS: Worlds = {
    "classic": {},
    "two-exits": {"map": "...G/.#.P/..../S..E"},
    "slippery": {"slip": 0.2},
    "maze": {
        "map": "....#..G/.##.#.#./.#....#./.####.P./.#....../S..#.#..",
        "step_reward": -0.04,
        "epsilon": 0.3,
        "epsilon_decay": 0.99,
        "epsilon_min": 0.01,
        "limit": 200,
    },
    "cliff": {"map": "............/" * 3 + "SCCCCCCCCCCG", **_COSTLY_STEPS},
    "frozen-lake": {"map": "SFFF/FHFH/FFFH/HFFG", **_FROZEN},
    "frozen-lake-8x8": {
        "map": "SFFFFFFF/FFFFFFFF/FFFHFFFF/FFFFFHFF/FFFHFFFF/FHHFFFHF/FHFFHFHF/FFFHFFFG",
        **_FROZEN,
        "limit": 200,
    },
    "windy": {
        "map": "........../" * 3 + "S......G.." + "/.........." * 3,
        "wind": "0,0,0,1,1,1,2,2,1,0",
        **_COSTLY_STEPS,
    },
    "dyna-maze": {
        "map": ".......#G/..#....#./S.#....#./..#....../.....#.../.........",
        "alpha": 0.1,
        "gamma": 0.95,
        "epsilon": 0.1,
        "limit": 10_000,
    },
    "noisy": {
        "map": "..G/.../S..",
        "step_reward": -1,
        "noise": 11,
        "goal_reward": 5,
        "alpha": 0.1,
        "gamma": 0.95,
        "epsilon": 0.3,
    },
}


def world_names(worlds: Worlds | None = None) -> list[str]:
    return list({**WORLDS, **(worlds or {})})


def has_edited_map(settings: Settings, worlds: Worlds | None = None) -> bool:
    """Whether the map is no longer that of the world that the settings name."""
    if settings.world not in world_names(worlds):
        return False
    return settings.map != make_settings({"world": settings.world}, worlds).map


def make_settings(values: Mapping[str, object], worlds: Worlds | None = None) -> Settings:
    """Settings from keys and values: the named world's defaults, with the rest on top.

    `worlds` are an author's own. One with a built-in name changes only the keys that it gives.
    """
    given = {tidy_key(key): value for key, value in values.items()}
    name = tidy_name(str(given.get("world", Settings.world)))
    worlds = {tidy_name(typed): world for typed, world in (worlds or {}).items()}
    if name not in world_names(worlds):
        fix = suggest(name, world_names(worlds))
        raise LabError(_("Unknown world {name}. {fix}", name=quote(name), fix=fix), key="world")
    own = worlds.get(name, {})
    if not isinstance(own, Mapping):
        raise LabError(_("Give each world as a dict of settings, with its rows under map."))
    return Settings().changed({**WORLDS.get(name, {}), **own, **given})
