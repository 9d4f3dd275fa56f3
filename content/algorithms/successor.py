"""The successor representation: learn where moves lead apart from what cells pay.

A course's own algorithm is a file like this one, and goes by the file's name: algo=successor.
"""

from qengine.agents import (
    Agent,
    Algorithm,
    Backup,
    Cell,
    Experience,
    Inside,
    Line,
    Report,
    Spec,
    Step,
)
from qengine.rules import Rates, toward
from qengine.settings import Settings
from qengine.table import Row
from qengine.world import Random

# Smaller counts are dropped, so an update costs what lies ahead and not what the map holds.
FAINTEST = 1e-4


class Values:
    """Read like a Q-table: Q(s,a) = Σ visits to each cell × what that cell pays."""

    def __init__(self, states: int, actions: int) -> None:
        # For each move, the discounted count of each cell that is entered from then on.
        self.visits: list[list[dict[int, float]]] = [
            [{} for _ in range(actions)] for _ in range(states)
        ]
        self.pays = [0.0] * states

    def __getitem__(self, state: int) -> Row:
        values = []
        for ahead in self.visits[state]:
            total = 0.0
            for cell, count in ahead.items():
                total += count * self.pays[cell]
            values.append(total)
        return Row(values)


class Successor(Agent):
    table: Values

    def __init__(self, states: int, actions: int, settings: Settings, random: Random) -> None:
        super().__init__(0, actions, settings, random, on_policy=True)
        self.table = Values(states, actions)
        self.last_move = (0, 0)

    def learn(self, step: Experience, next_action: int, rates: Rates) -> Backup:
        state, action, reward, next_state, ended = step
        visits, pays = self.table.visits, self.table.pays
        old = self.table[state].values[action]

        # SARSA's update, for a count of each cell in place of a sum of rewards.
        ahead = {} if ended else visits[next_state][next_action]
        target = {cell: rates.gamma * count for cell, count in ahead.items()}
        target[next_state] = target.get(next_state, 0.0) + 1
        before = visits[state][action]
        after = {
            cell: toward(before.get(cell, 0.0), target.get(cell, 0.0), rates)
            for cell in before | target
        }
        visits[state][action] = {cell: count for cell, count in after.items() if count > FAINTEST}

        # One new reward changes the value of every move that is known to lead there.
        pays[next_state] += self.settings.reward_rate * (reward - pays[next_state])
        self.last_move = state, action
        return old, self.table[state].values[action], [], next_action

    def report(self, step: Step) -> Report:
        cell = step.outcome.next_state
        lines = [
            Line("Q = Σ visits × pay: {old} → {new}", old=step.old, new=step.new),
            Line(
                "{cell} is now taken to pay {reward}.",
                cell=Cell(cell),
                reward=self.table.pays[cell],
            ),
        ]
        return Report(lines, updated=[(step.state, step.action)])

    def insides(self, states: list[int], rates: Rates) -> list[Inside]:
        state, action = self.last_move
        ahead = self.table.visits[state][action]
        return [
            Inside("Visits to come after the last move", {(at, None): n for at, n in ahead.items()})
        ]


ALGORITHM = Algorithm(
    "Successor representation",
    Successor,
    "Learns where moves lead apart from what cells pay.",
    own={
        "reward_rate": Spec(
            1.0,
            "Reward step size",
            "How far what a cell is taken to pay moves toward what it just paid.",
            low=0,
            high=1,
            live=True,
        )
    },
    shared=("limit", "seed", "alpha", "alpha_decay", "epsilon", "epsilon_decay", "epsilon_min"),
    cost=lambda settings: 30,
    can_be_driven=False,
)
