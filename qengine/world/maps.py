"""Maps as text: one letter for each cell, rows joined by `/`."""

import re

from ..text.errors import LabError, quote
from ..text.wording import _

FLOOR, WALL, START, GOAL, EXIT, PIT, CLIFF = TILES = (".", "#", "S", "G", "E", "P", "C")
TERMINALS = (GOAL, EXIT, PIT)
MAX_SIDE = 50

# FrozenLake's letters, and the ellipsis that word processors make of three dots.
_SPELLINGS = str.maketrans({"F": FLOOR, "H": PIT, "…": FLOOR * 3})
# Spacing, and the punctuation of a map pasted from Python source.
_DECORATION = re.compile(r"""[\s\ufeff\u200b"'“”‘’\[\]]""")


def parse_map(text: str) -> str:
    """Check a typed or pasted map and give it in its one standard spelling."""
    lines = re.sub(r"[/\]]", "\n", text.upper().translate(_SPELLINGS)).splitlines()
    rows = [row for line in lines if line for row in _rows_in(line)]
    if not rows:
        raise LabError(_("The map is empty. Write rows joined by /, like ..G/S.."))
    width = len(rows[0])
    if len(rows) > MAX_SIDE or width > MAX_SIDE:
        raise LabError(
            _(
                "The map is {rows} × {columns}. Make it {most} × {most} or smaller.",
                rows=len(rows),
                columns=width,
                most=MAX_SIDE,
            )
        )
    for number, row in enumerate(rows):
        _check_row(number, row, width)
    joined = "/".join(rows)
    if START not in joined:
        raise LabError(_("The map has no start. Put an S on one cell."))
    if joined.count(START) > 1:
        raise LabError(_("The map has {count} starts. Keep one S.", count=joined.count(START)))
    return joined


def _rows_in(line: str) -> list[str]:
    """Commas separate rows in a Python list, but cells in a line from a spreadsheet."""
    parts = _DECORATION.sub("", line).replace(";", ",").strip(",").split(",")
    if max(map(len, parts)) > 1:
        return [part for part in parts if part]
    # An empty cell stays a gap, to be refused: closing it would shift the rest of the row.
    return ["".join(part or " " for part in parts)] if any(parts) else []


def _check_row(number: int, row: str, width: int) -> None:
    if len(row) != width:
        raise LabError(
            _(
                "Row {row} has {found} cells but row 0 has {width}. Make all rows the same length.",
                row=number,
                found=len(row),
                width=width,
            )
        )
    for column, tile in enumerate(row):
        if tile not in TILES:
            raise LabError(
                _(
                    "Unknown tile {tile} at ({row}, {column}). Use . # S G E P or C.",
                    tile=quote(tile),
                    row=number,
                    column=column,
                )
            )
