"""Finds what a reader's source offers: a rule and a choice, an agent, or a loop of its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import Parameter, signature
from types import MethodType
from typing import Any

from ..agents import Agent
from ..text.wording import _
from .binding import Binding, accepts, bind
from .limits import MODULE_NAME
from .mistakes import CodeError, brief
from .program import first_line
from .vocabulary import RATES, meaning_of, names_for

Function = Callable[..., Any]

# The first name wins. The others let a built-in function be retyped just as it stands.
_RULE_NAMES = ("update", "q_learning", "sarsa", "expected_sarsa")
_CHOICE_NAMES = ("choose", "epsilon_greedy")
CHOOSE_ORDER = ("state", "epsilon")
LEARN_ORDER = ("state", "action", "reward", "next_state", "done", "rates")
SIZES = (
    "states",
    "actions",
    "observation_space",
    "action_space",
    "height",
    "width",
    "side",
    "shape",
)
FOR_MAKING = ("env", *SIZES, *RATES, "random", "settings")
# Code's own default for any of these stands.
IF_NEEDED = ("episodes", "limit", "seed", "epsilon_decay", "epsilon_min")
_OF_STEP = (*LEARN_ORDER, "next_action", "truncated", "info", "transition", *RATES)
_WHOLE = (("transition",), ("episode",))


@dataclass(frozen=True)
class Method:
    function: Function
    binding: Binding


@dataclass(frozen=True)
class Parts:
    rule: Function | None = None
    choice: Function | None = None
    agent_class: type | None = None
    # A function, or a method of `agent_class`, that plays the episodes itself.
    loop: Function | None = None
    # Whether the module's own functions are the agent's methods.
    is_module: bool = False


def find_parts(names: Mapping[str, Any]) -> Parts | None:
    """The lab's own forms come first, then those of tutorials."""
    classes = [value for value in names.values() if isinstance(value, type) and _is_own(value)]
    functions = {name: value for name, value in names.items() if first_line(value)}
    rule, choice = _function(names, _RULE_NAMES), _function(names, _CHOICE_NAMES)
    learners = [own for own in classes if hasattr(own, "learn")]
    if learners and (issubclass(learners[-1], Agent) or is_first_form(learners[-1])):
        return Parts(rule, choice, learners[-1])
    if all(find_methods(functions)) and _learner(functions, by_name_only=True):
        return Parts(is_module=True)
    agents = [own for own in classes if all(find_methods(methods_of(own)))]
    if agents and not (rule and accepts(rule, 5)):
        return Parts(agent_class=agents[-1])
    if loops := [own for own in functions.values() if _is_loop(own) and _takes_env(own)]:
        return Parts(loop=_outermost(loops))
    for own in reversed(classes):
        if loops := [getattr(own, name) for name, m in methods_of(own).items() if _is_loop(m)]:
            return Parts(agent_class=own, loop=_outermost(loops))
    return Parts(rule, choice) if (rule or choice) and not learners else None


def is_first_form(own: type) -> bool:
    """Whether its `choose` and `learn` can be called as the lab has always called them."""
    methods = methods_of(own)
    wanted = {"choose": CHOOSE_ORDER, "learn": LEARN_ORDER}
    return all(name in methods and accepts(methods[name], len(wanted[name])) for name in wanted)


def methods_of(own: type) -> dict[str, Function]:
    """As an instance would have them, without `self`."""
    found = {}
    for kind in reversed(own.__mro__[:-1]):
        for name, member in vars(kind).items():
            if isinstance(member, staticmethod | classmethod):
                found[name] = getattr(own, name)
            elif hasattr(member, "__code__"):
                found[name] = MethodType(member, own)
    return found


def find_methods(methods: Mapping[str, Function]) -> tuple[Method | None, Method | None]:
    """How to have it choose, and how to have it learn."""
    for name in names_for("choose", methods):
        usual = CHOOSE_ORDER if name == "choose" else CHOOSE_ORDER[:1]
        binding = bind(methods[name], ("state", "epsilon"), ("actions", "episode", "env"), usual)
        if binding.takes("state") and not binding.unknown:
            return Method(methods[name], binding), _learner(methods)
    return None, _learner(methods)


