"""Fits a reader's functions or class to the one training loop."""

from collections.abc import Callable, Mapping
from functools import cached_property
from math import isnan
from typing import Any

from ..agents import Agent, Backup, Experience, Report, Step
from ..agents.base import NO_ACTION
from ..agents.report import result_report
from ..rules import Choice, Rates, Rule, epsilon_greedy
from ..table import Diverged, Row
from ..text.lines import Cell, Line, Move
from ..text.wording import _, translatable
from ..world import Random
from .answers import NoAction, as_action, as_value
from .context import Context
from .mistakes import CodeError
from .own_rates import OwnRates
from .parts import LEARN_ORDER, Function, Method
from .program import first_line
from .tables import OwnTable, find_table
from .vocabulary import names_for

_EPISODES_TO_LOOK = 10


class ReaderAgent(Agent):
    """The built-in table, with the reader's rule or choice in place of the built-in ones."""

    def __init__(self, context: Context, states: int) -> None:
        super().__init__(states, context.spelling.actions, context.settings, context.draws.random)
        self.context = context
        self.own_rates = OwnRates()
        # Which of their definitions are in use, in a sentence.
        self.using = ""

    def __reduce__(self) -> tuple[Any, ...]:
        # The table is a view of the reader's namespaces, so it is found again and not copied.
        state: Any = object.__getstate__(self)
        in_dict, in_slots = state
        attributes = {name: x for name, x in (in_dict | in_slots).items() if name != "_table"}
        return self.context.keeper.reduce(self, attributes, self.random)

    def explain_choice(self, step: Step) -> list[Line]:
        text = translatable("At {cell} your code chose {action}.")
        return [Line(text, cell=Cell(step.state), action=Move(step.action))]

    def report(self, step: Step) -> Report:
        if self.holds == "nothing":
            return Report([])
        if self.holds == "q":
            return result_report(step)
        return state_result_report(step)


def state_result_report(step: Step) -> Report:
    text = translatable("Your code took V(s) from {old} to {new}.")
    return Report([Line(text, old=step.old, new=step.new)], [(step.state, None)])


class RuleAgent(ReaderAgent):
    def act(self, state: int, rates: Rates) -> int:
        if self.own_rates.places:
            self.own_rates.exchange(rates)
        return Agent.act(self, state, rates)  # Quicker than super(), on every step.

    def explain_choice(self, step: Step) -> list[Line]:
        explain = Agent if self.choose is epsilon_greedy else ReaderAgent
        return explain.explain_choice(self, step)


def ranked_anew(row: Row) -> Row:
    """A copy of a row of their own table, which they may have written to without `set`."""
    return Row(row.values[:])


def checked_rule(own: Function, context: Context, copy: Callable[[Row], Row]) -> Rule:
    call, unchosen = context.guard(own), NO_ACTION if context.is_first_version else NoAction()

    def rule(old: float, reward: float, ahead: Row, next_action: int, rates: Rates) -> float:
        # After a terminal step SARSA has no next action either, and any of the zeros will do.
        given = next_action if next_action >= 0 or context.on_policy else unchosen
        # A copy, so that sorting the values to find the best cannot scramble the table.
        new = call(old, reward, copy(ahead), given, rates)
        return new if type(new) is float and not isnan(new) else as_value(new, own)

    return rule


def checked_choice(own: Function, context: Context, copy: Callable[[Row], Row]) -> Choice:
    call, actions = context.guard(own), context.spelling.actions

    def choose(here: Row, u: float, epsilon: float, random: Random) -> int:
        return as_action(call(copy(here), u, epsilon, context.random), actions, own)

    return choose


class OwnValues(ReaderAgent):
    """The reader's code keeps its own values, which the lab only reads."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, 0)
        self.table = _Drawn(self.values, context.spelling.actions)

    def values(self, state: int) -> list[float]:
        """A state's values, or an error that says what is wrong with them."""
        raise NotImplementedError


class _Drawn:
    """For drawing, which must go on after a run has failed."""

    def __init__(self, values: Callable[[int], list[float]], actions: int) -> None:
        self.values, self.actions = values, actions

    def __getitem__(self, state: int) -> Row:
        try:
            return Row(self.values(state))
        except (CodeError, Diverged):
            return Row([0.0] * self.actions)


