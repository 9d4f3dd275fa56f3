"""The learners, by the names that `algo` takes."""

from ..rules import expected_sarsa, q_learning, sarsa
from ..settings import Settings
from ..text.errors import LabError
from ..text.wording import _
from ..world import Environment, GridWorld, Random
from .base import Agent
from .double import DoubleQ
from .dqn import DQN
from .dyna import DynaQ
from .replay import Replay
from .traces import Traces

__all__ = ["Agent", "create_agent"]


def create_agent(world: Environment, settings: Settings, random: Random) -> Agent:
    basics = (world.states, world.actions, settings, random)
    match settings.algo:
        case "q-learning":
            return Agent(*basics, q_learning)
        case "sarsa":
            return Agent(*basics, sarsa, on_policy=True)
        case "expected-sarsa":
            return Agent(*basics, expected_sarsa)
        case "double-q":
            return DoubleQ(*basics)
        case "q-lambda":
            return Traces(*basics, q_learning)
        case "sarsa-lambda":
            return Traces(*basics, sarsa, on_policy=True)
        case "dyna-q":
            return DynaQ(*basics)
        case "replay":
            return Replay(*basics)
        case "dqn":
            if not isinstance(world, GridWorld):
                raise LabError(_("DQN reads a cell's row and column, so it needs a grid world."))
            return DQN(world.height, world.width, settings, random)
        case _:
            from ..reader import create_reader_agent  # Most readers never load this.

            return create_reader_agent(world, settings, random)
