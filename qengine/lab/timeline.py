"""A run with a past. To go back, restore a checkpoint and replay what happened after it."""

import pickle
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypedDict

from ..experiments.events import MAX_EVENTS, MOVE, Event, Experiment, replay
from ..experiments.history import too_many_events
from ..experiments.links import portable, read_link, write_link
from ..planning.greedy import read_table
from ..planning.optimum import QTable
from ..settings import Settings, Value
from ..training import FOREVER, Run, RunStopped
from ..world import GridWorld
from .episode_log import EpisodeLog

MOST_MILESTONES = 48
MOST_LISTED_EPISODES = 100_000
_RECENT_CHECKPOINTS = 6


class Notches(TypedDict):
    """The timeline's slider. An unfinished last episode has a notch of its own."""

    at: int
    end: int
    unit: Literal["step", "episode", "sweep"]


class Future(TypedDict):
    """After going back: how far the run has been. The run's own link stops short of it."""

    link: str
    episodes: int
    mid_episode: bool


@dataclass(slots=True)
class Checkpoint:
    steps: int
    episode: int
    mid_episode: bool
    state: bytes | None


@dataclass(slots=True)
class Milestone:
    """The end of an episode whose number is a multiple of the stride."""

    checkpoint: Checkpoint
    pickled_q: bytes
    # The largest error and the greedy policy's true value, with the γ that they were found for.
    measures: tuple[float, float, float] | None = None

    @property
    def q(self) -> QTable:
        table: QTable = pickle.loads(self.pickled_q)
        return table