def _learner(methods: Mapping[str, Function], by_name_only: bool = False) -> Method | None:
    for name in names_for("learn", methods):
        usual = LEARN_ORDER if name == "learn" and not by_name_only else ()
        binding = bind(methods[name], _OF_STEP, ("episode", "actions"), usual)
        learns = binding.takes("state", "reward") or binding.in_order[:1] in _WHOLE
        if learns and not binding.unknown:
            return Method(methods[name], binding)
    return None


def _is_loop(function: Function) -> bool:
    """Whether it steps a world, itself or through the functions that it names."""
    seen, waiting = set(), [function.__code__]
    others = {**function.__globals__, **vars(getattr(function, "__self__", object))}
    while waiting:
        code = waiting.pop()
        fresh = [name for name in code.co_names if name not in seen]
        seen.update(fresh)
        waiting += [others[name].__code__ for name in fresh if first_line(others.get(name))]
        waiting += [inner for inner in code.co_consts if hasattr(inner, "co_names")]
    return {"reset", "step"} <= seen


def _takes_env(function: Function) -> bool:
    """A loop may also make its world for itself, with `gym.make`."""
    names = [*signature(function).parameters, *function.__code__.co_names]
    return bool(names_for("env", names)) or "make" in names


def _outermost(loops: list[Function]) -> Function:
    """Not one that plays a single episode for another, nor one that tests a finished table."""
    callable_ = [own for own in loops if not bind(own, FOR_MAKING, IF_NEEDED).unknown] or loops
    called = {name for own in callable_ for name in own.__code__.co_names}
    return next((own for own in callable_ if own.__name__ not in called), callable_[0])


def _is_own(value: object) -> bool:
    return getattr(value, "__module__", None) == MODULE_NAME


def _function(names: Mapping[str, Any], known: tuple[str, ...]) -> Function | None:
    offered = [name for name in known if name in names]
    # A built-in that was merely imported, say for a class to call, is not an offer.
    offered = [name for name in offered if name == known[0] or _is_own(names[name])]
    offered = [n for n in offered if not (first_line(names[n]) and _is_loop(names[n]))]
    if not offered:
        return None
    found: Function = names[offered[0]]
    if not callable(found):
        raise CodeError(
            _("{name} must be a function, but it is {value}.", name=offered[0], value=brief(found))
        )
    if offered[0] != known[0] and len(offered) > 1:
        raise CodeError(
            _(
                "There are two update rules. Pick one with a line such as: update = {name}",
                name=offered[0],
            ),
            first_line(names[offered[1]]),
        )
    return found


def nothing_to_run(names: Mapping[str, Any]) -> CodeError:
    classes = [value for value in names.values() if isinstance(value, type) and _is_own(value)]
    if classes:
        return does_not_fit(max(reversed(classes), key=_likeness_to_an_agent))
    functions = [value for value in names.values() if first_line(value)]
    table = [
        (_("An update rule"), "def update(old, reward, ahead, next_action, rates)"),
        (_("A way to choose"), "def choose(here, u, epsilon, random)"),
        (_("A class with"), "choose_action(self, state)"),
        ("", "update(self, state, action, reward, next_state, done)"),
        (_("A loop of its own"), "def q_learning(env)"),
        (_("Yours"), ", ".join(map(_written, functions)) or _("nothing")),
    ]
    reason = _("The lab found nothing to run. It looks for one of these:")
    return CodeError(reason, first_line(functions[-1]) if functions else None, table=table)


def does_not_fit(own: type) -> CodeError:
    """The whole interface, beside what the class has."""
    methods = methods_of(own)
    choose, learn = find_methods(methods)
    unknown = bind(own, FOR_MAKING, IF_NEEDED).unknown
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
        return wanted, _misfit(named[0], bind(named[0], _OF_STEP).unknown)

    start = methods.get("__init__")
    faults = [start] if unknown else []
    table = [
        (
            "__init__(self, n_states, n_actions, alpha, gamma, epsilon)",
            _misfit(start, unknown) if start and unknown else "✓ " + (_written(start or own)),
        ),
        row("choose_action(self, state)", "choose", choose),
        row("update(self, state, action, reward, next_state, done)", "learn", learn),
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
