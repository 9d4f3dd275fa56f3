"""The lab's state, and what each of its controls does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from time import perf_counter

from ..experiments.events import Event, Experiment
from ..experiments.links import MAX_EPISODES, Link, link_from, portable, read_link
from ..experiments.saved import read_saved
from ..settings import SPECS, Settings, parse_in_range
from ..text.errors import LabError
from ..text.wording import _
from ..training import FOREVER
from ..world import GridWorld
from ..world.maps import parse_map
from ..world.presets import Worlds, make_settings
from .editing import painted, resized, wind_for
from .episode_log import EpisodeLog
from .jobs import SLICE_SECONDS, Job, Pacer, changed_a_value
from .timeline import Milestone, Timeline
from .truth import Truth

_MOST_UNDOS = 200
_MOST_SKIPPED_STEPS = 20_000
_WORLD_KEYS = ("world", *(key for key, spec in SPECS.items() if spec.of_world))


class NeedsSandbox(LabError):
    """The run has a reader's code, which the page runs in a worker of its own once they agree."""

    def __init__(self, link: Link) -> None:
        super().__init__(_("This experiment has code of its own, which is not run unasked."))
        self.link = link


class Session:
    def __init__(self, worlds: Worlds | None = None) -> None:
        self.worlds = worlds or {}
        self.runs_code = False
        self.run_number = 0
        self.display: dict[str, str] = {}
        self.previous: tuple[Settings, EpisodeLog] | None = None
        self.job: Job | None = None
        self.notice = ""
        self.inspected: int | None = None
        self.measuring, self.sweeping, self.looking_inside = False, False, True
        self.undos: list[Settings] = []
        self.redos: list[Settings] = []
        settings = make_settings({}, self.worlds)
        self.timeline = Timeline(settings, GridWorld(settings))
        self._truth = Truth(self.timeline.world, settings.gamma)
        self._pacer = Pacer(self.timeline)

    @property
    def settings(self) -> Settings:
        """The settings as they stand now, with every change so far."""
        return self.timeline.run.settings

    @property
    def experiment(self) -> Experiment:
        """The run on screen or, while the lab is on its way to one, that run."""
        if self.job is None or self.job.kind != "seek":
            return self.timeline.experiment
        events = tuple(event for event in self.timeline.events if event.step <= self.job.step)
        episodes, steps = (None if n == FOREVER else n for n in (self.job.episode, self.job.step))
        return Experiment(self.timeline.settings, events, episodes, steps)

    @property
    def truth(self) -> Truth:
        world, gamma = self.timeline.world, self.settings.gamma
        if self._truth.world is not world or self._truth.gamma != gamma:
            self._truth = Truth(world, gamma)
        return self._truth

    # Starting a run.

    def open(self, link: str = "", keep_previous: bool = False, runs_code: bool = False) -> None:
        self.runs_code = runs_code
        self._load(read_link(link, worlds=self.worlds), keep_previous)

    def take_over(self, link: str) -> None:
        """Open the short run that the page has been playing, and show nothing on the way there."""
        self.open(link)
        self.settle()

    def open_file(self, text: str) -> None:
        self._load(read_saved(text), keep_previous=False)

    def recall_future(self, link: str, episodes: int) -> None:
        """Let the timeline reach as far as it did before a reload, if this is still that run."""
        whole, timeline = read_link(link).experiment, self.timeline
        same_past = list(whole.events[: len(timeline.events)]) == timeline.events
        if same_past and whole.settings == portable(timeline.settings):
            timeline.events = list(whole.events)
            timeline.furthest_step = max(timeline.furthest_step, whole.steps or 0)
            timeline.furthest_episode = max(timeline.furthest_episode, episodes)

    def reset(self) -> None:
        self._restart(self.settings)

    def set(self, changes: Mapping[str, object]) -> None:
        """Live settings change the run as it goes. Any other starts a new run."""
        before = self.settings
        if "world" in changes:
            kept = {key: getattr(before, key) for key in ("algo", "seed", "code")}
            self._edit(_without_idle_code(make_settings({**kept, **changes}, self.worlds)))
            return
        after = _without_idle_code(before.changed(changes))
        values = after.as_dict()
        keys = [key for key, value in before.as_dict().items() if value != values[key]]
        if any(SPECS[key].of_world for key in keys):
            self._edit(after)
        elif not all(SPECS[key].live for key in keys):
            self._restart(after)
        elif self.timeline.run.total_steps:
            # A decayed α or ε is put back even by the value that it started from.
            for key in [key for key in changes if key in SPECS and SPECS[key].live]:
                self.timeline.change(key, values[key])
            self._pacer.slow_down()
        elif keys:
            job, number = self.job, self.run_number
            self._restart(after)
            self.job, self.run_number = job, number

    # Moving through time.

    def step(self, count: int = 1, until_episode: int | None = None) -> None:
        """Take up to `count` steps: fewer if they would not fit in a slice."""
        last_episode = FOREVER if until_episode is None else until_episode
        self.job = Job("max", self.timeline.run.total_steps + count, last_episode)
        self._train(perf_counter() + SLICE_SECONDS)
        self.job = None

    def run(self, until_episode: int | None = None) -> None:
        self.job = Job("max", episode=FOREVER if until_episode is None else until_episode)

    def episodes(self, count: int) -> None:
        pending = self.job and self.job.kind == "episodes" and self.job.episode
        self.job = Job("episodes", episode=(pending or self.timeline.run.episode) + count)

    def skip(self) -> None:
        """Go on to the next update that changes its value."""
        self.job = Job("skip", self.timeline.run.total_steps + _MOST_SKIPPED_STEPS)

    def pause(self) -> None:
        self.job = None

    def end_run(self) -> None:
        """Pause, unless the run has already given way to another job."""
        if self.job and self.job.kind == "max":
            self.job = None

    def back(self) -> None:
        self.seek(step=max(0, self.timeline.run.total_steps - 1))

    def seek(self, step: int = FOREVER, episode: int = FOREVER) -> None:
        """Go to the moment after `step` steps, or to the end of `episode`."""
        self.timeline.rewind(step, episode)
        self.job = Job("seek", step, episode)

    def drive(self, action: int) -> None:
        self.job = None
        self.timeline.drive(action)

    def episode_after(self, count: str) -> int:
        """Where a run should stop: after a typed number of episodes, or the next multiple."""
        number = int(parse_in_range(_("Stop after"), count, 1, MAX_EPISODES, whole=True))
        return (self.timeline.run.episode // number + 1) * number

    # Editing the map.

    def paint(self, cells: Sequence[int], tile: str, same_stroke: bool = False) -> None:
        self._edit(self.settings.changed(painted(self.settings, cells, tile)), same_stroke)

    def resize(self, rows: str, columns: str) -> None:
        self._edit(self.settings.changed(resized(self.settings, rows, columns)))

    def paste(self, text: str) -> None:
        rows = parse_map(text)
        wind = wind_for(self.settings, len(rows.partition("/")[0]))
        self._edit(self.settings.changed({"map": rows, "wind": wind}))

    def undo(self) -> None:
        self._swap_world(self.undos, self.redos)

    def redo(self) -> None:
        self._swap_world(self.redos, self.undos)

    # Looking.

    def show(self, display: Mapping[str, str]) -> None:
        self.display |= link_from(display).display

    def look(self, measures: bool, sweeps: bool, inside: bool) -> None:
        """Say which of the costlier parts of a frame are on screen."""
        self.measuring, self.sweeping, self.looking_inside = measures, sweeps, inside

    def inspect(self, state: int | None) -> None:
        self.inspected = state

    def sweep(self) -> None:
        self.truth.sweep_once()

    def restart_sweeps(self) -> None:
        self.truth.restart_sweeps()

    # Work between commands.

    @property
    def busy(self) -> bool:
        return self.job is not None or self.truth.has_work(self.milestones_to_measure())

    def milestones_to_measure(self) -> list[Milestone]:
        now = self.timeline.run.episode
        milestones = self.timeline.milestones.items() if self.measuring else ()
        return [milestone for episode, milestone in milestones if episode <= now]

    def work(self, seconds: float = SLICE_SECONDS) -> None:
        """Spend about this long on the job and on planning, which gets a fifth when both wait."""
        start = perf_counter()
        planning_ends = start + (seconds / 5 if self.job else seconds)
        truth, milestones = self.truth, self.milestones_to_measure()
        while perf_counter() < planning_ends and truth.has_work(milestones):
            truth.work()
        self._train(start + seconds)

    def settle(self) -> None:
        """Finish all work. Only for jobs that have an end."""
        while self.busy:
            self.work()

    def _train(self, deadline: float) -> None:
        job = self.job
        if job and self._pacer.train(job, deadline):
            self.job = None
            if job.kind == "skip" and not changed_a_value(self.timeline.run):
                count = f"{_MOST_SKIPPED_STEPS:,}"
                self.notice = _("No update changed its value in {count} steps.", count=count)

    def _load(self, link: Link, keep_previous: bool) -> None:
        if link.demo is not None:
            raise LabError(_("This page has no demo named {name}.", name=link.demo[:40]))
        experiment = link.experiment
        if experiment.settings.algo == "custom" and not self.runs_code:
            raise NeedsSandbox(link)
        self._restart(self._named(experiment.settings), experiment.events)
        if not keep_previous:
            self.previous = None
        self.display = dict(link.display)
        self.undos, self.redos = [], []
        if experiment.steps is not None:
            self.seek(step=experiment.steps)
        elif experiment.episodes is not None:
            self.seek(episode=experiment.episodes)

    def _named(self, settings: Settings) -> Settings:
        """Links spell out an author's world. Where this page has it, it gets its name back."""
        for name in self.worlds if settings.world == Settings.world else ():
            named = replace(settings, world=name)
            if _world_of(make_settings({"world": name}, self.worlds)) == _world_of(named):
                return named
        return settings

    def _restart(self, settings: Settings, events: tuple[Event, ...] = ()) -> None:
        if settings.algo == "custom" and not self.runs_code:
            raise NeedsSandbox(Link(Experiment(settings), self.display))
        old = self.timeline
        same_world = _world_of(settings) == _world_of(old.settings)
        self.timeline = Timeline(settings, old.world if same_world else GridWorld(settings), events)
        self.job, self._pacer = None, Pacer(self.timeline)
        self.run_number += 1
        if settings.world != old.settings.world:
            self.previous = None  # Another world's rewards are on another scale.
        elif old.log.count:
            self.previous = (old.run.settings, old.log)

    def _edit(self, settings: Settings, same_stroke: bool = False) -> None:
        before = self.settings
        if settings != before:
            self._restart(settings)
            self.redos.clear()
            if not (same_stroke and self.undos):
                self.undos = [*self.undos[1 - _MOST_UNDOS :], before]

    def _swap_world(self, source: list[Settings], destination: list[Settings]) -> None:
        if source:
            now, then = self.settings, source[-1]
            self._restart(now.changed(_world_of(then)) if now.world == then.world else then)
            source.pop()
            destination.append(now)


def _without_idle_code(settings: Settings) -> Settings:
    """Code that does not run has no place in a link."""
    return settings if settings.algo == "custom" else replace(settings, code="")


def _world_of(settings: Settings) -> dict[str, object]:
    return {key: getattr(settings, key) for key in _WORLD_KEYS}