class WholeAgent(OwnValues):
    """Any object, or module, with a way to choose and a way to learn."""

    def __init__(self, context: Context, own: Any, choose: Method, learn: Method) -> None:
        super().__init__(context)
        self.own, self.steps = own, 0
        self._choose, self._learn = self._caller(choose), self._caller(learn)
        self._names = choose.function.__name__, learn.function.__name__
        self.on_policy = learn.binding.takes("next_action")
        # For an agent that learns from whole episodes.
        by_episode = learn.binding.in_order[:1] == ("episode",) and not learn.binding.takes("state")
        self._episode: list[Any] | None = [] if by_episode else None
        self._hooks = {when: self._hooks_for(when) for when in ("start_episode", "end_episode")}
        self._given: dict[str, Any] = {**context.offered, "info": {}, "episode": 0}
        self._read = context.guard(OwnTable.values, first_line(learn.function))
        self._look_for_table()
        for names in context.namespaces(own):
            context.spelling.look_for_list(names)
        if self._table and self._table.is_by_cell and learn.binding.in_order != LEARN_ORDER:
            context.spelling.by_cell = True

    def _caller(self, method: Method) -> Callable[[Mapping[str, Any]], Any]:
        function = getattr(self.own, method.function.__name__, method.function)
        return self.context.guard(method.binding.caller(function), first_line(function))

    def _hooks_for(self, when: str) -> list[Callable[[], Any]]:
        return self.context.hooks(self.own, names_for(when, dir(self.own)))

    @cached_property
    def _table(self) -> OwnTable | None:
        owners = self.context.namespaces(self.own)
        if self.context.is_first_version and self._names == ("choose", "learn"):
            # Such a link never had another table read, so none may stop its run now.
            owners = owners[:1] * hasattr(self.own, "q")
        return self.context.guard(find_table)(self.context.spelling, *owners)

    def _look_for_table(self) -> None:
        vars(self).pop("_table", None)
        self.holds = self._table.holds if self._table else "nothing"
        self.notice = "" if self._table else _("No table of values was found. Keep it in self.Q.")

    def values(self, state: int) -> list[float]:
        return self._read(self._table, state) if self._table else self.terminal.values

    def act(self, state: int, rates: Rates) -> int:
        spelling, draws, given = self.context.spelling, self.context.draws, self._given
        self.own_rates.exchange(rates)
        draws.waiting, self.why = self.random(), (None, rates.epsilon)
        given["state"], given["epsilon"] = spelling.state(state), rates.epsilon
        answer = self._choose(given)
        draws.waiting = None
        action = spelling.hear(answer)
        if action is None:
            return as_action(answer, spelling.actions, getattr(self.own, self._names[0]))
        return action

    def learn(self, step: Experience, next_action: int, rates: Rates) -> Backup:
        state, action, reward, next_state, ended = step
        spelling, given = self.context.spelling, self._given
        old = self.values(state)[action]
        self.own_rates.exchange(rates)
        self.steps += 1
        is_cut_off = not ended and self.steps == self.limit
        here = given["state"] = spelling.state(state)
        move = given["action"] = spelling.words[action]
        there = given["next_state"] = spelling.state(next_state)
        given["next_action"] = spelling.words[0 if next_action == NO_ACTION else next_action]
        given["reward"], given["done"], given["truncated"] = reward, ended, is_cut_off
        given["alpha"], given["gamma"], given["epsilon"] = rates.alpha, rates.gamma, rates.epsilon
        given["rates"] = rates
        if self._episode is None:
            given["transition"] = here, move, reward, there, ended
            self._learn(given)
        else:
            self._episode.append((here, move, reward))
            if ended or is_cut_off:
                episode, self._episode = self._episode, []
                self._learn({**given, "episode": episode})
        if (self.steps == 1 or ended or is_cut_off) and given["episode"] < _EPISODES_TO_LOOK:
            self._look_for_table()  # An empty one does not show what it will hold.
        return old, self.values(state)[action], self.terminal.values, next_action

    def end_episode(self) -> None:
        self.steps = 0
        self._given["episode"] += 1
        self.call_hooks("end_episode")
        self.call_hooks("start_episode")

    def call_hooks(self, when: str) -> None:
        for hook in self._hooks[when]:
            hook()
