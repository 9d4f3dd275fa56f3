"""How much work a comparison is, counted in updates of one Q-value, and the limit on it."""

from functools import lru_cache
from math import inf

from ..settings import SPECS, Settings
from ..text.errors import LabError
from ..text.wording import _
from ..world import GridWorld
from ..world.maps import EXIT, GOAL, PIT
from .plan import Comparison

MAX_UPDATES = 1_000_000_000
# The estimate is of episodes that go well. Runs may take this many times the limit between them.
_ALLOWANCE = 5
_TRACE_UPDATES = 10
_NETWORK_UPDATES = 50


def step_cost(settings: Settings) -> int:
    if settings.algo in SPECS["planning"].algorithms:
        return 1 + settings.planning
    if settings.algo in SPECS["lambda"].algorithms:
        return _TRACE_UPDATES
    if settings.algo in SPECS["batch"].algorithms:
        return _NETWORK_UPDATES * (1 + settings.batch)
    return 1


def check_cost(comparison: Comparison) -> None:
    """Refuse, before anything runs, a comparison that is past the limit."""
    total, endless = _estimate(comparison)
    if total <= MAX_UPDATES:
        return
    sizes = {"updates": f"{total:,}", "most": f"{MAX_UPDATES:,}"}
    if endless:
        raise LabError(
            _(
                "Episodes of {label} would run to the step limit, as no ending can be reached or "
                "none pays. That is {updates} updates, and the limit is {most}. "
                "Lower the step limit, or use fewer seeds or episodes.",
                label=endless,
                **sizes,
            )
        )
    raise LabError(
        _(
            "That is about {updates} updates, and the limit is {most}. "
            "Use fewer seeds, shorter runs or fewer set-ups.",
            **sizes,
        )
    )


def step_allowances(comparison: Comparison) -> list[int]:
    """For each group, the steps after which a run is stopped: its share of the whole allowance."""
    needs = [_steps_needed(comparison, group.settings)[0] for group in comparison.groups]
    total, _endless = _estimate(comparison)
    return [need * _ALLOWANCE * MAX_UPDATES // total for need in needs]


def _estimate(comparison: Comparison) -> tuple[int, str | None]:
    """The updates in all, and the label of a group whose episodes do not end."""
    total, endless = 0, None
    for group in comparison.groups:
        steps, is_endless = _steps_needed(comparison, group.settings)
        total += steps * step_cost(group.settings) * comparison.seeds
        endless = endless or (group.label if is_endless else None)
    return total, endless


def _steps_needed(comparison: Comparison, settings: Settings) -> tuple[int, bool]:
    if comparison.unit == "steps":
        return comparison.length, False
    nearest = _nearest_endings(settings.map, settings.wind)
    if settings.gamma < 1:
        lingering = settings.step_reward / (1 - settings.gamma)
    else:
        lingering = settings.step_reward * inf if settings.step_reward else 0.0
    # A learner heads only for an ending that is worth more than wandering for ever.
    worthwhile = [moves for key, moves in nearest.items() if getattr(settings, key) > lingering]
    return comparison.length * min([*worthwhile, settings.limit]), not worthwhile


@lru_cache(maxsize=16)
def _nearest_endings(rows: str, wind: str) -> dict[str, int]:
    """The fewest moves to each kind of ending that can be reached, by its reward's key."""
    world = GridWorld(Settings(map=rows, wind=wind))
    keys = {GOAL: "goal_reward", EXIT: "exit_reward", PIT: "pit_reward"}
    moves, nearest = {world.start: 0}, dict[str, int]()
    for state in world.reachable:
        for possible in world.outcomes[state]:
            for outcome in possible:
                moves.setdefault(outcome.next_state, moves[state] + 1)
                if outcome.ended:
                    nearest.setdefault(keys[world.tiles[outcome.entered]], moves[state] + 1)
    return nearest
