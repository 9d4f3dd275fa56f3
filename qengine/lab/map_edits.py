"""Edits to a map. Each gives the settings to change."""

from collections.abc import Sequence

from ..agents.applying import uses
from ..experiments.advice import fitting_limit
from ..settings import Settings, map_changes
from ..spec import HUGE, parse_in_range
from ..text.errors import LabError, quote
from ..text.wording import _
from ..world import world_of
from ..world.cells import (
    Cell,
    jump_fault,
    read_jumps,
    read_rewards,
    reward_fault,
    write_jumps,
    write_rewards,
)
from ..world.maps import MAX_SIDE, read_map, shape_of
from ..world.policies import LETTERS, RANDOM, is_map
from ..world.tiles import FLOOR, START, TILES

_ARROWS = {f"arrow-{letter}": letter for letter in LETTERS + FLOOR}


def painted(settings: Settings, states: Sequence[int], brush: str, value: str) -> dict[str, str]:
    """A brush is a tile, `reward`, `jump`, or `arrow-` and then u, r, d, l or a dot.

    A reward or a jump pays `value`. With none, it is taken away.
    """
    height, width = shape_of(settings.map)
    cells = [divmod(state, width) for state in states if 0 <= state < height * width]
    if brush in TILES:
        return _with_tile(settings, cells, brush)
    if brush in _ARROWS:
        return _with_arrows(settings, cells, _ARROWS[brush])
    if brush not in ("reward", "jump"):
        raise LabError(_("Unknown tile {tile}.", tile=quote(brush)))
    paid = parse_in_range(_("Reward"), value, -HUGE, HUGE, whole=False) if value.strip() else None
    return (_with_rewards if brush == "reward" else _with_jump)(settings, cells, paid)


def resized(settings: Settings, rows: str, columns: str) -> dict[str, str]:
    """Keep the top left. A start that falls outside moves to the nearest cell."""
    height = int(parse_in_range(_("Rows"), rows, 1, MAX_SIDE, whole=True))
    width = int(parse_in_range(_("Columns"), columns, 1, MAX_SIDE, whole=True))
    old = settings.map.split("/")
    grid = [list(row[:width].ljust(width, FLOOR)) for row in (old + [""] * height)[:height]]
    row, column = divmod("".join(old).index(START), len(old[0]))
    grid[min(row, height - 1)][min(column, width - 1)] = START
    return map_changes(settings, _joined(grid))


def pasted(settings: Settings, text: str) -> dict[str, str]:
    """A list of rows may bring rewards of its own."""
    read = read_map(text)
    return map_changes(settings, read["map"]) | read


def with_fitting_limit(before: Settings, after: Settings, usual_limit: int) -> Settings:
    """A larger maze needs longer episodes. A limit that was set too low on purpose stays."""
    if after.map == before.map or not uses(after, "limit"):
        return after
    if before.limit != usual_limit and before.limit < fitting_limit(world_of(before)):
        return after
    world = world_of(after)
    limit = max(after.limit, fitting_limit(world)) if world.has_way_out else after.limit
    return after.changed({"limit": limit})


def _with_tile(settings: Settings, cells: list[Cell], tile: str) -> dict[str, str]:
    """Painting the start moves it. Nothing else can cover it, so the map always has one."""
    grid = [list(row) for row in settings.map.split("/")]
    start = divmod(settings.map.replace("/", "").index(START), len(grid[0]))
    for row, column in cells:
        if tile == START:
            grid[start[0]][start[1]], start = FLOOR, (row, column)
        if grid[row][column] != START:
            grid[row][column] = tile
    # A tile also rubs out whatever else was painted on its cell.
    changes, rubbed = map_changes(settings, _joined(grid)), [] if tile == START else cells
    rewards, jumps = read_rewards(changes["rewards"]), read_jumps(changes["jumps"])
    return changes | {
        "rewards": write_rewards({at: x for at, x in rewards.items() if at not in rubbed}),
        "jumps": write_jumps({at: x for at, x in jumps.items() if at not in rubbed}),
    }


def _with_rewards(settings: Settings, cells: list[Cell], paid: float | None) -> dict[str, str]:
    """A stroke passes over walls."""
    rows = settings.map.split("/")
    rewards = {at: x for at, x in read_rewards(settings.rewards).items() if at not in cells}
    if paid is not None:
        rewards |= {cell: paid for cell in cells if not reward_fault(rows, cell)}
    return {"rewards": write_rewards(rewards)}


def _with_jump(settings: Settings, cells: list[Cell], paid: float | None) -> dict[str, str]:
    """From the first cell to the last. One that goes nowhere is taken away."""
    jumps = {at: x for at, x in read_jumps(settings.jumps).items() if at not in cells[:1]}
    if paid is not None and cells and cells[0] != cells[-1]:
        if fault := jump_fault(settings.map.split("/"), cells[0], cells[-1]):
            raise LabError(fault)
        jumps[cells[0]] = (cells[-1], paid)
    return {"jumps": write_jumps(jumps)}


def _with_arrows(settings: Settings, cells: list[Cell], letter: str) -> dict[str, str]:
    height, width = shape_of(settings.map)
    rows = settings.policy.split("/") if is_map(settings.policy) else [FLOOR * width] * height
    grid = [list(row) for row in rows]
    for row, column in cells:
        grid[row][column] = letter
    policy = _joined(grid)
    return {"policy": policy if policy.strip(FLOOR + "/") else RANDOM}


def _joined(grid: list[list[str]]) -> str:
    return "/".join(map("".join, grid))
