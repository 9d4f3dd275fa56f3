"""The manual's tables of settings and worlds say what the engine's do."""

import re
from pathlib import Path

from qengine import ALGORITHMS, SPECS, WORLDS, make_settings
from qengine.experiments.links import DISPLAY, OTHER_KEYS
from qengine.settings import write_value

DOCS = Path(__file__).parents[2] / "docs"
DEFAULTS = make_settings({}).as_dict()


def lines_of(page):
    return (DOCS / page).read_text(encoding="utf-8").splitlines()


def setting_row(key):
    spec, default = SPECS[key], write_value(DEFAULTS[key])
    whole = ", whole" if spec.kind == "whole" else ""
    allowed = "text" if spec.kind == "text" else f"{spec.low:,} to {spec.high:,}{whole}"
    users = [name for name in spec.algorithms if name != "custom"] or ["custom"]
    only = ", ".join(f"`{name}`" for name in users)
    if len(users) >= len(ALGORITHMS) - 2:
        only = "all" if "dqn" in users else "not `dqn`"
    cells = [f"`{key}`", f"`{default}`" if default else "none", allowed, only]
    return "| " + " | ".join([*cells, "yes" if spec.live else "no", spec.help]) + " |"


def world_row(name):
    values = make_settings({"world": name}).as_dict()
    rows = values["map"].split("/")
    differences = ", ".join(
        f"`{key}={write_value(value)}`".replace(repr(2 / 3), "2/3")
        for key, value in values.items()
        if key not in ("world", "map") and value != DEFAULTS[key]
    )
    return f"| `{name}` | {len(rows)} × {len(rows[0])} | {differences or 'none'} |"


def test_the_settings_table():
    lines = lines_of("links.md")
    assert [row for row in map(setting_row, SPECS) if row not in lines] == []


def test_every_other_key_has_a_row_that_lists_its_values():
    rows = {m[1]: line for line in lines_of("links.md") if (m := re.match(r"\| `(\w+)` \|", line))}
    assert set(OTHER_KEYS) <= set(rows)
    assert all(f"`{value}`" in rows[key] for key in DISPLAY for value in DISPLAY[key])


def test_the_worlds_table():
    text = "\n".join(lines_of("algorithms.md"))
    assert [row for row in map(world_row, WORLDS) if row not in text] == []
