"""Eligibility traces: the moves that led here share in each update."""

from functools import partial

from ..rules import Rates, Rule, q_learning, sarsa
from ..settings import Settings
from ..spec import Spec
from ..text.lines import Line
from ..text.wording import _, translatable
from ..world import Random
from .algorithm import Algorithm
from .base import Agent, Backup, Experience, kept
from .report import Inside, Report, Step

# Fainter traces are dropped, so an update costs what the trace holds, not what the map holds.
FAINTEST = 1e-4


class Traces(Agent):
    """Watkins's Q(λ), or SARSA(λ) when on-policy. A revisit resets a trace to 1."""

    def __init__(
        self,
        states: int,
        actions: int,
        settings: Settings,
        random: Random,
        rule: Rule,
        on_policy: bool = False,
    ) -> None:
        super().__init__(states, actions, settings, random, rule, on_policy)
        # The moves in the trace, oldest first, and the share of a change that each one gets.
        self.moves: list[tuple[int, int]] = []
        self.shares: list[float] = []
        self.was_cut = self.starts_afresh = False

    def learn(self, step: Experience, next_action: int, rates: Rates) -> Backup:
        """Update this move, then pass a fading share of the change to the earlier ones."""
        state, action = move = step[:2]
        # What follows a detour says nothing about the greedy play that came before it.
        self.was_cut = not self.on_policy and action not in self.table[state].greedy
        if self.was_cut or self.starts_afresh:
            self.moves, self.shares, self.starts_afresh = [], [], False
        old, new, _values, _action = backup = kept(super().learn(step, next_action, rates))
        fade = rates.gamma * self.settings.lambda_
        moves, shares = self.moves, [share * fade for share in self.shares]
        while shares and shares[0] < FAINTEST:
            del moves[0], shares[0]
        if move in moves:
            at = moves.index(move)
            del moves[at], shares[at]
        if change := new - old:
            for (past_state, past_action), share in zip(moves, shares, strict=True):
                row = self.table[past_state]
                row.set(past_action, row.values[past_action] + share * change)
        self.extra_updates += len(moves)
        moves.append(move)
        shares.append(1.0)
        self.shares = shares
        return backup

    def end_episode(self) -> None:
        self.starts_afresh = True  # Until the next step, the lab still shows this trace.

    @property
    def trace(self) -> dict[tuple[int, int], float]:
        return dict(zip(self.moves, self.shares, strict=True))

    def report(self, step: Step) -> Report:
        if self.was_cut:
            line = Line(translatable("The move was not greedy, so the trace was cut."))
        else:
            text = translatable("Earlier moves that share the change: {count}.")
            line = Line(text, count=len(self.moves) - 1)
        return super().report(step).also(line, self.trace, _("in the trace"))

    def insides(self, states: list[int], rates: Rates) -> list[Inside]:
        return [Inside(_("The trace"), self.trace)]


LAMBDA = Spec(
    0.8,
    translatable("λ trace"),
    translatable("The share of an update that passes to the move before, on top of γ."),
    live=True,
)
Q_LAMBDA = Algorithm(
    translatable("Q(λ)"),
    partial(Traces, rule=q_learning),
    translatable("Q-learning that passes each change back along its greedy moves."),
    own={"lambda": LAMBDA},
    cost=lambda settings: 10,
)
SARSA_LAMBDA = Algorithm(
    translatable("SARSA(λ)"),
    partial(Traces, rule=sarsa, on_policy=True),
    translatable("SARSA that passes each change back along the episode."),
    own={"lambda": LAMBDA},
    cost=Q_LAMBDA.cost,
    can_be_driven=False,
)
