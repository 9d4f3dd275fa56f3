"""What only planning can tell the lab: the optimum, the learner's errors, and value iteration."""

from math import inf

from ..planning.evaluation import Work, finish
from ..planning.greedy import greedy_value, largest_error
from ..planning.optimum import NoOptimum, QTable, plan, sweep
from ..world import GridWorld
from .timeline import Milestone


class Truth:
    """The exact answers for one world and γ. They are worked out in the lab's spare time."""

    def __init__(self, world: GridWorld, gamma: float) -> None:
        self.world, self.gamma = world, gamma
        self.optimum: QTable | None = None
        self.start_value: float | None = None
        self.refusal: str | None = None
        self._work: Work[None] | None = self._plan()
        self.restart_sweeps()

    def has_work(self, milestones: list[Milestone]) -> bool:
        """Whether `work` has more to do, given the milestones that should be measured."""
        if self._work is None:
            waiting = next((at for at in milestones if not self.has_measured(at)), None)
            self._work = self._measure(waiting) if waiting else None
        return self._work is not None

    def work(self) -> None:
        """Do one small piece."""
        if self._work is not None and next(self._work, False) is False:
            self._work = None

    def has_measured(self, milestone: Milestone) -> bool:
        return milestone.measures is not None and milestone.measures[2] == self.gamma

    def restart_sweeps(self) -> None:
        self.sweeps = 0
        self.swept: QTable = [[0.0] * 4 if acts else None for acts in self.world.outcomes]
        self.largest_change = inf

    def sweep_once(self) -> None:
        before = _state_values(self.swept)
        self.swept = finish(sweep(self.world, before, self.gamma))
        changes = zip(before, _state_values(self.swept), strict=True)
        self.largest_change = max(abs(new - old) for old, new in changes)
        self.sweeps += 1

    def _plan(self) -> Work[None]:
        try:
            self.optimum, values = yield from plan(self.world, self.gamma)
            self.start_value = values[self.world.start]
        except NoOptimum as reason:
            self.refusal = str(reason)

    def _measure(self, milestone: Milestone) -> Work[None]:
        q = milestone.q
        error = largest_error(self.world, q, self.optimum) if self.optimum else inf
        yield
        value = yield from greedy_value(self.world, q, self.gamma)
        milestone.measures = (error, value, self.gamma)


def _state_values(q: QTable) -> list[float]:
    return [max(row) if row else 0.0 for row in q]
