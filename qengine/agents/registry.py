"""The algorithms that can be run, and through them the settings that exist."""

from ..settings import ALGORITHMS, SPECS, Settings
from ..world import Environment, Random
from .algorithm import EPISODES, EPSILON, TABLE, Algorithm
from .base import Agent
from .exploring import EXPLORING

REGISTRY: dict[str, Algorithm] = {}
_FOR_EVERY = [key for key in SPECS if key not in (*EPISODES, *TABLE, *EPSILON)]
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


def create_agent(world: Environment, settings: Settings, random: Random) -> Agent:
    return REGISTRY[settings.algo].create(world, settings, random)
