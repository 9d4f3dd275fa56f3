"""Monte Carlo: wait for the episode to end, then move each value toward what really followed."""

from ..rules import Rates, toward
from ..settings import Settings
from ..text.lines import Cell, Line
from ..text.wording import _, translatable
from ..world import Random
from .algorithm import Algorithm
from .base import Agent, Backup, Experience
from .report import Entry, Report, Step, return_report, way_of


class MonteCarlo(Agent):
    """Every visit counts, with a constant α."""

    def __init__(self, states: int, actions: int, settings: Settings, random: Random) -> None:
        super().__init__(states, actions, settings, random)
        self.waiting: list[Experience] = []
        # The steps that the last update went through, and the return from the first of them.
        self.credited: list[Experience] = []
        self.first_return = 0.0

    def learn(self, step: Experience, next_action: int, rates: Rates) -> Backup:
        self.waiting.append(step)
        self.credited = []
        if step[4]:
            return self.credit(0.0, rates)
        return 0.0, 0.0, [], next_action

    def cut_off(self, state: int, next_action: int, rates: Rates) -> Backup:
        """The rest of the episode never came, so the value of where it stopped stands in."""
        return self.credit(self.value(state), rates)

    def credit(self, total: float, rates: Rates) -> Backup:
        """Go backwards, so that each return is a reward plus γ times the one after it."""
        for state, action, reward, _next_state, _ended in reversed(self.waiting):
            total = reward + rates.gamma * total
            old, new = self.update(state, action, total, rates)
        self.credited, self.waiting, self.first_return = self.waiting, [], total
        return old, new, [], 0

    def update(self, state: int, action: int, target: float, rates: Rates) -> tuple[float, float]:
        old = self.table[state].values[action]
        self.table[state].set(action, new := toward(old, target, rates))
        return old, new

    def report(self, step: Step) -> Report:
        if not self.credited:
            text = translatable("No update until the episode is over. Steps waiting: {count}.")
            return Report([Line(text, count=len(self.waiting))], trail=way_of(self.waiting))
        entries: list[Entry] = [
            (s, a if self.holds == "q" else None) for s, a, *_r in self.credited
        ]
        report = return_report(entries[0], step.old, self.first_return, step.rates)
        if step.cut_off:
            text = translatable("{target} is the return from {cell}, guessing at what was cut off.")
        else:
            text = translatable("{target} is the return that followed, from {cell} to the end.")
        target = report.lines[0].values["target"]
        report.lines.append(Line(text, target=target, cell=Cell(entries[0][0])))
        report.trail = way_of(self.credited)
        text = translatable("Later steps, each updated toward its own return: {count}.")
        return report.also(
            Line(text, count=len(entries) - 1), dict.fromkeys(entries, 1.0), _("updated")
        )


ALGORITHM = Algorithm(
    translatable("Monte Carlo"),
    MonteCarlo,
    translatable("Learns from whole episodes, and never from its own guesses."),
    cost=lambda settings: 2,
    can_be_driven=False,
)
