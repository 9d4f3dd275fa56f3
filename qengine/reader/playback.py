"""A recording, as a learner and as its world at once, so that the one loop can step through it."""

from collections.abc import Sequence

from ..agents import Backup, Experience
from ..agents.base import NO_ACTION
from ..rules import Rates
from ..text.wording import _
from ..training import RunStopped
from ..world import Environment, Outcome, Random
from .adapters import OwnValues
from .context import Context
from .recording import Recording


class Playback(OwnValues):
    certain: Sequence[Sequence[Outcome]] | None = None

    def __init__(self, context: Context, recording: Recording) -> None:
        super().__init__(context)
        # The reader's code has had its turn, so nothing that it holds needs to be saved.
        context.program = None
        self.recording, self.holds = recording, recording.holds
        self.states, self.actions = context.spelling.states, context.spelling.actions
        self.at, self.episode, self.limit = 0, 0, recording.lengths[0]
        self.on_policy = True  # Nobody else can pick its moves.
        self.shown = [0.0] * (self.states * self.actions)
        self._show_table()
        if self.holds == "nothing":
            self.notice = _("No table of values was found. Name it Q, or return it.")
        elif 0 not in recording.tables:
            self.holds = "nothing"
            self.notice = _("Its table appears at the end. To watch it fill, name it Q.")

    def enter(self, world: Environment) -> Environment:
        return self

    def reset(self, random: Random) -> int:
        outcomes = self.recording.outcomes
        return outcomes[self.at if self.at < len(outcomes) else 0].state

    def step(self, state: int, action: int, random: Random) -> Outcome:
        return self.recording.outcomes[self.at]

    def act(self, state: int, rates: Rates) -> int:
        recording = self.recording
        if self.at == len(recording.outcomes):
            raise recording.ending.with_traceback(None)
        if self.settings is not self.context.settings and self.settings != self.context.settings:
            raise RunStopped(
                _("A loop of your own takes its settings as it starts. Press Reset to use these.")
            )
        own = recording.rates[self.episode]
        rates.alpha = own.get("alpha", rates.alpha)
        rates.epsilon = own.get("epsilon", rates.epsilon)
        self.why = None, rates.epsilon
        return recording.outcomes[self.at].action

    def act_ahead(self, state: int, rates: Rates) -> int:
        self.why_before = self.why
        return NO_ACTION

    def learn(self, step: Experience, next_action: int, rates: Rates) -> Backup:
        (state, action), count = step[:2], self.actions
        old = self.shown[state * count + action]
        row = self.recording.rows[self.at * count : (self.at + 1) * count]
        self.shown[state * count : (state + 1) * count] = row
        self.at += 1
        self._show_table()
        return old, row[action], self.terminal.values, NO_ACTION

    def end_episode(self) -> None:
        self.episode += 1
        self.limit = self.recording.lengths[self.episode % len(self.recording.lengths)]

    def values(self, state: int) -> list[float]:
        return self.shown[state * self.actions : (state + 1) * self.actions]

    def _show_table(self) -> None:
        if table := self.recording.tables.get(self.at):
            self.shown, self.holds, self.notice = list(table), self.recording.holds, ""
