"""An algorithm keeps its colour on every chart. The colours themselves are in tokens.css."""

from collections.abc import Sequence

from ..settings import ALGORITHMS

_PALETTE = [f"series-{number}" for number in range(1, 13)]


def line_colours(algorithms: Sequence[str]) -> list[str]:
    """A different colour for each line: its algorithm's own, unless an earlier line has that."""
    places = {name: place for place, name in enumerate(ALGORITHMS)}
    own = [_PALETTE[places.get(name, -1) % len(_PALETTE)] for name in algorithms]
    free = [colour for colour in _PALETTE if colour not in own]
    return [
        free.pop(0) if colour in own[:line] and free else colour for line, colour in enumerate(own)
    ]
