"""Keeps the α, γ and ε that a reader's code holds in step with the lab's."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..rules import Rates
from .vocabulary import RATES, is_rate, is_share, names_for


class OwnRates:
    """A change in the lab goes to the code. If the code decays α or ε, the lab shows that."""

    def __init__(self, owners: Iterable[object] = (), rates: Rates | None = None) -> None:
        self.places: list[tuple[str, object, str]] = []
        for owner in owners:
            for rate in RATES:
                named = [n for n in names_for(rate, dir(owner)) if _holds(owner, n, rate, rates)]
                if named and all(rate != taken for taken, *_rest in self.places):
                    self.places.append((rate, owner, named[0]))
        self.agreed: dict[str, float] = {}

    def exchange(self, rates: Rates) -> None:
        for rate, owner, name in self.places:
            labs = getattr(rates, rate)
            if labs != self.agreed.get(rate):
                self.agreed[rate] = labs
                object.__setattr__(owner, name, labs)
            elif (own := getattr(owner, name)) != labs and rate != "gamma" and is_share(own):
                self.agreed[rate] = float(own)
                setattr(rates, rate, float(own))


def rates_among(owners: Iterable[Mapping[str, Any]]) -> dict[str, float]:
    """The first α, γ and ε that these hold."""
    found: dict[str, float] = {}
    for names in owners:
        for rate in RATES:
            for name in names_for(rate, names):
                if is_share(names[name]):
                    found.setdefault(rate, float(names[name]))
    return found


def _holds(owner: object, name: str, rate: str, rates: Rates | None) -> bool:
    if isinstance(getattr(type(owner), name, None), property):
        return False
    value = getattr(owner, name, None)
    return is_rate(value) or (is_share(value) and value == getattr(rates, rate))
