"""Dyna-Q: build a model of the world from experience, and practise on that as well."""

from ..rules import Rates
from ..settings import Settings
from ..spec import Spec
from ..text.lines import Line
from ..text.wording import _, translatable
from ..world import Random
from .algorithm import Algorithm
from .base import Agent, Backup, Experience, kept
from .report import Inside, Report, Step


class DynaQ(Agent):
    def __init__(self, states: int, actions: int, settings: Settings, random: Random) -> None:
        super().__init__(states, actions, settings, random)
        # For each move tried, how often each of its outcomes was seen.
        self.model: dict[tuple[int, int], dict[Experience, int]] = {}
        self.tried: list[tuple[int, int]] = []
        self.rehearsed: list[Experience] = []

    def learn(self, step: Experience, next_action: int, rates: Rates) -> Backup:
        """Learn from the real step, then from `planning` imagined ones."""
        backup = kept(super().learn(step, next_action, rates))
        self.remember(step)
        self.rehearsed = [self.imagine() for _update in range(self.settings.planning)]
        for imagined in self.rehearsed:
            Agent.learn(self, imagined, next_action, rates)
        self.extra_updates += len(self.rehearsed)
        return backup

    def remember(self, step: Experience) -> None:
        move = step[:2]
        if move not in self.model:
            self.model[move] = {}
            self.tried.append(move)
        self.model[move][step] = self.model[move].get(step, 0) + 1

    def imagine(self) -> Experience:
        """Any move tried so far, with an outcome drawn by how often it happened."""
        counts = self.model[self.tried[int(self.random() * len(self.tried))]]
        ticket = int(self.random() * sum(counts.values()))
        for step in counts:
            ticket -= counts[step]
            if ticket < 0:
                break
        return step

    def report(self, step: Step) -> Report:
        line = Line(translatable("Imagined updates after it: {count}."), count=len(self.rehearsed))
        marks = {imagined[:2]: 1.0 for imagined in self.rehearsed}
        return super().report(step).also(line, marks, _("imagined"))

    def insides(self, states: list[int], rates: Rates) -> list[Inside]:
        tried = {move: sum(counts.values()) for move, counts in self.model.items()}
        return [Inside(_("Model: times tried"), tried)]


PLANNING = Spec(
    5,
    translatable("Extra updates"),
    translatable("Imagined or replayed updates after each real step."),
    0,
    1000,
    live=True,
)
ALGORITHM = Algorithm(
    translatable("Dyna-Q"),
    DynaQ,
    translatable("Builds a model from its steps, and practises on that too."),
    own={"planning": PLANNING},
    cost=lambda settings: 1 + settings.planning,
)
