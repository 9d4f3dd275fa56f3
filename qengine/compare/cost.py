"""How much work a comparison is, counted in updates of one Q-value, and the limit on it."""

from functools import lru_cache
from math import ceil, inf

from ..agents import algorithm_of
from ..settings import Schedule, Settings
from ..text.errors import LabError
from ..text.wording import _
from ..training import FOREVER
from ..world import world_of
from ..world.cells import read_rewards
from ..world.tiles import TILES
from .episode_totals import best_total, by_policy
from .plan import MAX_SETUPS, Comparison, Group

MAX_UPDATES = 1_000_000_000
# The estimate is of episodes that go well. Runs may take this many times the limit between them.
_ALLOWANCE = 5
# The form waits for the estimate, so it does no more planning than this for a set-up.
_MOST_BACKUPS = 20_000
# The settings that decide where a move can lead.
_LAYOUT = ("map", "wind", "jumps", "payoff")


def step_cost(settings: Settings) -> int:
    return max(1, algorithm_of(settings).cost(settings))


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
    needs = [_steps_needed(comparison, group)[0] for group in comparison.groups]
    total, _endless = _estimate(comparison)
    return [need * _ALLOWANCE * MAX_UPDATES // total for need in needs]


def _estimate(comparison: Comparison) -> tuple[int, str | None]:
    """The updates in all, and the label of a group whose episodes do not end."""
    total, endless = 0, None
    for group in comparison.groups:
        steps, is_endless = _steps_needed(comparison, group)
        checks = len(comparison.edges) * len(group.settings.map) * ("error" in comparison.recorded)
        total += (steps * step_cost(group.settings) + checks) * comparison.seeds
        endless = endless or (group.label if is_endless else None)
    return total, endless


def _steps_needed(comparison: Comparison, group: Group) -> tuple[int, bool]:
    if comparison.unit == "steps":
        return comparison.length, False
    settings, kind = group.settings, algorithm_of(group.settings).kind
    # A world that changes counts as the longer of its first and its last form.
    changes = Schedule(settings).take_due(FOREVER)
    forms = [settings, settings.midway(changes)] if changes else [settings]
    if kind == "planner":
        return comparison.length * max(len(each.map.replace("/", "")) for each in forms), False
    if kind == "prediction":
        walk = _walk(comparison.setups[group.setup].settings)
        return comparison.length * ceil(min(walk or inf, settings.limit)), False
    moves = max(map(_moves_to_end, forms))
    return comparison.length * ceil(min(moves, settings.limit)), moves == inf


@lru_cache(maxsize=MAX_SETUPS)
def _walk(settings: Settings) -> float | None:
    """The length of an episode under the fixed policy, unless it is long."""
    world = world_of(settings)
    ways = by_policy(world, settings)
    return best_total(world, settings.limit, lambda _outcome: 1, ways, _MOST_BACKUPS)


def _moves_to_end(settings: Settings) -> float:
    """A learner heads only for an ending that is worth more than wandering for ever."""
    idling = max(settings.step_reward, float(settings.wall_reward or "-inf"))
    if settings.gamma < 1:
        lingering = idling / (1 - settings.gamma)
    else:
        lingering = idling * inf if idling else 0.0
    own = read_rewards(settings.rewards)
    endings = _endings(*(getattr(settings, key) for key in _LAYOUT))
    return min(
        (
            moves
            for cell, key, moves in endings
            if own.get(cell, getattr(settings, key)) > lingering
        ),
        default=inf,
    )


@lru_cache(maxsize=16)
def _endings(*layout: str) -> list[tuple[tuple[int, int], str, int]]:
    """Each ending that can be reached: its cell, its reward's key, and the fewest moves to it.

    Where any cell can be the start, S stands for them all.
    """
    world = world_of(Settings().changed(dict(zip(_LAYOUT, layout, strict=True))))
    moves, endings = {world.start: 0}, dict[int, int]()
    queue = [world.start]
    for state in queue:
        for possible in world.outcomes[state]:
            for outcome in possible:
                if outcome.ended:
                    endings.setdefault(outcome.entered, moves[state] + 1)
                elif outcome.next_state not in moves:
                    moves[outcome.next_state] = moves[state] + 1
                    queue.append(outcome.next_state)
    return [(world.cell(at), TILES[world.tiles[at]].reward_key, endings[at]) for at in endings]
