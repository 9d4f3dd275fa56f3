"""The algorithms that can be run, and through them the settings that exist."""

import re

from ..settings import ALGORITHMS, SPECS, Settings
from ..world import Environment, Random
from .algorithm import EPISODES, EPSILON, TABLE, Algorithm
from .base import Agent
from .exploring import EXPLORING

REGISTRY: dict[str, Algorithm] = {}
_FOR_EVERY = [key for key in SPECS if key not in (*EPISODES, *TABLE, *EPSILON)]
_LIKE = re.compile(r"""^like *= *["']([\w-]+)""", re.MULTILINE)
SPECS.update(EXPLORING)


def register(name: str, algorithm: Algorithm) -> None:
    REGISTRY[name], ALGORITHMS[name] = algorithm, algorithm.title
    for key, spec in algorithm.own.items():
        SPECS.setdefault(key, spec)
    for key in dict.fromkeys((*_FOR_EVERY, *algorithm.shared, *algorithm.own)):
        SPECS[key].algorithms.append(name)


def unregister(name: str) -> None:
    del REGISTRY[name], ALGORITHMS[name]
    for key, spec in list(SPECS.items()):
        if name in spec.algorithms:
            spec.algorithms.remove(name)
        if not spec.algorithms:
            del SPECS[key]


def name_of_kind(settings: Settings) -> str:
    """The algorithm's name or, for a reader's edited copy, that of the one it says it is like."""
    like = settings.algo == "custom" and _LIKE.search(settings.code)
    return like[1] if like and like[1] in REGISTRY else settings.algo


def algorithm_of(settings: Settings) -> Algorithm:
    return REGISTRY[name_of_kind(settings)]


def create_agent(world: Environment, settings: Settings, random: Random) -> Agent:
    return REGISTRY[settings.algo].create(world, settings, random)
