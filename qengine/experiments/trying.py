"""Puts an algorithm through all that the lab will ask of it, so that a mistake shows early."""

import pickle

from ..agents import REGISTRY
from ..agents.course import CourseError, course, mistakes_in
from ..settings import Settings, tidy_name
from ..text.wording import _
from ..training import Run
from ..world import world_of
from .values import state_values

_WORLDS = ("classic", "aima", "teleports")
_STEPS = 150


def try_course() -> None:
    """Raises CourseError for the first of the course's algorithms that fails."""
    for file in course().sources:
        with mistakes_in(file):
            for world in _WORLDS:
                _try(Settings(algo=tidy_name(file), world=world, limit=40), file)


def _try(settings: Settings, file: str) -> None:
    run, world = Run(settings), world_of(settings)
    for _step in range(_STEPS):
        run.advance(1)
        assert run.last_step is not None
        for line in run.agent.report(run.last_step).lines:
            line.pieces()
    run.agent.insides(world.acting, run.rates)
    REGISTRY[settings.algo].cost(settings)
    runs = [run, pickle.loads(pickle.dumps(run)), Run(settings)]
    for each in runs:
        each.advance(2 * _STEPS - each.total_steps)
    if any(state_values(world, each.agent) != state_values(world, run.agent) for each in runs):
        raise CourseError(
            _(
                "Two runs with the same seed came out differently, so links would not last. "
                "Draw only from self.random(), and keep all that changes on self."
            ),
            file,
        )
