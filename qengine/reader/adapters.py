"""Fits a reader's functions or class to the one training loop."""

from collections.abc import Callable, Mapping
from inspect import Parameter, signature
from math import isnan
from pickle import PicklingError
from typing import Any

from ..agents import Cell, Line, Move, Report, Step
from ..agents.base import Agent, Backup, Experience
from ..agents.report import result_report
from ..rules import Choice, Rates, Rule, epsilon_greedy, q_learning
from ..settings import Settings
from ..table import RUNAWAY, Diverged, Row
from ..text.wording import _, translatable
from ..world import Environment, GridWorld, Random
from .answers import as_action, as_value
from .limits import console
from .mistakes import CodeError, brief
from .parts import Parts, find_parts, unknown_argument
from .program import Program, first_line

Guard = Callable[[Callable[..., Any]], Callable[..., Any]]


def agent_from_code(world: Environment, settings: Settings, random: Random) -> "ReaderAgent":
    console.clear()
    draws = Draws(random)
    program = Program(settings.code, draws.draw)
    parts = find_parts(program.names)
    agent = _assemble(parts, world, settings, draws, program.random, program.guard)
    if isinstance(agent, ClassAgent):
        program.holds(agent.own)
    return agent


def agent_from_class(own: type, world: Environment, settings: Settings, random: Random) -> Agent:
    """For a class in the caller's own program, whose errors keep their tracebacks."""
    draws = Draws(random)
    return _assemble(Parts(agent_class=own), world, settings, draws, draws.draw, lambda call: call)


class Draws:
    """The run's random numbers.

    The loop draws u before every choice. A whole agent gets that u as its next draw, so one that
    draws in the built-in's order gets the built-in's bits.
    """

    def __init__(self, random: Random) -> None:
        self.random = random
        self.waiting: float | None = None

    def draw(self) -> float:
        waiting, self.waiting = self.waiting, None
        return self.random() if waiting is None else waiting


class ReaderAgent(Agent):
    """The built-in table, with the reader's rule or choice in place of the built-in ones."""

    parts = Parts()

    def __reduce__(self) -> Any:
        # Their code may keep state anywhere, so going back in time replays it from the start.
        raise PicklingError

    def explain_choice(self, step: Step) -> list[Line]:
        if self.choose is epsilon_greedy:
            return super().explain_choice(step)
        text = translatable("At {cell} your code chose {action}.")
        return [Line(text, cell=Cell(step.state), action=Move(step.action))]

    def report(self, step: Step) -> Report:
        return result_report(step)

    def describe(self) -> str:
        return self.parts.describe()


def _assemble(
    parts: Parts, world: Environment, settings: Settings, draws: Draws, random: Random, guard: Guard
) -> ReaderAgent:
    rule = _checked_rule(parts.rule, guard) if parts.rule else q_learning
    basics = {"states": world.states, "actions": world.actions, "settings": settings}
    agent: ReaderAgent
    choice = parts.choice or epsilon_greedy
    if parts.agent_class is None:
        agent = ReaderAgent(
            world.states, world.actions, settings, draws.random, rule, parts.on_policy
        )
    else:
        offered = {**basics, "random": random, "rule": rule, "on_policy": parts.on_policy}
        if isinstance(world, GridWorld):
            offered |= {"height": world.height, "width": world.width}
        own = _construct(parts.agent_class, offered, guard)
        if not isinstance(own, Agent):
            agent = WholeAgent(own, world.actions, settings, draws, guard)
            agent.parts = Parts(agent_class=parts.agent_class)
            return agent
        if parts.rule:
            own.rule = rule
        choice = parts.choice or own.choose
        agent = BuiltInSubclass(own, world.actions, settings, draws, guard)
        agent.on_policy = own.on_policy or parts.on_policy
    if choice is not epsilon_greedy:
        agent.choose = _checked_choice(choice, world.actions, random, guard)
    agent.parts = parts
    return agent


def _checked_rule(own: Callable[..., Any], guard: Guard) -> Rule:
    call = guard(own)

    def rule(old: float, reward: float, ahead: Row, next_action: int, rates: Rates) -> float:
        # A copy, so that sorting the values to find the best cannot scramble the table.
        new = call(old, reward, Row(ahead.values[:]), next_action, rates)
        return new if type(new) is float and not isnan(new) else as_value(new, own)

    return rule


def _checked_choice(own: Callable[..., Any], actions: int, draw: Random, guard: Guard) -> Choice:
    call = guard(own)

    def choose(here: Row, u: float, epsilon: float, random: Random) -> int:
        return as_action(call(Row(here.values[:]), u, epsilon, draw), actions, own)

    return choose


