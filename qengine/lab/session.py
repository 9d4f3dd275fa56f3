"""Which run the lab has open, and which came before it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from time import perf_counter

from ..experiments.events import Event, Experiment
from ..experiments.links import Link, read_link
from ..experiments.saved import read_saved
from ..settings import SPECS, Settings
from ..text.errors import LabError
from ..text.wording import _
from ..world import GridWorld
from ..world.presets import Worlds, make_settings
from .series import Series, series_of
from .timeline import Future, Milestone, Timeline
from .transport import SLICE_SECONDS, Transport
from .truth import Truth
from .viewing import Viewing

_WORLD_KEYS = ("world", *(key for key, spec in SPECS.items() if spec.of_world))


class NeedsSandbox(LabError):
    """The run has a reader's code, which the page runs in a worker of its own once they agree."""

    def __init__(self, link: Link) -> None:
        super().__init__(_("This experiment has code of its own, which is not run unasked."))
        self.link = link


@dataclass(frozen=True)
class Bookmark:
    """All that it takes to come back to a run. `settings` are as they stood at that moment."""

    experiment: Experiment
    settings: Settings
    future: Future | None
    previous: Series | None


class Session:
    def __init__(self, worlds: Worlds | None = None) -> None:
        self.worlds = worlds or {}
        self.runs_code = False
        self.run_number = 0
        self.previous: Series | None = None
        self.undos: list[Bookmark] = []
        self.redos: list[Bookmark] = []
        self.viewing = Viewing()
        settings = make_settings({}, self.worlds)
        self.transport = Transport(Timeline(settings, GridWorld(settings)))
        self._truth = Truth(self.timeline.world, settings.gamma)

    @property
    def timeline(self) -> Timeline:
        return self.transport.timeline

    @property
    def settings(self) -> Settings:
        """The settings as they stand now, with every change so far."""
        return self.timeline.run.settings

    @property
    def truth(self) -> Truth:
        world, gamma = self.timeline.world, self.settings.gamma
        if self._truth.world is not world or self._truth.gamma != gamma:
            self._truth = Truth(world, gamma)
        return self._truth

    def open(
        self,
        link: str = "",
        changes: Mapping[str, object] | None = None,
        future: Future | None = None,
        previous: Series | None = None,
        keep_previous: bool = False,
        runs_code: bool = False,
    ) -> None:
        """A link leaves out the timeline ahead and the earlier run's lines; history keeps them."""
        self.runs_code = runs_code
        self._load(read_link(link, worlds=self.worlds, overrides=changes), keep_previous)
        self._recall(future, previous or self.previous)

    def take_over(self, link: str, previous: Series | None = None) -> None:
        """Open the short run that the page has been playing, and show nothing on the way there."""
        self.open(link, previous=previous)
        self.settle()

    def open_file(self, text: str) -> None:
        self._load(read_saved(text), keep_previous=False)

    def reset(self) -> None:
        self.restart(self.settings)

    def restart(self, settings: Settings, events: tuple[Event, ...] = ()) -> None:
        """Begin a new run. The one that it replaces stays on the charts."""
        old = self.timeline
        self._begin(settings, events)
        self.run_number += 1
        if settings.world != old.settings.world:
            self.previous = None  # Another world's rewards are on another scale.
        elif old.log.count:
            self.previous = series_of(old)

    def adjust(self, settings: Settings) -> None:
        """Give other settings to a run that has yet to take a step."""
        job = self.transport.job
        self._begin(settings)
        self.transport.job = job

    def bookmark(self) -> Bookmark:
        return Bookmark(
            self.transport.experiment, self.settings, self.timeline.future, self.previous
        )

    def return_to(self, bookmark: Bookmark) -> None:
        self._reach(bookmark.experiment)
        self._recall(bookmark.future, bookmark.previous)

    def forget_edits(self) -> None:
        self.undos, self.redos = [], []

    @property
    def busy(self) -> bool:
        return self.transport.job is not None or self.truth.has_work(self.milestones_to_measure())

    def milestones_to_measure(self) -> list[Milestone]:
        now = self.timeline.run.episode
        milestones = self.timeline.milestones.items() if self.viewing.measuring else ()
        return [milestone for episode, milestone in milestones if episode <= now]

    def work(self, seconds: float = SLICE_SECONDS) -> None:
        """Spend about this long on the job and on planning, which gets a fifth when both wait."""
        start = perf_counter()
        planning_ends = start + (seconds / 5 if self.transport.job else seconds)
        truth, milestones = self.truth, self.milestones_to_measure()
        while perf_counter() < planning_ends and truth.has_work(milestones):
            truth.work()
        self.transport.work(start + seconds)

    def settle(self) -> None:
        """Finish all work. Only for jobs that have an end."""
        while self.busy:
            self.work()

    def _load(self, link: Link, keep_previous: bool) -> None:
        if link.demo is not None:
            raise LabError(_("This page has no demo named {name}.", name=link.demo[:40]))
        if link.experiment.settings.algo == "custom" and not self.runs_code:
            raise NeedsSandbox(link)
        self._reach(replace(link.experiment, settings=self._named(link.experiment.settings)))
        if not keep_previous:
            self.previous = None
        self.viewing.show_only(link.display)
        self.forget_edits()

    def _reach(self, experiment: Experiment) -> None:
        self.restart(experiment.settings, experiment.events)
        if experiment.steps is not None:
            self.transport.seek(step=experiment.steps)
        elif experiment.episodes is not None:
            self.transport.seek(episode=experiment.episodes)

    def _recall(self, future: Future | None, previous: Series | None) -> None:
        self.previous = previous
        if future:
            self.timeline.recall(future)

    def _begin(self, settings: Settings, events: tuple[Event, ...] = ()) -> None:
        if settings.algo == "custom" and not self.runs_code:
            raise NeedsSandbox(Link(Experiment(settings), self.viewing.display))
        old = self.timeline
        world = old.world if world_of(settings) == world_of(old.settings) else GridWorld(settings)
        self.transport.load(Timeline(settings, world, events))

    def _named(self, settings: Settings) -> Settings:
        """Links spell out an author's world. Where this page has it, it gets its name back."""
        for name in self.worlds if settings.world == Settings.world else ():
            named = settings.changed({"world": name})
            if world_of(make_settings({"world": name}, self.worlds)) == world_of(named):
                return named
        return settings


def world_of(settings: Settings) -> dict[str, object]:
    return {key: getattr(settings, key) for key in _WORLD_KEYS}