class Timeline:
    def __init__(
        self, settings: Settings, world: GridWorld, events: tuple[Event, ...] = ()
    ) -> None:
        self.settings, self.world, self.events = settings, world, list(events)
        self.run, self.log = Run(settings, world), EpisodeLog()
        # How far the run has been. It lies ahead of the present after going back.
        self.furthest_step = self.furthest_episode = 0
        self._ends_mid_episode = False
        self.forks = 0
        # The first episodes one by one, for export: return, length, max Q(S, ·).
        self.listed: list[tuple[float, int, float]] = []
        self.stride = 1
        self.milestones: dict[int, Milestone] = {}
        self._recent: deque[Checkpoint] = deque(maxlen=_RECENT_CHECKPOINTS)
        self._mark_milestone()

    @property
    def experiment(self) -> Experiment:
        """What has happened up to the present."""
        now = self.run.total_steps
        return Experiment(self.settings, tuple(self._past_events()), steps=now)

    @property
    def notches(self) -> Notches:
        run = self.run
        if not self.furthest_episode:
            return {"at": run.total_steps, "end": self.furthest_step, "unit": "step"}
        end = self.furthest_episode + self._ends_mid_episode
        at = end if run.total_steps == self.furthest_step else run.episode
        return {"at": at, "end": end, "unit": "episode"}

    @property
    def future(self) -> Future | None:
        if self.furthest_step <= self.run.total_steps:
            return None
        whole = Experiment(self.settings, tuple(self.events), steps=self.furthest_step)
        return {
            "link": write_link(whole),
            "episodes": self.furthest_episode,
            "mid_episode": self._ends_mid_episode,
        }

    def recall(self, future: Future) -> None:
        """Reach as far as before a reload, if this is still that run."""
        whole = read_link(future["link"]).experiment
        same_past = list(whole.events[: len(self.events)]) == self.events
        is_further = (whole.steps or 0) > self.furthest_step
        if same_past and is_further and whole.settings == portable(self.settings):
            self.events = list(whole.events)
            self.furthest_step, self.furthest_episode = whole.steps or 0, future["episodes"]
            self._ends_mid_episode = future["mid_episode"]

    def advance(self, steps: int, until_episode: int = FOREVER) -> None:
        """Take up to `steps` steps. It stops early at a milestone, which takes time to record."""
        milestone = (self.run.episode // self.stride + 1) * self.stride
        try:
            replay(self.run, self.events, steps, min(until_episode, milestone))
        finally:
            self._log_episodes()
        self._mark_milestone()

    def rewind(self, step: int = FOREVER, episode: int = FOREVER) -> None:
        """Jump to the latest known point that is not past `step`, nor past the end of `episode`."""

        def in_time(steps: int, finished: int, mid_episode: bool) -> bool:
            return steps <= step and finished + mid_episode <= episode

        known = [*(milestone.checkpoint for milestone in self.milestones.values()), *self._recent]
        best = max(
            (at for at in known if at.state and in_time(at.steps, at.episode, at.mid_episode)),
            key=lambda at: at.steps,
            default=None,
        )
        run = self.run
        may_stay = in_time(run.total_steps, run.episode, run.episode_steps > 0) and not run.failure
        if may_stay and (best is None or best.steps <= run.total_steps):
            return
        if best is None or best.state is None:
            self.run, self.log = Run(self.settings, self.world), EpisodeLog()
        else:
            self.run, self.log = pickle.loads(best.state)

    def remember_present(self) -> None:
        """Make going back to around now quick, however far apart the milestones are."""
        self._recent.append(self._checkpoint())

    def change(self, key: str, value: Value) -> None:
        """Change a live setting from here on, which replaces whatever future there was."""
        now = self.run.total_steps
        past = [event for event in self._past_events() if (event.step, event.key) != (now, key)]
        self._branch([*past, Event(now, key, value)], keep_present=False)
        self.run.change({key: value})
        self._mark_milestone()

    def drive(self, action: int) -> None:
        if self.run.failure:
            raise RunStopped(self.run.failure)
        self.run.check_drivable()
        move = Event(self.run.total_steps, MOVE, action)
        self._branch([*self._past_events(), move], keep_present=True)
        self.advance(1)

    def _past_events(self) -> list[Event]:
        now = self.run.total_steps
        return [
            event
            for event in self.events
            if event.step < now or (event.step == now and event.key != MOVE)
        ]

    def _branch(self, events: list[Event], keep_present: bool) -> None:
        if len(events) > MAX_EVENTS:
            raise too_many_events()
        self.events = events
        self.forks += self.furthest_step > self.run.total_steps
        self._end_here()
        del self.listed[self.run.episode :]
        first_void = self.run.total_steps + keep_present
        self.milestones = {
            episode: milestone
            for episode, milestone in self.milestones.items()
            if milestone.checkpoint.steps < first_void
        }
        self._recent = deque(
            (at for at in self._recent if at.steps < first_void), _RECENT_CHECKPOINTS
        )

    def _log_episodes(self) -> None:
        run = self.run
        if run.returns:
            new = run.take_episodes()
            if len(self.listed) < MOST_LISTED_EPISODES:
                already = len(self.listed) - self.log.count
                self.listed += list(zip(*new, strict=True))[already:]
                del self.listed[MOST_LISTED_EPISODES:]
            self.log.add(*new)
        if run.total_steps > self.furthest_step:
            self._end_here()

    def _end_here(self) -> None:
        self.furthest_step, self.furthest_episode = self.run.total_steps, self.run.episode
        self._ends_mid_episode = self.run.episode_steps > 0

    def _mark_milestone(self) -> None:
        run = self.run
        if run.episode_steps or run.episode % self.stride or run.episode in self.milestones:
            return
        q = pickle.dumps(read_table(self.world, run.agent.table))
        self.milestones[run.episode] = Milestone(self._checkpoint(), q)
        if len(self.milestones) > MOST_MILESTONES:
            self.stride *= 2
            self.milestones = {
                episode: milestone
                for episode, milestone in self.milestones.items()
                if episode % self.stride == 0
            }

    def _checkpoint(self) -> Checkpoint:
        run, state = self.run, None
        with suppress(pickle.PicklingError):  # Then going back replays from the start.
            state = pickle.dumps((run, self.log))
        return Checkpoint(run.total_steps, run.episode, run.episode_steps > 0, state)
