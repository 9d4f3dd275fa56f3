"""Lines of arithmetic: words, with numbers that keep the colour of their idea and add up."""

from collections.abc import Callable, Mapping
from math import floor, log10
from typing import Any

from .numbers import format_number
from .wording import parts

# A text, and the idea that it stands for, which gives its colour.
Piece = tuple[str, str]
_DIGITS = 4
_MOST_DIGITS = 13


class Rounded(float):
    """A number that is printed with every digit that it has."""


class Cell(int):
    """A state, to be named as its cell."""


class Move(int):
    """An action, to be named as its direction."""


class Line:
    """`Line("old {old}", old=0.5)`. A float takes the colour of its slot: old, or old1, old2…"""

    def __init__(self, text: str, /, **values: Any) -> None:
        self.text, self.values = text, values

    def pieces(self, name: Callable[[object], str] = str) -> list[Piece]:
        """In the page's language. `name` writes whatever is not a float."""
        pieces: list[Piece] = []
        for words, slot in parts(self.text):
            value = self.values[slot] if slot else ""
            if slot and isinstance(value, float):
                text = format_number(value, _MOST_DIGITS if isinstance(value, Rounded) else _DIGITS)
                in_brackets = value < 0 and words.endswith(("+ ", "− ", "× "))
                pieces += [
                    (words, ""),
                    (f"({text})" if in_brackets else text, slot.rstrip("0123456789")),
                ]
            else:
                before = pieces.pop()[0] if pieces and not pieces[-1][1] else ""
                pieces.append((before + words + name(value), ""))
        return [piece for piece in pieces if piece[0]]


def adding_up(
    amounts: Mapping[str, float],
    factors: Mapping[str, float],
    work: Callable[..., dict[str, float]],
) -> dict[str, float]:
    """The numbers of a sum as they are printed, so that a reader who redoes it gets the same.

    `work` takes the amounts and factors by name and gives the results. Amounts and results share
    their decimals: enough for four digits, or one more if only then the results are the true ones.
    """
    exact = work(**amounts, **factors)
    largest = max(map(abs, [*amounts.values(), *exact.values()]))
    fewest = max(0, _DIGITS - 1 - floor(log10(largest))) if largest else 0
    for spare in (0, 1, 0):
        given = {name: round(value, fewest + spare) for name, value in amounts.items()}
        given |= {name: float(f"{x:.{_DIGITS + spare}g}") for name, x in factors.items()}
        results = {name: round(value, fewest + spare) for name, value in work(**given).items()}
        if all(results[name] == round(exact[name], fewest + spare) for name in exact):
            break
    return {name: Rounded(value + 0.0) for name, value in (given | results).items()}
