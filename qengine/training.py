"""The one training loop. It serves Step, Run, experiments, the command line and the build."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random as Generator

from .agents import Agent, create_agent
from .rules import Rates
from .settings import Settings, live_key
from .table import Diverged
from .text.errors import LabError
from .text.wording import _
from .world import Environment, GridWorld, Outcome, Random

FOREVER = sys.maxsize
NO_ACTION = -1

AgentFactory = Callable[[Environment, Settings, Random], Agent]


class RunStopped(LabError):
    """The run cannot go on, for the reason given. It stays as it was after its last whole step."""


@dataclass(slots=True)
class Step:
    """The last step of a run, with every number that went into it."""

    state: int
    action: int
    u: float | None  # The draw held against ε; None if the action was forced.
    epsilon: float  # As it was at that draw.
    outcome: Outcome
    old: float
    new: float
    next_values: list[float]
    next_action: int
    rates: Rates
    cut_off: bool


class Run:
    """An agent learning in a world. The result never depends on how `advance` is called."""

    def __init__(
        self,
        settings: Settings,
        world: Environment | None = None,
        make_agent: AgentFactory = create_agent,
    ) -> None:
        self.settings = settings
        self.world = world or GridWorld(settings)
        # Of all its methods, only random() gives the same numbers in every version of Python.
        self.random = Generator(settings.seed).random
        self.agent = make_agent(self.world, settings, self.random)
        self.rates = Rates(settings.alpha, settings.gamma, settings.epsilon)
        self.state = self.start = self.world.reset()
        self.episode = self.total_steps = self.episode_steps = 0
        self.episode_return = 0.0
        self.visits = [0] * self.world.states
        # For each finished episode: its undiscounted return, its length, and then max Q(S, ·).
        self.returns: list[float] = []
        self.lengths: list[int] = []
        self.start_values: list[float] = []
        self.last_step: Step | None = None
        self.failure: str | None = None
        # An on-policy agent's next action, with the u and ε that chose it.
        self._planned = (NO_ACTION, 0.0, 0.0)

    def change(self, changes: Mapping[str, object]) -> None:
        """Apply settings that may change during a run. A new α or ε replaces the decayed one."""
        keys = [live_key(key) for key in changes]
        self.settings = self.agent.settings = settings = self.settings.changed(changes)
        self.rates = Rates(
            settings.alpha if "alpha" in keys else self.rates.alpha,
            settings.gamma,
            settings.epsilon if "epsilon" in keys else self.rates.epsilon,
        )

    def advance(self, steps: int = FOREVER, until_episode: int = FOREVER) -> None:
        """Take `steps` steps, or fewer if `until_episode` episodes are finished first."""
        if steps > 0 and self.episode < until_episode:
            self._train(steps, until_episode, forced=NO_ACTION)

    def drive(self, action: int) -> None:
        """Take one step with an action that someone else picked, and learn from it."""
        self.check_drivable()
        if action not in range(self.world.actions):
            raise LabError(_("Pick an action from 0 to {last}.", last=self.world.actions - 1))
        self._train(1, FOREVER, forced=action)

    def check_drivable(self) -> None:
        if self.agent.on_policy:
            raise cannot_drive()

    def _train(self, steps: int, until_episode: int, forced: int) -> None:
        if self.failure is None:
            try:
                self._loop(steps, until_episode, forced)
                return
            except Diverged:
                self.failure = _(
                    "The values diverged at step {step}: updates overshot until the numbers ran "
                    "off toward infinity. Try a lower α, λ or learning rate.",
                    step=f"{self.total_steps + 1:,}",
                )
            except RunStopped as error:
                self.failure = str(error)
        raise RunStopped(self.failure)

    def _loop(self, steps: int, until_episode: int, forced: int) -> None:
        # Locals are the fastest names that Python has, so the loop works on copies.
        state, earned, visits, random = self.state, self.episode_return, self.visits, self.random
        world, agent, settings, rates = self.world, self.agent, self.settings, self.rates
        table, terminal, on_policy = agent.table, agent.terminal, agent.on_policy
        choose, rule, certain, limit = agent.choose, agent.rule, world.certain, settings.limit
        learn, one_step = agent.learn, type(agent).learn is Agent.learn
        decays = settings.alpha_decay != 1 or settings.epsilon_decay != 1
        returns, lengths, start_values = self.returns, self.lengths, self.start_values
        length, episode, steps_left = self.episode_steps, self.episode, steps
        next_action, next_u, planned_epsilon = self._planned
        if forced != NO_ACTION:
            next_action = forced
        was_planned = next_action != NO_ACTION

        try:
            while steps_left and episode < until_episode:
                step_rates, epsilon, last = rates, rates.epsilon, length + steps_left
                # `length` is read after the loop.
                for length in range(length + 1, (last if last < limit else limit) + 1):  # noqa: B007, B020
                    # Choose.
                    here = table[state]
                    if next_action < 0:
                        u = random()
                        action = choose(here, u, epsilon, random)
                    else:
                        action, u, next_action = next_action, next_u, NO_ACTION

                    # Act.
                    if certain:
                        outcome = certain[state][action]
                    else:
                        outcome = world.step(state, action, random)
                    if on_policy and not outcome.ended:
                        next_u = random()
                        next_action = choose(table[outcome.next_state], next_u, epsilon, random)

                    # Update.
                    if one_step:
                        ahead = terminal if outcome.ended else table[outcome.next_state]
                        old = here.values[action]
                        new = rule(old, outcome.reward, ahead, next_action, rates)
                        if new != old:
                            here.set(action, new)
                    else:
                        step = (state, action, outcome.reward, outcome.next_state, outcome.ended)
                        old, new, next_values, valued = learn(step, next_action, rates)
                        table = agent.table

                    earned += outcome.reward
                    visits[state] += 1
                    left, state = state, outcome.next_state
                    if outcome.stops:
                        break

                steps_left, target_action = last - length, next_action
                if over := outcome.stops or length == limit:
                    returns.append(earned)
                    lengths.append(length)
                    start_values.append(table[self.start].best)
                    episode += 1
                    if decays:
                        rates = decayed(rates, settings)
                    state, length, earned, next_action = world.reset(), 0, 0.0, NO_ACTION
                    agent.end_episode()
        except (Diverged, RunStopped):
            if length:  # The step that failed does not count.
                length -= 1
                steps_left = last - length
            raise
        finally:
            self.state, self.episode_steps, self.episode_return = state, length, earned
            self.episode, self.rates, self.last_step = episode, rates, None
            self.total_steps += steps - steps_left

        self._planned = (next_action, next_u, epsilon)
        # The last step's locals are all that its record needs.
        if one_step:
            next_values, valued = ahead.values[:], target_action
            if ahead is here:
                next_values[action] = old
        chosen_earlier = was_planned and steps - steps_left == 1
        self.last_step = Step(
            state=left,
            action=action,
            u=u if forced == NO_ACTION else None,
            epsilon=planned_epsilon if chosen_earlier else epsilon,
            outcome=outcome,
            old=old,
            new=new,
            next_values=next_values,
            next_action=valued,
            rates=step_rates,
            cut_off=over and not outcome.ended,
        )


def decayed(rates: Rates, settings: Settings) -> Rates:
    """The rates for the next episode. The floor stops a fall but never raises ε."""
    floor = min(rates.epsilon, settings.epsilon_min)
    epsilon = max(floor, rates.epsilon * settings.epsilon_decay)
    return Rates(rates.alpha * settings.alpha_decay, rates.gamma, epsilon)


def cannot_drive() -> LabError:
    return LabError(
        _(
            "This algorithm must take the next action that its target used, so you cannot "
            "drive it. Pick an off-policy one, such as Q-learning."
        )
    )
