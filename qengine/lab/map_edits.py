"""Edits to a map. Each gives the settings to change."""

from collections.abc import Sequence

from ..settings import Settings, parse_in_range
from ..text.errors import LabError, quote
from ..text.wording import _
from ..world.maps import MAX_SIDE
from ..world.tiles import FLOOR, START, TILES


def painted(settings: Settings, cells: Sequence[int], tile: str) -> dict[str, str]:
    """Painting the start moves it. Nothing else can cover it, so the map always has one."""
    if tile not in TILES:
        raise LabError(_("Unknown tile {tile}.", tile=quote(tile)))
    rows = settings.map.split("/")
    width, tiles = len(rows[0]), list("".join(rows))
    for cell in cells:
        if 0 <= cell < len(tiles) and tiles[cell] != START:
            if tile == START:
                tiles[tiles.index(START)] = FLOOR
            tiles[cell] = tile
    return {"map": "/".join("".join(tiles[at : at + width]) for at in range(0, len(tiles), width))}


def resized(settings: Settings, rows: str, columns: str) -> dict[str, str]:
    """Keep the top left. A start that falls outside moves to the nearest cell."""
    height = int(parse_in_range(_("Rows"), rows, 1, MAX_SIDE, whole=True))
    width = int(parse_in_range(_("Columns"), columns, 1, MAX_SIDE, whole=True))
    old = settings.map.split("/")
    grid = [list(row[:width].ljust(width, FLOOR)) for row in (old + [""] * height)[:height]]
    row, column = divmod("".join(old).index(START), len(old[0]))
    grid[min(row, height - 1)][min(column, width - 1)] = START
    return {"map": "/".join(map("".join, grid)), "wind": wind_for(settings, width)}


def wind_for(settings: Settings, width: int) -> str:
    """The present wind, cut or padded with calm to fit a map of another width."""
    return ",".join((settings.wind.split(",") + ["0"] * width)[:width]) if settings.wind else ""
