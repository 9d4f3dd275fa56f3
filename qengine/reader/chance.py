"""The `random` module as a reader's code sees it: every draw comes from the run's seed."""

import random as standard
from functools import partial
from types import ModuleType
from typing import Any

from ..world import Random
from .snapshots import KeptInPlace


class Draws(KeptInPlace):
    """The run's random numbers.

    The lab draws u before every choice. A whole agent gets that u as its next draw, so one that
    draws in the built-in's order gets the built-in's bits.
    """

    def __init__(self, random: Random) -> None:
        self.random = random
        self.waiting: float | None = None

    def draw(self) -> float:
        waiting, self.waiting = self.waiting, None
        return self.random() if waiting is None else waiting


class _Generator(standard.Random, KeptInPlace):
    """Builds choice, shuffle and the rest on the run's own draws."""

    def __init__(self, draw: Random) -> None:
        super().__init__(0)
        self._draw = draw

    def random(self) -> float:
        return self._draw()

    def seed(self, a: Any = None, version: int = 2) -> None:
        if a is not None:
            self._draw = standard.Random(a).random

    def _randbelow(self, n: int) -> int:
        # As the engine does it, so `random.choice(best)` breaks a tie the way the built-in does.
        return int(self._draw() * n)

    def getrandbits(self, k: int, /) -> int:
        return sum(self._randbelow(2) << bit for bit in range(k))


def seeded_module(draw: Random) -> ModuleType:
    """One for each run, so that runs which share an interpreter cannot disturb each other."""

    class Seeded(standard.Random):
        def __init__(self, x: Any = None) -> None:
            super().__init__(draw() if x is None else x)

        def __reduce__(self) -> tuple[Any, ...]:
            return type(self), (0,), self.getstate()  # With a seed, so that a copy draws nothing.

    generator, module = _Generator(draw), ModuleType("random")
    for name in standard.__all__:
        setattr(module, name, getattr(generator, name, getattr(standard, name)))
    vars(module).update(Random=Seeded)
    return module


def draw_with_methods(draw: Random, module: ModuleType) -> Random:
    """An argument named `random` hides the module, so it answers to `random.choice` as well."""
    both = partial(draw)
    vars(both).update({name: getattr(module, name) for name in standard.__all__})
    return both