def _construct(own: type, offered: Mapping[str, object], guard: Guard) -> Any:
    """`__init__` asks for what it needs by name."""
    arguments = {}
    for name, parameter in signature(own).parameters.items():
        if name in offered:
            arguments[name] = offered[name]
        elif parameter.default is Parameter.empty and parameter.kind not in (
            Parameter.VAR_POSITIONAL,
            Parameter.VAR_KEYWORD,
        ):
            raise unknown_argument(name, list(offered), vars(own).get("__init__"))
    return guard(lambda: own(**arguments))()


class StateRow(Row):
    __slots__ = ("state",)
    state: int


class ClassAgent(ReaderAgent):
    """An instance of the reader's class. It keeps its own values, which the lab only reads."""

    def __init__(
        self, own: Any, actions: int, settings: Settings, draws: Draws, guard: Guard
    ) -> None:
        super().__init__(0, actions, settings, draws.random)
        self.own, self.actions, self.table = own, actions, self
        self._read = guard(lambda state: [float(value) for value in self.own_values(state)])
        self._end_episode = guard(getattr(own, "end_episode", lambda: None))
        self._learn = guard(own.learn)

    def own_values(self, state: int) -> Any:
        raise NotImplementedError

    def values(self, state: int) -> list[float]:
        """A state's values, or an error that says what is wrong with them."""
        try:
            values: list[float] = self._read(state)
        except CodeError as error:
            reason = _("The lab cannot read the values of state {state}.", state=state)
            line = error.line or first_line(self.own.learn)
            raise CodeError(f"{reason} {error.reason}", line) from None
        if len(values) != self.actions or any(map(isnan, values)):
            reason = _(
                "The values of state {state} are {values}. They must be {count} numbers.",
                state=state,
                values=brief(values),
                count=self.actions,
            )
            raise CodeError(reason, first_line(self.own.learn))
        if (largest := max(map(abs, values))) >= RUNAWAY:
            raise Diverged(largest)
        return values

    def __getitem__(self, state: int) -> StateRow:
        """For drawing, which must go on after a run has failed. Learning reads `values`."""
        try:
            row = StateRow(self.values(state))
        except (CodeError, Diverged):
            row = StateRow([0.0] * self.actions)
        row.state = state
        return row

    def end_episode(self) -> None:
        self._end_episode()


class BuiltInSubclass(ClassAgent):
    """A class on the engine's own Agent, such as an edited Dyna-Q."""

    def own_values(self, state: int) -> Any:
        return self.own.table[state].values

    def learn(self, step: Experience, next_action: int, rates: Rates) -> Backup:
        state, action = step[:2]
        old = self.values(state)[action]
        self.own.settings = self.settings
        backup = self._learn(step, next_action, rates)
        new = self.values(state)[action]
        # Double Q reports the table that learned, not the mean that it acts on.
        match backup:
            case (float(before), float(after), *_rest) if abs(before) + abs(after) < RUNAWAY:
                old, new = before, after
        return old, new, self.terminal.values, next_action


class WholeAgent(ClassAgent):
    """A plain class with `choose` and `learn`, and its values in `q` if it has any."""

    def __init__(
        self, own: Any, actions: int, settings: Settings, draws: Draws, guard: Guard
    ) -> None:
        for method in ("choose", "learn"):
            if not callable(getattr(own, method, None)):
                name = type(own).__name__
                reason = _("{name} needs a method named {method}.", name=name, method=method)
                raise CodeError(reason, first_line(getattr(own, "learn", None)))
        super().__init__(own, actions, settings, draws, guard)
        self._draws, self._choose = draws, guard(own.choose)
        self.choose = self._ask

    def describe(self) -> str:
        if hasattr(self.own, "q"):
            return super().describe()
        return super().describe() + " " + _("To see its values on the grid, keep them in self.q.")

    def own_values(self, state: int) -> Any:
        q = getattr(self.own, "q", {})
        if not isinstance(q, Mapping):
            return q[state]
        # `get`, so that looking at a defaultdict adds nothing to it.
        row = q.get(state)
        if row is None:
            return [q.get((state, action), 0.0) for action in range(self.actions)]
        if isinstance(row, Mapping):
            return [row.get(action, 0.0) for action in range(self.actions)]
        return row

    def _ask(self, here: Any, u: float, epsilon: float, random: Random) -> int:
        self._draws.waiting = u
        answer = self._choose(here.state, epsilon)
        self._draws.waiting = None
        return as_action(answer, self.actions, self.own.choose)

    def learn(self, step: Experience, next_action: int, rates: Rates) -> Backup:
        state, action = step[:2]
        old = self.values(state)[action]
        self._learn(*step, rates)
        return old, self.values(state)[action], self.terminal.values, next_action
