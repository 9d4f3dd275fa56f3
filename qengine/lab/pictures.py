"""What a grid shows: numbers, arrows and marks for each view. The page only paints them."""

from collections.abc import Iterable, Mapping
from math import isfinite, nan
from typing import Literal, TypedDict

from ..agents import Agent
from ..agents.double import DoubleQ
from ..agents.dqn import DQN
from ..agents.dyna import DynaQ
from ..agents.replay import Replay
from ..agents.traces import Traces
from ..planning.greedy import greedy_path, optimal_actions, read_table
from ..planning.optimum import QTable
from ..rules import expected_sarsa, greedy_chances
from ..settings import ALGORITHMS
from ..table import Row
from ..text.numbers import format_number
from ..text.packing import PackedNumbers, flatten, pack
from ..text.wording import _, plural
from ..training import Run
from ..world import GridWorld
from ..world.maps import FLOOR, START, TERMINALS
from .exact import ExactAnswers

# A dot on one action of one cell: state, action, and strength from 0 to 1.
Mark = tuple[int, int, float]
# A word in a corner of a cell.
Tag = tuple[int, Literal["start", "gain", "loss", "jump", "landing"], str]
# An entry of the legend: a sign, and what it means here.
Key = tuple[Literal["dot", "ring", "path", "chances", "jump"], str]
_UNSEEN = "?"
_HEX = "0123456789abcdef"


class Picture(TypedDict):
    caption: str
    world_title: str
    run_title: str
    shows_agent: bool  # The exact answer owes nothing to the agent.
    rows: list[str]
    wind: list[int]
    rewards: dict[str, str]  # By tile.
    payoffs: dict[str, str]  # By state, where one tile pays differently from the rest of its kind.
    tags: list[Tag]
    numbers: PackedNumbers  # One or four for each cell; nan where there is none.
    palette: Literal["value", "amount"]  # A value has a sign; an amount only a size.
    scale: float  # The size that gets the strongest shade.
    arrows: str  # A hex digit for each cell, with a bit for each action.
    chances: PackedNumbers  # The arrows' lengths, if they differ.
    wrong: list[int]
    marks: list[Mark]
    keys: list[Key]
    path: list[int]
    path_note: str


def main_picture(
    world: GridWorld, run: Run, q: QTable, truth: ExactAnswers, display: Mapping[str, str]
) -> Picture:
    show, optimum = display.get("show", "q"), truth.optimum
    shown = q
    if show == "hidden":
        picture = _as_the_agent_has_it(world, run, q)
    elif show == "visits":
        counts = [float(n) if row else nan for n, row in zip(run.visits, q, strict=True)]
        picture = _picture(world, _("Steps taken from each cell"), counts, "amount")
    elif show == "values":
        picture = _values_picture(world, _("max Q(s,·) and the greedy policy"), q)
    elif show == "q":
        picture = _q_picture(world, _("Q-values"), q)
        picture["marks"] = _marks(run.agent)
    elif optimum is None:
        picture = map_picture(world, truth.refusal or _("Working out the optimum…"))
    elif show == "optimal":
        shown = optimum
        picture = _q_picture(world, _("The exact optimum, Q*"), optimum, exact=True)
        picture["shows_agent"] = False
    else:
        picture = _error_picture(world, q, optimum)
    if display.get("path") == "on" and show != "hidden":
        path = greedy_path(world, shown)
        picture["path"], picture["path_note"] = path.cells, path.describe()
        picture["keys"].append(("path", _("greedy path")))
    picture["world_title"], picture["run_title"] = _titles(run)
    return picture


def map_picture(world: GridWorld, caption: str = "") -> Picture:
    """The world alone, with no values."""
    return _picture(world, caption, [nan] * world.states, "value")


def _titles(run: Run) -> tuple[str, str]:
    settings = run.settings
    world = settings.world
    return world, plural(
        "{algorithm} on {world}, after {count} episode",
        "{algorithm} on {world}, after {count} episodes",
        run.episode,
        algorithm=_(ALGORITHMS[settings.algo]),
        world=world,
    )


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
        weights = flatten([row and greedy_chances(Row(row), epsilon) for row in q])
        return [_picture(world, _("Each move's weight"), weights, "amount")]
    return []


def _picture(
    world: GridWorld, caption: str, numbers: list[float], palette: Literal["value", "amount"]
) -> Picture:
    return {
        "caption": caption,
        "world_title": "",
        "run_title": "",
        "shows_agent": True,
        "rows": world.rows,
        "wind": world.wind,
        "rewards": {tile: _signed(reward) for tile, reward in world.tile_rewards.items()},
        "payoffs": {},
        "tags": [(world.start, "start", START)],
        "numbers": pack(numbers),
        "palette": palette,
        "scale": _value_scale(world, numbers) if palette == "value" else _largest(numbers) or 1.0,
        "arrows": "",
        "chances": "",
        "wrong": [],
        "marks": [],
        "keys": [],
        "path": [],
        "path_note": "",
    }


def _signed(reward: float) -> str:
    return ("+" if reward > 0 else "") + format_number(reward, 3)


def _largest(numbers: Iterable[float]) -> float:
    return max(map(abs, filter(isfinite, numbers)), default=0.0)


def _value_scale(world: GridWorld, numbers: list[float]) -> float:
    """Cells' best values set the scale, so that one ruinous move does not wash out the slope."""
    per_cell = len(numbers) // world.states
    best = map(max, *(numbers[action::4] for action in range(4))) if per_cell == 4 else numbers
    # Known rewards hold the colours still while the values grow.
    paid = [world.tile_rewards[tile] for tile in TERMINALS if tile in world.tiles]
    return max(_largest(best), *paid, abs(world.step_reward)) or _largest(paid) or 1.0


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
    picture = _picture(world, caption, gaps, "amount")
    return picture | {"arrows": arrows, "wrong": wrong, "keys": [("ring", _("not a best move"))]}


def _as_the_agent_has_it(world: GridWorld, run: Run, q: QTable) -> Picture:
    seen = [visits > 0 or state == run.state for state, visits in enumerate(run.visits)]
    known = [row if is_seen else None for row, is_seen in zip(q, seen, strict=True)]
    tiles = "".join(FLOOR if is_seen else _UNSEEN for is_seen in seen)
    rows = [tiles[at : at + world.width] for at in range(0, world.states, world.width)]
    picture = _q_picture(world, _("Only the cells that the agent has stood on"), known)
    return picture | {"rows": rows, "wind": [0] * world.width, "tags": picture["tags"][:1]}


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
    """A hex digit for each cell, with a bit for each best action. Four equal guesses get none."""
    digits = []
    for row in q:
        bits = 0
        if row and exact:
            bits = _bits(optimal_actions(row))
        elif row:
            up, right, down, left = row
            best = max(row)
            bits = (up == best) + 2 * (right == best) + 4 * (down == best) + 8 * (left == best)
        digits.append(_HEX[bits if exact else bits % 15])
    return "".join(digits)


def _bits(actions: list[int]) -> int:
    return sum(1 << action for action in actions)
