"""The lab's world as tutorials expect it: a Gymnasium environment, or its older form."""

from types import ModuleType
from typing import Any

from ..text.wording import _
from ..world import Random
from .limits import Halt
from .source import Source
from .spelling import Count, Spelling
from .vocabulary import meaning_of


class Space(Count):
    """Gymnasium's `Discrete`. It also serves code that takes `action_space` for a number."""

    draw: Random

    @property
    def n(self) -> int:
        return int(self)

    def sample(self) -> int:
        return int(self.draw() * self)

    def seed(self, seed: object = None) -> None:
        """The run's seed decides."""


class Env:
    """Tells its sizes. Only code with a loop of its own gets one in which it can move."""

    def __init__(self, spelling: Spelling, source: Source, draw: Random) -> None:
        self._spelling = spelling
        self._results, self._gives_info = source.step_results, source.wants_info_from_reset
        self.observation_space, self.action_space = Space(spelling.states), Space(spelling.actions)
        self.observation_space.draw = self.action_space.draw = draw
        self.unwrapped = self.env = self
        self.sizes = {
            "states": Count(spelling.states),
            "actions": Count(spelling.actions),
            "observation_space": self.observation_space,
            "action_space": self.action_space,
            "height": spelling.height,
            "width": spelling.width,
            "side": max(spelling.height, spelling.width),
            "shape": (spelling.height, spelling.width),
        }

    def __getattr__(self, name: str) -> Any:
        sizes = vars(self).get("sizes", {})
        if meaning := meaning_of(name, sizes):
            return sizes[meaning]
        raise AttributeError(
            _(
                "env has no {name}. It has reset(), step(action), observation_space.n, "
                "action_space.n, action_space.sample(), height and width.",
                name=name,
            )
        )

    def reset(self, seed: object = None, options: object = None) -> Any:
        state = self._spelling.state(self._begin())
        return (state, {}) if self._gives_info else state

    def step(self, action: Any) -> tuple[Any, ...]:
        state, reward, ended, cut_off = self._move(action)
        seen = self._spelling.state(state)
        if self._results == 5:
            return seen, reward, ended, cut_off, {}
        return (seen, reward, ended or cut_off, {})[: self._results]

    def render(self, *_given: Any, **_named: Any) -> None:
        """The lab shows the world."""

    close = seed = render

    def _begin(self) -> int:
        return 0

    def _move(self, action: Any) -> tuple[int, float, bool, bool]:
        raise Halt(_("The lab makes the moves for this agent, so it cannot call env.step()."))


def gym_module(env: Env) -> ModuleType:
    """`gym.make`, whatever it is asked for, gives the lab's world."""
    module = ModuleType("gymnasium")
    vars(module).update(make=lambda *_given, **_named: env, Env=object)
    return module
