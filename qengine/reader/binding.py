"""Matches a function's parameters to what the lab has to give, by their names."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter, signature
from operator import itemgetter
from typing import Any

from .vocabulary import meaning_of

_GATHERING = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


@dataclass(frozen=True)
class Binding:
    # The meaning of each argument that is passed in order, and of each that is passed by name.
    in_order: tuple[str, ...] = ()
    by_name: tuple[tuple[str, str], ...] = ()
    # Parameters that need a value which the lab does not have.
    unknown: tuple[str, ...] = ()

    def takes(self, *meanings: str) -> bool:
        return {*meanings} <= {*self.in_order, *(meaning for _name, meaning in self.by_name)}

    def caller(self, function: Callable[..., Any]) -> Callable[[Mapping[str, Any]], Any]:
        """Calls the function with what it takes of the values that are given, by meaning."""
        in_order, by_name = self.in_order, self.by_name
        if len(in_order) > 1 and not by_name:  # The usual case, and one for every step.
            pick = itemgetter(*in_order)
            return lambda given: function(*pick(given))

        def call(given: Mapping[str, Any]) -> Any:
            named = {name: given[meaning] for name, meaning in by_name}
            return function(*map(given.__getitem__, in_order), **named)

        return call


def bind(
    function: Callable[..., Any],
    offered: Collection[str],
    if_needed: Collection[str] = (),
    usual: Sequence[str] = (),
) -> Binding:
    """`if_needed` never overrides a default. With names that say nothing, the order is `usual`."""
    parameters = [p for p in signature(function).parameters.values() if p.kind not in _GATHERING]
    needed = [p.name for p in parameters if p.default is Parameter.empty]
    meanings: dict[str, str] = {}
    for name in (p.name for p in parameters):
        known = [*offered, *if_needed] if name in needed else offered
        if meaning := meaning_of(name, (m for m in known if m not in meanings.values())):
            meanings[name] = meaning
    unknown = tuple(name for name in needed if name not in meanings)
    agrees = all(meanings.get(p.name, m) == m for p, m in zip(parameters, usual, strict=False))
    if usual and (unknown or not meanings) and agrees and accepts(function, len(usual)):
        return Binding(tuple(usual))
    in_order = []
    for parameter in parameters:
        if parameter.name not in meanings or parameter.kind is Parameter.KEYWORD_ONLY:
            break
        in_order.append(meanings.pop(parameter.name))
    return Binding(tuple(in_order), tuple(meanings.items()), unknown)


def accepts(function: Callable[..., Any], count: int) -> bool:
    """Whether it can be called with this many arguments."""
    try:
        signature(function).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True
