"""A fixed policy as text: `random`, four chances such as `0,0.5,0,0.5`, or a map of u r d l."""

import re
from math import fsum, isclose

from ..text.errors import LabError, quote
from ..text.numbers import parse_number, write_number
from ..text.wording import _
from .maps import shape_of
from .tiles import FLOOR, TILES

RANDOM = "random"
LETTERS = "urdl"
# Any tile's letter stands for no arrow, so a policy can be typed over a copy of the map.
_SPELLINGS = str.maketrans(
    dict(zip("↑→↓←^>v<", 2 * LETTERS, strict=True))
    | dict.fromkeys("".join(TILES).lower() + "fhx", FLOOR)
)
_DECORATION = re.compile(r"""[\s,;"'\[\]()]""")


def parse_policy(text: str) -> str:
    tidy = text.strip().lower()
    if tidy in (RANDOM, ""):
        return RANDOM
    if re.search(r"\d", tidy):
        # A list's items come joined by /, which in a text is a fraction's.
        is_list = not re.search(r"[,;\s]", tidy)
        return _parse_chances(tidy.replace("/", ",") if is_list else tidy.strip("[]() "))
    lines = re.sub(r"[/\]]", "\n", tidy.translate(_SPELLINGS)).splitlines()
    rows = [row for line in lines if (row := _DECORATION.sub("", line))]
    if not rows or len({len(row) for row in rows}) > 1:
        raise LabError(_("Make all rows of the policy the same length."))
    for number, letters in enumerate(rows):
        for column, letter in enumerate(letters):
            if letter not in LETTERS + FLOOR:
                raise LabError(
                    _(
                        "Unknown move {letter} at {cell}. Use u r d l, or a dot for any move; "
                        "or write random.",
                        letter=quote(letter),
                        cell=(number, column),
                    )
                )
    return "/".join(rows)


def is_map(policy: str) -> bool:
    return policy != RANDOM and "," not in policy


def check_policy(policy: str, rows: str) -> None:
    if is_map(policy) and shape_of(policy) != shape_of(rows):
        own, world = ("{} × {}".format(*shape_of(text)) for text in (policy, rows))
        raise LabError(
            _("It is {own}, but the map is {world}. Give each cell a letter.", own=own, world=world)
        )


def policy_for(policy: str, rows: str) -> str:
    """The policy, with its top left kept if it is a map and the world's has another size."""
    if not is_map(policy):
        return policy
    height, width = shape_of(rows)
    return "/".join(
        row[:width].ljust(width, FLOOR) for row in (policy.split("/") + [""] * height)[:height]
    )


def policy_chances(policy: str, states: int, actions: int) -> list[list[float]]:
    """For each state, the chance of each action."""
    even = [1 / actions] * actions
    if policy == RANDOM:
        return [even] * states
    if is_map(policy):
        letters = policy.replace("/", "")
        chances = [even if x == FLOOR else [float(x == each) for each in LETTERS] for x in letters]
    else:
        chances = [list(map(float, policy.split(",")))] * states
    if len(chances) != states or actions != len(LETTERS):
        raise LabError(_("It does not fit this environment. Use random.")).about("policy")
    return chances


def _parse_chances(text: str) -> str:
    # Where spaces or semicolons part them, a comma inside one is a decimal comma.
    between = r",?[\s;]+" if re.search(r"[\s;]", text) else ","
    chances = [parse_number(part) for part in re.split(between, text)]
    if len(chances) != len(LETTERS) or min(chances) < 0 or not isclose(fsum(chances), 1):
        raise LabError(_("Give four chances that add up to 1: up, right, down and left."))
    return ",".join(map(write_number, chances))
