"""Grid worlds: one table of outcomes, which the training loop samples and planning reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from .maps import CLIFF, EXIT, FLOOR, GOAL, PIT, START, TERMINALS, WALL

if TYPE_CHECKING:
    from ..settings import Settings

Random = Callable[[], float]

UP, RIGHT, DOWN, LEFT = ACTIONS = (0, 1, 2, 3)
_OFFSETS = ((-1, 0), (0, 1), (1, 0), (0, -1))


@dataclass(slots=True)
class Outcome:
    """One way in which an action can turn out."""

    next_state: int
    reward: float
    ended: bool  # The next state is terminal, so it is worth 0.
    stops: bool  # The episode is over: it ended, or the environment cut it off.
    direction: int  # The way that the agent really went.
    entered: int  # The cell that it stepped onto; only a cliff differs from `next_state`.
    chance: float = 1.0


class Environment(Protocol):
    """All that the training loop needs of a world. States and actions count from 0."""

    states: int
    actions: int
    # Each action's only outcome, where nothing is left to chance. It saves calling `step`.
    certain: Sequence[Sequence[Outcome]] | None

    def reset(self) -> int: ...

    def step(self, state: int, action: int, random: Random) -> Outcome: ...


class GridWorld:
    """A map with its rewards. State `row * width + column` is the cell (row, column)."""

    actions = len(ACTIONS)

    def __init__(self, settings: "Settings") -> None:
        self.rows = settings.map.split("/")
        self.height, self.width = len(self.rows), len(self.rows[0])
        self.tiles = "".join(self.rows)
        self.states = len(self.tiles)
        self.start = self.tiles.index(START)
        self.wind = [int(part) for part in settings.wind.split(",") if part] or [0] * self.width
        self.slip, self.noise = settings.slip, settings.noise
        self.step_reward = settings.step_reward
        self.tile_rewards = {
            GOAL: settings.goal_reward,
            EXIT: settings.exit_reward,
            PIT: settings.pit_reward,
            CLIFF: settings.cliff_reward,
        }
        # outcomes[state][action], with mean rewards. Empty where the agent never acts.
        self.outcomes = [self._outcomes_from(state) for state in range(self.states)]
        self.acting = [state for state in range(self.states) if self.outcomes[state]]
        self.certain: Sequence[Sequence[Outcome]] | None = None
        if not self.slip and not self.noise:
            self.certain = [[only for (only,) in actions] for actions in self.outcomes]

    def cell(self, state: int) -> tuple[int, int]:
        return divmod(state, self.width)

    def reset(self) -> int:
        return self.start

    def step(self, state: int, action: int, random: Random) -> Outcome:
        """Draw what happens when the agent takes `action` in `state`."""
        possible = self.outcomes[state][action]
        outcome = possible[0]
        if self.slip:
            luck = random()
            for outcome in possible:
                luck -= outcome.chance
                if luck < 0:
                    break
        if self.noise and self.tiles[outcome.entered] not in self.tile_rewards:
            reward = outcome.reward + (self.noise if random() < 0.5 else -self.noise)
            cell = outcome.entered
            return Outcome(cell, reward, False, False, outcome.direction, cell)
        return outcome

    @cached_property
    def reachable(self) -> list[int]:
        """The states in which the agent can come to act, nearest to the start first."""
        found, seen = [self.start], {self.start}
        for state in found:
            for possible in self.outcomes[state]:
                for outcome in possible:
                    if not outcome.ended and outcome.next_state not in seen:
                        seen.add(outcome.next_state)
                        found.append(outcome.next_state)
        return found

    @cached_property
    def has_way_out(self) -> bool:
        return any(
            outcome.ended
            for state in self.reachable
            for possible in self.outcomes[state]
            for outcome in possible
        )

    def intended(self, state: int, action: int) -> Outcome:
        """What the action does when the agent does not slip."""
        return self._outcome(action, self._landing(state, action), 1.0)

    def _outcomes_from(self, state: int) -> list[list[Outcome]]:
        if self.tiles[state] not in (FLOOR, START):
            return []
        landings = [self._landing(state, direction) for direction in ACTIONS]
        turns = ((0, 1 - self.slip), (-1, self.slip / 2), (1, self.slip / 2))
        return [
            [
                self._outcome((action + turn) % 4, landings[(action + turn) % 4], chance)
                for turn, chance in turns
                if chance
            ]
            for action in ACTIONS
        ]

    def _outcome(self, direction: int, entered: int, chance: float) -> Outcome:
        tile = self.tiles[entered]
        ended = tile in TERMINALS
        next_state = self.start if tile == CLIFF else entered
        reward = self.tile_rewards.get(tile, self.step_reward)
        return Outcome(next_state, reward, ended, ended, direction, entered, chance)

    def _landing(self, state: int, direction: int) -> int:
        """Move and wind add up, as in Sutton and Barto. Only the last cell counts as entered."""
        row, column = divmod(state, self.width)
        down, right = _OFFSETS[direction]
        down -= self.wind[column]
        if right and self._is_open(row, column + right):
            column += right
        way = 1 if down > 0 else -1
        while down and self._is_open(row + way, column):
            row += way
            down -= way
        return row * self.width + column

    def _is_open(self, row: int, column: int) -> bool:
        inside = 0 <= row < self.height and 0 <= column < self.width
        return inside and self.rows[row][column] != WALL
