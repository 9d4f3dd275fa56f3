"""What a grid shows: numbers, arrows and marks for each view. The page only paints them."""

from collections.abc import Iterable, Mapping
from math import isfinite, nan

from ..agents import Agent
from ..agents.double import DoubleQ
from ..agents.dqn import DQN
from ..agents.dyna import DynaQ
from ..agents.replay import Replay
from ..agents.traces import Traces
from ..planning.greedy import greedy_path, optimal_actions, read_table
from ..planning.optimum import QTable
from ..rules import expected_sarsa
from ..text.numbers import format_number
from ..text.packing import flatten, pack
from ..text.wording import _
from ..training import Run
from ..world import GridWorld
from ..world.maps import FLOOR, TERMINALS
from .explain import action_weights
from .truth import Truth

Picture = dict[str, object]
# A dot on one action of one cell: state, action, and strength from 0 to 1.
Mark = tuple[int, int, float]
_UNSEEN = "?"
_HEX = "0123456789abcdef"


def main_picture(
    world: GridWorld, run: Run, q: QTable, truth: Truth, display: Mapping[str, str]
) -> Picture:
    show, optimum = display.get("show", "q"), truth.optimum
    shown = q
    if show == "hidden":
        return _as_the_agent_has_it(world, run, q)
    if show == "visits":
        counts = [float(n) if row else nan for n, row in zip(run.visits, q, strict=True)]
        picture = _picture(world, _("Steps taken from each cell"), counts, "amount")
    elif show == "values":
        picture = _values_picture(world, _("max Q(s,·) and the greedy policy"), q)
    elif show == "q":
        picture = _q_picture(world, _("Q-values"), q) | {"marks": _marks(run.agent)}
    elif optimum is None:
        caption = truth.refusal or _("Working out the optimum…")
        return _picture(world, caption, [nan] * world.states, "value")
    elif show == "optimal":
        shown = optimum
        picture = _q_picture(world, _("The exact optimum, Q*"), optimum, exact=True)
    else:
        picture = _error_picture(world, q, optimum)
    if display.get("path") == "on":
        path = greedy_path(world, shown)
        picture |= {"path": path.cells, "path_note": path.describe()}
    return picture


def sweep_picture(truth: Truth) -> Picture:
    caption = _("Value iteration, sweep {count}", count=truth.sweeps)
    return _values_picture(truth.world, caption, truth.swept, exact=True)


def inside_pictures(world: GridWorld, run: Run) -> list[Picture]:
    """What this algorithm keeps besides one Q-table."""
    agent = run.agent
    if isinstance(agent, DoubleQ):
        return [
            _q_picture(world, _("Table {name}", name=name), read_table(world, table))
            for name, table in zip("AB", agent.tables, strict=True)
        ]
    if isinstance(agent, DQN):
        before = flatten(read_table(world, agent.before))
        after = flatten(read_table(world, agent.table))
        changes = [new - old for old, new in zip(before, after, strict=True)]
        return [_picture(world, _("Moved by the last update"), changes, "amount")]
    if isinstance(agent, Traces):
        return [_per_move(world, _("The trace"), agent.used.items())]
    if isinstance(agent, DynaQ):
        tried = ((move, sum(counts.values())) for move, counts in agent.model.items())
        picture = _per_move(world, _("Model: times tried"), tried)
        return [picture | {"marks": _marks(agent)}]
    if isinstance(agent, Replay):
        kept = ((step[:2], 1) for step in agent.buffer.steps)
        picture = _per_move(world, _("Buffer: steps kept"), kept)
        return [picture | {"marks": _marks(agent)}]
    if agent.rule is expected_sarsa:
        q, epsilon = read_table(world, agent.table), run.rates.epsilon
        weights = flatten([row and action_weights(row, epsilon) for row in q])
        return [_picture(world, _("Each move's weight"), weights, "amount")]
    return []


def _picture(world: GridWorld, caption: str, numbers: list[float], palette: str) -> Picture:
    """`numbers` has one or four for each cell. A `value` has a sign; an `amount` only a size."""
    sizes = list(map(abs, filter(isfinite, numbers)))
    if palette == "value":  # Known rewards hold the colours still while the values grow.
        sizes += [abs(world.tile_rewards[tile]) for tile in TERMINALS if tile in world.tiles]
    return {
        "caption": caption,
        "rows": world.rows,
        "wind": world.wind,
        "rewards": {
            tile: ("+" if reward > 0 else "") + format_number(reward, 3)
            for tile, reward in world.tile_rewards.items()
        },
        "numbers": pack(numbers),
        "palette": palette,
        "scale": max(sizes, default=0.0) or 1.0,
        "arrows": "",
        "wrong": [],
        "marks": [],
        "path": [],
        "path_note": "",
    }


def _q_picture(world: GridWorld, caption: str, q: QTable, exact: bool = False) -> Picture:
    return _picture(world, caption, flatten(q), "value") | {"arrows": _arrows(q, exact)}


def _values_picture(world: GridWorld, caption: str, q: QTable, exact: bool = False) -> Picture:
    values = [max(row) if row else nan for row in q]
    return _picture(world, caption, values, "value") | {"arrows": _arrows(q, exact)}


def _error_picture(world: GridWorld, q: QTable, optimum: QTable) -> Picture:
    gaps = [value - truth for value, truth in zip(flatten(q), flatten(optimum), strict=True)]
    arrows = _arrows(q)
    wrong = [
        state
        for state in sorted(world.reachable)
        if (row := optimum[state]) and int(arrows[state], 16) & ~_bits(optimal_actions(row))
    ]
    caption = _("Q − Q*. Wrong arrows, ringed: {count}", count=len(wrong))
    return _picture(world, caption, gaps, "amount") | {"arrows": arrows, "wrong": wrong}


def _as_the_agent_has_it(world: GridWorld, run: Run, q: QTable) -> Picture:
    seen = [visits > 0 or state == run.state for state, visits in enumerate(run.visits)]
    known = [row if is_seen else None for row, is_seen in zip(q, seen, strict=True)]
    tiles = "".join(FLOOR if is_seen else _UNSEEN for is_seen in seen)
    rows = [tiles[at : at + world.width] for at in range(0, world.states, world.width)]
    picture = _q_picture(world, _("Only the cells that the agent has stood on"), known)
    return picture | {"rows": rows, "wind": [0] * world.width}


def _per_move(
    world: GridWorld, caption: str, amounts: Iterable[tuple[tuple[int, int], float]]
) -> Picture:
    numbers = flatten([[0.0] * 4 if acts else None for acts in world.outcomes])
    for (state, action), amount in amounts:
        numbers[4 * state + action] += amount
    return _picture(world, caption, numbers, "amount")


def _marks(agent: Agent) -> list[Mark]:
    if isinstance(agent, Traces):
        return [(state, action, share) for (state, action), share in agent.used.items()]
    if isinstance(agent, DynaQ | Replay | DQN):
        return [(*move, 1.0) for move in dict.fromkeys(step[:2] for step in agent.rehearsed)]
    return []


def _arrows(q: QTable, exact: bool = False) -> str:
    """A hex digit for each cell, with a bit for each best action. Four equal values get none."""
    digits = []
    for row in q:
        bits = 0
        if row and exact:
            bits = _bits(optimal_actions(row))
        elif row:
            up, right, down, left = row
            best = max(row)
            bits = (up == best) + 2 * (right == best) + 4 * (down == best) + 8 * (left == best)
        digits.append(_HEX[bits % 15])
    return "".join(digits)


def _bits(actions: list[int]) -> int:
    return sum(1 << action for action in actions)
