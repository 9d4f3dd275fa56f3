"""The dashed line of a chart: the best that can be had of the very quantity that is plotted."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import fsum, isclose
from typing import TypedDict

from ..planning.greedy import optimal_actions
from ..planning.optimum import NoOptimum, optimal_q
from ..settings import SPECS, Settings
from ..text.wording import _
from ..world import ACTIONS, GridWorld, Outcome
from .plan import Comparison

# More planning than this would hold up the runs.
_MOST_CELLS = 400
_MOST_BACKUPS = 100_000
_PRECISION = 1e-9


class Reference(TypedDict):
    value: float
    label: str


def reference(comparison: Comparison, measure: str) -> Reference | None:
    """None unless all groups share it, and it is known exactly."""
    find = _FINDERS.get(measure) if comparison.unit == "episodes" or measure == "value" else None
    if find is None:
        return None
    keys = [key for key, spec in SPECS.items() if spec.of_world] + _ALSO_DEPENDS_ON[measure]
    tasks = {tuple(getattr(group.settings, key) for key in keys) for group in comparison.groups}
    settings = comparison.groups[0].settings
    if len(tasks) > 1 or len(settings.map) > _MOST_CELLS:
        return None
    value = find(settings)
    return None if value is None else {"value": value, "label": _("optimum")}


@lru_cache(maxsize=1)
def _best_value(settings: Settings) -> float | None:
    """Learners look past a cut-off, so the step limit plays no part."""
    world = GridWorld(settings)
    try:
        return max(optimal_q(world, settings.gamma)[world.start] or [0.0])
    except NoOptimum:
        return None


@lru_cache(maxsize=1)
def _most_reward(settings: Settings) -> float | None:
    """An episode's reward is not discounted, and stops at the step limit."""
    return _best_total(GridWorld(settings), settings.limit, lambda outcome: outcome.reward)


@lru_cache(maxsize=1)
def _fewest_steps(settings: Settings) -> float | None:
    """Only where the best way is also the quickest: a jump into the nearest pit is no optimum."""
    world = GridWorld(settings)
    try:
        q = optimal_q(world, settings.gamma)
    except NoOptimum:
        return None
    best = {state: optimal_actions(row) for state, row in enumerate(q) if row}
    quickest, of_the_best = (
        _best_total(world, settings.limit, lambda _outcome: -1, allowed) for allowed in ({}, best)
    )
    if quickest is None or of_the_best is None or not isclose(quickest, of_the_best, rel_tol=1e-7):
        return None
    return -quickest


def _best_total(
    world: GridWorld,
    limit: int,
    pay: Callable[[Outcome], float],
    allowed: Mapping[int, Sequence[int]] | None = None,
) -> float | None:
    """The most that an episode can expect to be paid, worked out backwards from its last step."""
    choices = {
        state: [
            (
                fsum(outcome.chance * pay(outcome) for outcome in possible),
                [(each.chance, each.next_state) for each in possible if not each.ended],
            )
            for action in (allowed or {}).get(state, ACTIONS)
            for possible in [world.outcomes[state][action]]
        ]
        for state in world.reachable
    }
    totals = dict.fromkeys(choices, 0.0)
    for steps_left in range(1, min(limit, _MOST_BACKUPS // len(choices)) + 1):
        before, totals = totals, {}
        for state, moves in choices.items():
            totals[state] = max(
                paid + fsum([chance * before[after] for chance, after in onward])
                for paid, onward in moves
            )
        # No later round can change a total by more than this one did.
        change = max(abs(totals[state] - before[state]) for state in choices)
        if change * (limit - steps_left) <= _PRECISION * abs(totals[world.start]):
            return totals[world.start]
    return None


_FINDERS = {"value": _best_value, "reward": _most_reward, "steps": _fewest_steps}
_ALSO_DEPENDS_ON = {"value": ["gamma"], "reward": ["limit"], "steps": ["gamma", "limit"]}
