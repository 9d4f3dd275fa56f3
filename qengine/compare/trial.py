"""One run of a comparison, boiled down to a summary whose size does not depend on its length."""

from array import array
from base64 import b64decode
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import fsum

from ..text.errors import LabError
from ..text.packing import pack
from ..text.wording import _
from ..training import Run
from ..world import GridWorld
from .cost import step_allowances, step_cost
from .plan import MAX_SETUPS, Comparison

# A worker in the page answers after a slice of about this long.
SLICE_SECONDS = 0.04
# About 5 ms of work. Reader code can be far slower for each step, so it gets fewer.
_UPDATES_PER_PIECE = 4000
_READER_STEPS_PER_PIECE = 20
# A summary as JSON values, for the way between workers and into the build's cache.
SummaryJson = tuple[int, str, str | None]


@dataclass(frozen=True, slots=True)
class Summary:
    steps: int
    # The three measures' scores, then their three curves. Empty if the run was stopped.
    numbers: "array[float]"
    failure: str | None = None

    def score(self, measure: int) -> float:
        return self.numbers[measure]

    def curve(self, measure: int) -> Sequence[float]:
        points = len(self.numbers) // 3 - 1
        return self.numbers[3 + measure * points : 3 + (measure + 1) * points]

    def to_json(self) -> SummaryJson:
        return self.steps, pack(self.numbers), self.failure

    @classmethod
    def from_json(cls, steps: int, numbers: str, failure: str | None) -> "Summary":
        return cls(steps, array("d", b64decode(numbers)), failure)


def piece_size(run: Run) -> int:
    """How many steps to take between two looks at the clock."""
    if run.settings.algo == "custom":
        return _READER_STEPS_PER_PIECE
    return max(1, _UPDATES_PER_PIECE // step_cost(run.settings))


class Runner:
    """Makes a comparison's runs, one at a time and a small piece at a time."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.allowances = step_allowances(comparison)
        self._trial: _Trial | None = None

    @property
    def progress(self) -> float:
        """How much of the unfinished run is done, from 0 to 1."""
        return self._trial.position / self.comparison.length if self._trial else 0.0

    def finish(self, number: int) -> Summary:
        while (summary := self.work(number)) is None:
            pass
        return summary

    def work(self, number: int) -> Summary | None:
        """Do the next piece of run `number`. Call it until it gives the summary."""
        try:
            if self._trial is None:
                allowance = self.allowances[number % len(self.allowances)]
                self._trial = _Trial(self.comparison, number, allowance)
            summary = self._trial.work()
        except LabError as error:
            steps = self._trial.run.total_steps if self._trial else 0
            summary = Summary(steps, array("d"), str(error))
        if summary:
            self._trial = None
        return summary


class _Trial:
    def __init__(self, comparison: Comparison, number: int, allowance: int) -> None:
        self.comparison, self.allowance = comparison, allowance
        settings = comparison.experiment(number).settings
        self.run = Run(settings, world_of(comparison.group_of(number).settings))
        self.piece = piece_size(self.run)
        self.by_steps = comparison.unit == "steps"
        # A run measured in steps pauses at these, to note its totals: reward, episodes, max Q.
        self.stops = sorted({*comparison.edges, comparison.scored_from - 1})
        self.totals = {0: (0.0, 0, 0.0)}
        self.earned = 0.0

    @property
    def position(self) -> int:
        return self.run.total_steps if self.by_steps else self.run.episode

    def work(self) -> Summary | None:
        run, length = self.run, self.comparison.length
        if self.by_steps:
            stop = self.stops[bisect_right(self.stops, run.total_steps)]
            run.advance(min(self.piece, stop - run.total_steps))
            if run.total_steps == stop:
                self._note_totals()
        else:
            run.advance(min(self.piece, self.allowance - run.total_steps), length)
        if self.position == length:
            numbers = self._numbers_by_step() if self.by_steps else self._numbers_by_episode()
            return Summary(run.total_steps, array("d", numbers))
        if run.total_steps >= self.allowance:
            raise LabError(
                _(
                    "After {steps} steps it had finished only {episodes} episodes, which used up "
                    "its share of the work limit. Lower the step limit, or use fewer runs.",
                    steps=f"{run.total_steps:,}",
                    episodes=f"{run.episode:,}",
                )
            )
        return None

    def _note_totals(self) -> None:
        run = self.run
        self.earned += fsum(run.returns)
        for per_episode in (run.returns, run.lengths, run.start_values):
            per_episode.clear()
        value = run.agent.table[run.start].best
        self.totals[run.total_steps] = (self.earned + run.episode_return, run.episode, value)

    def _numbers_by_step(self) -> list[float]:
        totals, comparison = self.totals, self.comparison
        spans = [(comparison.scored_from - 1, comparison.length), *pairwise(comparison.edges)]
        rewards = [(totals[end][0] - totals[start][0]) / (end - start) for start, end in spans]
        episodes, values = ([totals[end][at] for _start, end in spans] for at in (1, 2))
        return _scores_first(rewards, episodes, values)

    def _numbers_by_episode(self) -> list[float]:
        run, comparison = self.run, self.comparison
        spans = [(comparison.scored_from - 1, comparison.length), *pairwise(comparison.edges)]
        rewards, steps = (
            [fsum(series[start:end]) / (end - start) for start, end in spans]
            for series in (run.returns, run.lengths)
        )
        return _scores_first(rewards, steps, [run.start_values[end - 1] for _start, end in spans])


def _scores_first(*measures: Sequence[float]) -> list[float]:
    """Each measure comes as its score followed by its curve."""
    return [each[0] for each in measures] + [point for each in measures for point in each[1:]]


# Runs take turns among the groups, and a world takes as long to build as a short run.
world_of = lru_cache(maxsize=MAX_SETUPS)(GridWorld)
