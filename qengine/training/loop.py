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
    agent: Agent, world: Environment, episode: Episode, rates: Rates, limit: int
) -> tuple[Outcome, Backup]:
    """Go on until the episode is over, or `limit` steps long."""
    # Local names are Python's quickest, so the loop works on copies.
    state, action = episode.state, episode.action
    reward, length = episode.reward, episode.length
    visits, on_policy = episode.visits, agent.on_policy
    certain = world.certain  # With no chance in it, look it up.
    try:
        while length < limit:
            # Choose, unless that was done a step ahead.
            if action < 0:
                action = agent.act(state, rates)

            # Act.
            if certain:
                outcome = certain[state][action]
            else:
                outcome = world.step(state, action, agent.random)

            # Learn. SARSA first picks the action to learn from.
            if on_policy and not outcome.ended:
                action = agent.act_ahead(outcome.next_state, rates)
            else:
                action = NO_ACTION
            backup = agent.learn(outcome.experience, action, rates)

            visits[state] = visits[state] + 1
            state, length = outcome.next_state, length + 1
            reward += outcome.reward
            if outcome.stops:
                break
    finally:
        episode.state, episode.action = state, action
        episode.reward, episode.length = reward, length
    return outcome, backup
