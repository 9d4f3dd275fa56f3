"""The one training loop. It serves Step, Run, experiments, the command line and the build."""

from dataclasses import dataclass

from ..agents.base import NO_ACTION, Agent, Backup
from ..rules import Rates
from ..world import Environment, Outcome


@dataclass(slots=True)
class Episode:
    state: int
    # How often each state has been acted in. All episodes of a run share the list.
    visits: list[int]
    # An action that is already picked.
    action: int = NO_ACTION
    reward: float = 0.0
    length: int = 0


def play(
    agent: Agent, world: Environment, episode: Episode, rates: Rates, steps: int
) -> tuple[Outcome, Backup]:
    """Go on with an episode until it is over, or for this many steps."""
    state, action = episode.state, episode.action
    # Local names are Python's quickest. Where there is no chance, outcomes are looked up.
    on_policy, known, visits = agent.on_policy, world.certain, episode.visits
    for _ in range(steps):
        # Choose, unless that was done a step ahead.
        if action == NO_ACTION:
            action = agent.act(state, rates)

        # Act.
        outcome = known[state][action] if known else world.step(state, action, agent.random)

        # Learn. SARSA learns from its next action, so it picks that first.
        action = NO_ACTION
        if on_policy and not outcome.ended:
            action = agent.act_ahead(outcome.next_state, rates)
        backup = agent.learn(outcome.experience, action, rates)

        visits[state] += 1
        episode.reward += outcome.reward
        episode.length += 1
        episode.state = state = outcome.next_state
        if outcome.stops:
            break
    episode.action = action
    return outcome, backup
