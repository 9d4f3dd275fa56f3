"""Code with a loop of its own runs first, in a world that records. The lab then plays that back."""

import sys
from array import array
from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any

from ..text.wording import _
from ..training import RunFinished, RunStopped
from ..world import Environment, Outcome, Random
from .env import Env
from .limits import IN_PAGE, MODULE_NAME, Halt, spending, tell_page, their_calls
from .mistakes import brief, explain_error
from .own_rates import rates_among
from .program import Enough
from .snapshots import Unchanging
from .source import Source
from .spelling import Spelling
from .tables import Holds, OwnTable, find_table, is_table

MOST_STEPS = 1_000_000
# How far code may go on past the step limit before its episode counts as endless.
_MOST_OVERRUN = 100_000
# The page waits a minute for one command.
_MOST_SECONDS = 50 if IN_PAGE else float("inf")


class Recording(Unchanging):
    def __init__(self) -> None:
        self.outcomes: list[Outcome] = []
        self.lengths: list[int] = []
        # For each episode, the α, γ and ε that the code held as it began.
        self.rates: list[dict[str, float]] = []
        # After each step, the values of the state that it left; after some steps, of every state.
        self.rows = array("d")
        self.tables: dict[int, array[float]] = {}
        self.holds: Holds = "nothing"
        self.ending: RunStopped = RunFinished("")


class RecordingEnv(Env, Unchanging):
    world: Environment
    limit: int

    def __init__(self, spelling: Spelling, source: Source, draw: Random) -> None:
        super().__init__(spelling, source, draw)
        self.recording, self.most_steps = Recording(), MOST_STEPS
        # Whether the code has defined an agent for the lab to call, in place of its own loop.
        self.has_agent: Callable[[], bool] = lambda: False
        self.is_loading = True
        self._draw = draw
        self._table: OwnTable | None = None
        self._state: int | None = None
        self._length = self._copied = 0
        self._began = self._beat = perf_counter()

    def _begin(self) -> int:
        if self.is_loading and not self.recording.outcomes and self.has_agent():
            raise Enough
        if not self.recording.outcomes and (table := self._look_for_table()):
            self._spelling.by_cell |= table.is_by_cell
        self._close_episode()
        self._state = self.world.reset(self._draw)
        return self._state

    def _move(self, word: Any) -> tuple[int, float, bool, bool]:
        recording = self.recording
        if not recording.outcomes and self.has_agent():
            if self.is_loading:
                raise Enough
            return super()._move(word)
        if self._state is None:
            raise Halt(_("No episode is under way. Call env.reset() before env.step()."))
        if (action := self._spelling.hear(word)) is None:
            last = self._spelling.actions - 1
            text = _("env.step() got {action}. Give it 0 to {last}.", action=brief(word), last=last)
            raise Halt(text)
        if not self._length:
            self._open_episode()
        self._note_values()
        self._keep_within_limits()
        outcome = self.world.step(self._state, action, self._draw)
        recording.outcomes.append(outcome)
        self._length += 1
        self._state = None if outcome.ended else outcome.next_state
        is_cut_off = self._length >= self.limit and not outcome.ended
        return outcome.next_state, outcome.reward, outcome.ended, is_cut_off

    def finish(self, returned: object, ending: RunStopped, is_done: bool) -> Recording:
        """Take the last look at its values. An episode that it did not finish stays open."""
        recording = self.recording
        tables = [
            OwnTable({"returned": value}, ("returned",), self._spelling)
            for value in (returned if isinstance(returned, tuple) else [returned])
            if is_table(value, self._spelling)
        ]
        self._table = self._table or min(tables, key=lambda each: each.holds != "q", default=None)
        try:
            self._note_values()
            self._copy_table()
        except (Exception, Halt) as error:  # Their table is read here without a guard.
            if isinstance(ending, RunFinished):
                ending = explain_error(error)
            del recording.outcomes[len(recording.rows) // self._spelling.actions :]
        if self._length:
            is_over = is_done or self._length == self.limit
            recording.lengths.append(self._length if is_over else sys.maxsize)
        recording.ending = ending
        return recording

    def _open_episode(self) -> None:
        self._table = self._look_for_table() or self._table
        self.recording.rates.append(rates_among(self._namespaces()))
        if not self.recording.outcomes:
            for names in self._namespaces():
                self._spelling.look_for_list(names)
            self._copy_table()

    def _close_episode(self) -> None:
        if not self._length:
            return
        self._note_values()
        self.recording.lengths.append(self._length)
        self._length = 0
        # Updates of other states show only in a whole copy, which must cost no more than steps.
        if len(self.recording.outcomes) - self._copied >= self._spelling.states / 2:
            self._copy_table()

    def _note_values(self) -> None:
        """Once the code comes back to the world, it has learned from the last step."""
        recording, actions = self.recording, self._spelling.actions
        if len(recording.rows) < len(recording.outcomes) * actions:
            state = recording.outcomes[-1].state
            recording.rows.extend(self._table.values(state) if self._table else [0.0] * actions)

    def _copy_table(self) -> None:
        if table := self._table:
            self._copied, self.recording.holds = len(self.recording.outcomes), table.holds
            rows = map(table.values, range(self._spelling.states))
            self.recording.tables[self._copied] = array("d", (v for row in rows for v in row))

    def _keep_within_limits(self) -> None:
        spending.passes = spending.printed = spending.ticks = 0
        if self._length > self.limit + _MOST_OVERRUN:
            raise Halt(_("This episode never ends. Leave its loop when it is truncated, too."))
        if (now := perf_counter()) > self._beat + 1:
            self._beat = now
            tell_page("alive")
        if len(self.recording.outcomes) >= self.most_steps or now > self._began + _MOST_SECONDS:
            raise Enough

    def _look_for_table(self) -> OwnTable | None:
        return find_table(self._spelling, *self._namespaces())

    def _namespaces(self) -> list[Mapping[str, Any]]:
        """Of the reader's calls under way, nearest first, and of their objects."""
        calls = their_calls()
        scopes = [dict(frame.f_locals) for frame in calls]
        owned = [
            vars(value)
            for scope in scopes
            for value in scope.values()
            if type(value).__module__ == MODULE_NAME and hasattr(value, "__dict__")
        ]
        return [*scopes, *owned, *(frame.f_globals for frame in calls[:1])]
