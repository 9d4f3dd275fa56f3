"""Finds what a reader's source offers: a rule and a choice, an agent, or a loop of its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import signature
from types import MethodType
from typing import Any

from ..agents import Agent
from ..text.wording import _
from .binding import Binding, accepts, bind
from .limits import MODULE_NAME
from .mistakes import CodeError, brief
from .program import first_line
from .vocabulary import RATES, names_for

Function = Callable[..., Any]

# The first name wins. The others let a built-in function be retyped just as it stands.
_RULE_NAMES = ("update", "q_learning", "sarsa", "expected_sarsa")
_CHOICE_NAMES = ("choose", "epsilon_greedy")
CHOOSE_ORDER = ("state", "epsilon")
LEARN_ORDER = ("state", "action", "reward", "next_state", "done", "rates")
OF_STEP = (*LEARN_ORDER, "next_action", "truncated", "info", "transition", *RATES)
_SIZES = ("states", "actions", "observation_space", "action_space", "height", "width")
_FOR_MAKING = ("env", *_SIZES, "side", "shape", *RATES, "random", "settings")
# Code's own default for any of these stands.
_IF_NEEDED = ("episodes", "limit", "seed", "epsilon_decay", "epsilon_min")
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
    classes, functions = classes_in(names), functions_in(names)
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


def classes_in(names: Mapping[str, Any]) -> list[type]:
    return [value for value in names.values() if isinstance(value, type) and _is_own(value)]


def functions_in(names: Mapping[str, Any]) -> dict[str, Function]:
    return {name: value for name, value in names.items() if first_line(value)}


def bind_for_making(function: Function) -> Binding:
    """For a class's `__init__`, or for a loop of its own."""
    return bind(function, _FOR_MAKING, _IF_NEEDED)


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
        binding = bind(methods[name], OF_STEP, ("episode", "actions"), usual)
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
    callable_ = [own for own in loops if not bind_for_making(own).unknown] or loops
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
