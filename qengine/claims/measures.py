"""What a claim or a caption can say about a run at one moment. docs/directives.md lists them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from keyword import iskeyword
from math import fsum, nan, sqrt
from typing import Any, get_args

from ..lab.explain import ACTION_NAMES, cell_name, explain
from ..planning.greedy import Ending, Path, greedy_path, has_arrow, read_table
from ..planning.optimum import NoOptimum, QTable, optimal_q
from ..settings import SPECS, Settings
from ..training import Run
from ..world import GridWorld
from ..world.maps import CLIFF, EXIT, GOAL, PIT

Value = float | str | bool
_TILES = {GOAL: "goal", EXIT: "exit", PIT: "pit", CLIFF: "cliff"}
WORDS = tuple(dict.fromkeys((*get_args(Ending), *_TILES.values(), "floor", *ACTION_NAMES)))
_SETTLED_WITHIN = 0.01


class Stage:
    """A world and its exact answer, which every seed shares."""

    def __init__(self, settings: Settings) -> None:
        self.world = GridWorld(settings)
        self.optimal_values, self.optimal_moves = [nan] * 4, nan
        try:
            optimum = optimal_q(self.world, settings.gamma)
        except NoOptimum:
            return
        self.optimal_values = optimum[self.world.start] or self.optimal_values
        self.optimal_moves = greedy_path(self.world, optimum).moves


stage_for = lru_cache(maxsize=8)(Stage)


@dataclass
class Moment:
    """A paused run, and how it stood at the beat before."""

    stage: Stage
    run: Run
    earlier_q: QTable
    earlier_episode: int

    @cached_property
    def q(self) -> QTable:
        return read_table(self.stage.world, self.run.agent.table)

    @cached_property
    def path(self) -> Path:
        return greedy_path(self.stage.world, self.q)

    @cached_property
    def update(self) -> dict[str, Any]:
        """The last step, as the lab's arithmetic panel has it."""
        step = self.run.last_step
        return explain(self.stage.world, self.run.agent, step) if step else {}

    def since_last_beat(self, series: list[Any]) -> list[float]:
        return series[self.earlier_episode :] or [nan]

    def values(self) -> list[float]:
        return [value for row in self.q if row for value in row]

    def changed_cells(self) -> int:
        return sum(now != then for now, then in zip(self.q, self.earlier_q, strict=True))

    def settled(self) -> float:
        optimum = max(self.stage.optimal_values)
        numbered = enumerate(self.run.start_values, start=1)
        close = (
            n for n, value in numbered if abs(value - optimum) <= _SETTLED_WITHIN * abs(optimum)
        )
        return next(close, float("inf"))


Measure = Callable[[Moment], Value]


def _mean(values: list[float]) -> float:
    return fsum(values) / len(values)


def _spread(values: list[float]) -> float:
    mean = _mean(values)
    return sqrt(_mean([(value - mean) * (value - mean) for value in values]))


def _setting(key: str) -> Measure:
    return lambda at: at.run.settings.as_dict()[key]


def _start_value(action: int) -> Measure:
    return lambda at: at.run.agent.table[at.stage.world.start].values[action]


def _optimal_value(action: int) -> Measure:
    return lambda at: at.stage.optimal_values[action]


def _number_of_step(key: str) -> Measure:
    return lambda at: at.update.get(key, nan)


def _text_of_step(key: str, describe: Callable[[GridWorld, int], str]) -> Measure:
    return lambda at: describe(at.stage.world, at.update[key]) if at.update else ""


MEASURES: dict[str, Measure] = {
    # "lambda" is a word of Python's, so that setting goes by "lambda_".
    **{
        key + "_" * iskeyword(key): _setting(key)
        for key, spec in SPECS.items()
        if spec.kind != "text"
    },
    "alpha": lambda at: at.run.rates.alpha,
    "epsilon": lambda at: at.run.rates.epsilon,
    "episode": lambda at: at.run.episode,
    "this_episode": lambda at: at.run.episode + (at.run.episode_steps > 0),
    "steps": lambda at: at.run.total_steps,
    # The table.
    "value": lambda at: at.run.agent.table[at.stage.world.start].best,
    **{name: _start_value(action) for action, name in enumerate(ACTION_NAMES)},
    "positive": lambda at: sum(value > 0 for value in at.values()),
    "negative": lambda at: sum(value < 0 for value in at.values()),
    "arrows": lambda at: sum(has_arrow(row) for row in at.q if row),
    "changed": Moment.changed_cells,
    "cells": lambda at: len(at.stage.world.acting),
    "ending": lambda at: at.path.ending,
    "moves": lambda at: at.path.moves,
    "settled": Moment.settled,
    # The exact answer.
    "optimum": lambda at: max(at.stage.optimal_values),
    **{f"optimal_{name}": _optimal_value(action) for action, name in enumerate(ACTION_NAMES)},
    "optimal_moves": lambda at: at.stage.optimal_moves,
    # The episodes since the beat before.
    "since": lambda at: at.earlier_episode + 1,
    "mean_reward": lambda at: _mean(at.since_last_beat(at.run.returns)),
    "mean_steps": lambda at: _mean(at.since_last_beat(at.run.lengths)),
    "lowest": lambda at: min(at.since_last_beat(at.run.start_values)),
    "highest": lambda at: max(at.since_last_beat(at.run.start_values)),
    "spread": lambda at: _spread(at.since_last_beat(at.run.start_values)),
    # The last step.
    **{key: _number_of_step(key) for key in ("u", "reward", "old", "target", "new")},
    "next": _number_of_step("next_value"),
    "error": lambda at: at.update.get("target", nan) - at.update.get("old", nan),
    "explored": lambda at: bool(at.update) and at.update["u"] < at.update["epsilon"],
    "slipped": lambda at: bool(at.update) and at.update["direction"] != at.update["action"],
    "action": _text_of_step("action", lambda _, action: ACTION_NAMES[action]),
    "cell": _text_of_step("state", cell_name),
    "next_cell": _text_of_step("entered", cell_name),
    "entered": _text_of_step("entered", lambda world, at: _TILES.get(world.tiles[at], "floor")),
}
