"""An algorithm keeps its colour on every chart. The colours themselves are in tokens.css."""

from collections.abc import Sequence
from itertools import chain, cycle

from ..settings import ALGORITHMS

# In the registry's order. There are more algorithms than colours that can be told apart, so the
# later ones share, though never with the first three.
_OWN = (*range(1, 13), *range(8, 13), *range(4, 8))
# For a repeat, the most distinct first.
_SPARE = (2, 3, 1, *range(4, 13))


def line_colours(algorithms: Sequence[str]) -> list[str]:
    """A different colour for each line: its algorithm's own, unless an earlier line has that."""
    places = dict(zip(ALGORITHMS, chain(_OWN, cycle(_OWN[3:])), strict=False))
    own = [places.get(name, _OWN[-1]) for name in algorithms]
    free = [colour for colour in _SPARE if colour not in own]
    taken = [free.pop(0) if each in own[:line] and free else each for line, each in enumerate(own)]
    return [f"series-{number}" for number in taken]
