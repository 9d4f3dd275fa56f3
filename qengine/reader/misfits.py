"""What to say of code that the lab cannot run: what it looks for, beside what it found."""

from collections.abc import Mapping
from inspect import Parameter, signature
from types import MethodType
from typing import Any

from ..text.wording import _
from .binding import bind
from .mistakes import CodeError
from .parts import (
    OF_STEP,
    Function,
    Method,
    bind_for_making,
    classes_in,
    find_methods,
    functions_in,
    methods_of,
)
from .program import first_line
from .vocabulary import meaning_of, names_for

_CHOOSE = "choose_action(self, state)"
_LEARN = "update(self, state, action, reward, next_state, done)"


def nothing_to_run(names: Mapping[str, Any]) -> CodeError:
    if classes := classes_in(names):
        return does_not_fit(max(reversed(classes), key=_likeness_to_an_agent))
    functions = list(functions_in(names).values())
    table = [
        (_("An update rule"), "def update(old, reward, ahead, next_action, rates)"),
        (_("A way to choose"), "def choose(here, u, epsilon, random)"),
        (_("A class with"), _CHOOSE),
        ("", _LEARN),
        (_("A loop of its own"), "def q_learning(env)"),
        (_("Yours"), ", ".join(map(_written, functions)) or _("nothing")),
    ]
    reason = _("The lab found nothing to run. It looks for one of these:")
    return CodeError(reason, first_line(functions[-1]) if functions else None, table=table)


def does_not_fit(own: type) -> CodeError:
    """The whole interface, beside what the class has."""
    methods = methods_of(own)
    choose, learn = find_methods(methods)
    unknown = bind_for_making(own).unknown
    taken = [method.function for method in (choose, learn) if method]
    spare = [m for name, m in methods.items() if m not in taken and not name.startswith("_")]

    def row(wanted: str, meaning: str, found: Method | None) -> tuple[str, str]:
        if found:
            return wanted, "✓ " + _written(found.function)
        named = [methods[name] for name in names_for(meaning, methods)]
        if not named:
            others = ", ".join(map(_written, spare))
            return wanted, "✗ " + (_("only {methods}", methods=others) if others else _("missing"))
        faults.append(named[0])
        return wanted, _misfit(named[0], bind(named[0], OF_STEP).unknown)

    start = methods.get("__init__")
    faults = [start] if unknown else []
    table = [
        (
            "__init__(self, n_states, n_actions, alpha, gamma, epsilon)",
            _misfit(start, unknown) if start and unknown else "✓ " + _written(start or own),
        ),
        row(_CHOOSE, "choose", choose),
        row(_LEARN, "learn", learn),
    ]
    reason = _(
        "{name} does not fit yet. The lab calls these, with their parameters in any order, "
        "and draws self.Q. Beside each is what it found.",
        name=own.__name__,
    )
    return CodeError(reason, first_line([*faults, *spare, start][0]), table=table)


def loop_does_not_fit(loop: Function, unknown: tuple[str, ...]) -> CodeError:
    reason = _("The lab can give a loop these. Give its other parameters default values.")
    wanted = "env, episodes, alpha, gamma, epsilon, max_steps, seed"
    return CodeError(reason, first_line(loop), table=[(wanted, _misfit(loop, unknown))])


def _likeness_to_an_agent(own: type) -> int:
    return sum(bool(meaning_of(name, ("choose", "learn"))) for name in methods_of(own))


def _misfit(function: Function, unknown: tuple[str, ...]) -> str:
    note = _("the lab has no {names} to give", names=", ".join(unknown))
    return f"✗ {_written(function)}" + (f": {note}" if unknown else "")


def _written(function: Function) -> str:
    bare = [
        p.replace(annotation=Parameter.empty, default=Parameter.empty)
        for p in signature(function).parameters.values()
    ]
    own = ["self"] * isinstance(function, MethodType)
    return f"{function.__name__}({', '.join([*own, *map(str, bare)])})"
