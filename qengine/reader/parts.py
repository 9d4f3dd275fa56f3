"""Finds what a reader's source offers: an update rule, an action choice, an agent class."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..text.errors import suggest
from ..text.wording import _
from .mistakes import CodeError, brief
from .program import MODULE_NAME, first_line

# The first name wins. The others let a built-in function be retyped just as it stands.
_RULE_NAMES = ("update", "q_learning", "sarsa", "expected_sarsa")
_CHOICE_NAMES = ("choose", "epsilon_greedy")


@dataclass(frozen=True)
class Parts:
    rule: Callable[..., Any] | None = None
    choice: Callable[..., Any] | None = None
    agent_class: type | None = None
    on_policy: bool = False

    def describe(self) -> str:
        """Which of their definitions are in use, so that one the lab passed over is noticed."""
        own = [part for part in (self.agent_class, self.rule, self.choice) if part]
        names = ", ".join(getattr(part, "__name__", "function") for part in own)
        text = _("The lab is running your {names}.", names=names)
        if self.agent_class or (self.rule and self.choice):
            return text
        if self.rule:
            return text + " " + _("It chooses actions by ε-greedy.")
        return text + " " + _("It updates by Q-learning.")


def find_parts(names: Mapping[str, Any]) -> Parts:
    rule, choice = _function(names, _RULE_NAMES), _function(names, _CHOICE_NAMES)
    classes = [value for value in names.values() if isinstance(value, type) and _is_own(value)]
    agents = [own for own in classes if hasattr(own, "learn")]
    if not (rule or choice or agents):
        raise _nothing_to_run(names)
    on_policy = names.get("on_policy", getattr(rule, "__name__", "") == "sarsa")
    return Parts(rule, choice, agents[-1] if agents else None, bool(on_policy))


def _is_own(value: object) -> bool:
    return getattr(value, "__module__", None) == MODULE_NAME


def _function(names: Mapping[str, Any], known: tuple[str, ...]) -> Callable[..., Any] | None:
    offered = [name for name in known if name in names]
    # A built-in that was merely imported, say for a class to call, is not an offer.
    offered = [name for name in offered if name == known[0] or _is_own(names[name])]
    if not offered:
        return None
    found: Callable[..., Any] = names[offered[0]]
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


def _nothing_to_run(names: Mapping[str, Any]) -> CodeError:
    reason = _(
        "The lab found nothing to run. Define a function named update or choose, "
        "or a class with choose and learn."
    )
    functions = [value for value in names.values() if first_line(value)]
    return CodeError(reason, first_line(functions[-1]) if functions else None)


def unknown_argument(name: str, known: list[str], initialiser: object) -> CodeError:
    fix = suggest(name, known)
    reason = _("The lab has no {name} to give to __init__. {fix}", name=name, fix=fix)
    return CodeError(reason, first_line(initialiser))
