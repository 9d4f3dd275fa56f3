"""A frame is everything that the lab shows, as plain data. Long lists are packed as text."""

from collections.abc import Mapping
from typing import TypedDict

from ..experiments.links import write_link
from ..planning.greedy import read_table
from ..planning.optimum import QTable
from ..settings import Value
from ..text.packing import flatten, pack
from ..text.wording import _
from ..world.presets import has_edited_map
from .explain import Explanation, cell_name, explain
from .pictures import Picture, inside_pictures, main_picture, sweep_picture
from .series import Series, series_of, side_by_side
from .session import Session
from .timeline import Future, Notches
from .transport import JobKind


class Inspected(TypedDict):
    state: int
    name: str
    tile: str
    values: list[float] | None
    optimal: list[float] | None
    visits: int


class Measures(TypedDict):
    episode: str
    error: str
    policy: str
    complete: bool


class Progress(TypedDict):
    kind: JobKind
    progress: float | None


class Frame(TypedDict):
    run: int  # Differs whenever a new run has started.
    forks: int  # Grows whenever the run gives up steps that it had, or was to have.
    settings: dict[str, Value]
    edited: bool
    display: dict[str, str]
    link: str
    future: Future | None
    timeline: Notches
    episode: int  # How many are finished.
    step_episode: int  # The one that the last step belongs to, counted from 1.
    episode_steps: int
    total_steps: int
    furthest_episode: int
    alpha: float
    epsilon: float
    last_return: float | None
    mean_return: float | None
    agent: int
    q: str
    grid: Picture
    beside: list[Picture]
    sweep_change: float | None
    step: Explanation | None
    inspected: Inspected | None
    series: Series
    previous: Series | None
    measures: Measures
    optimum: float | None
    job: Progress | None
    can_undo: bool
    can_redo: bool
    failure: str | None
    notice: str


# The keys of a frame that differ from the last one's. The page lays them over the frame it has.
FrameChanges = dict[str, object]


def build_frame(session: Session) -> Frame:
    timeline, truth, viewing = session.timeline, session.truth, session.viewing
    world, run, log, job = timeline.world, timeline.run, timeline.log, session.transport.job
    q = read_table(world, run.agent.table)
    beside = inside_pictures(world, run) if viewing.looking_inside else []
    series, previous = side_by_side(series_of(timeline), session.previous)
    return {
        "run": session.run_number,
        "forks": timeline.forks,
        "settings": run.settings.as_dict(),
        "edited": has_edited_map(run.settings, session.worlds),
        "display": dict(viewing.display),
        "link": write_link(session.transport.experiment, viewing.display),
        "future": timeline.future,
        "timeline": timeline.notches,
        "episode": run.episode,
        "step_episode": run.episode + (run.episode_steps > 0),
        "episode_steps": run.episode_steps,
        "total_steps": run.total_steps,
        "furthest_episode": timeline.furthest_episode,
        "alpha": run.rates.alpha,
        "epsilon": run.rates.epsilon,
        "last_return": log.recent[-1] if log.recent else None,
        "mean_return": log.recent_mean,
        "agent": run.state,
        "q": pack(flatten(q)),
        "grid": main_picture(world, run, q, truth, viewing.display),
        "beside": [sweep_picture(truth)] if viewing.sweeping else beside,
        "sweep_change": truth.largest_change if truth.sweeps else None,
        "step": explain(world, run.agent, run.last_step) if run.last_step else None,
        "inspected": _inspected(session, q),
        "series": series,
        "previous": previous,
        "measures": _measures(session),
        "optimum": truth.start_value,
        "job": {"kind": job.kind, "progress": job.progress(run)} if job else None,
        "can_undo": bool(session.undos),
        "can_redo": bool(session.redos),
        "failure": run.failure,
        "notice": session.transport.notice or _standing_notice(session),
    }


def changes_between(before: Mapping[str, object], after: Mapping[str, object]) -> FrameChanges:
    return {key: value for key, value in after.items() if key not in before or before[key] != value}


def _measures(session: Session) -> Measures:
    wanted = session.milestones_to_measure()
    measured = [
        (milestone.checkpoint.episode, *milestone.measures[:2])
        for milestone in wanted
        if milestone.measures and session.truth.has_measured(milestone)
    ]
    episode, error, policy = (pack(point[at] for point in measured) for at in range(3))
    complete = len(measured) == len(wanted)
    return {"episode": episode, "error": error, "policy": policy, "complete": complete}


def _inspected(session: Session, q: QTable) -> Inspected | None:
    state, world = session.viewing.inspected, session.timeline.world
    if state is None or not 0 <= state < world.states:
        return None
    hidden = session.viewing.display.get("show") == "hidden"
    visits = session.timeline.run.visits[state]
    optimum = None if hidden else session.truth.optimum
    return {
        "state": state,
        "name": cell_name(world, state),
        "tile": "?" if hidden else world.tiles[state],
        "values": None if hidden and not visits else q[state],
        "optimal": optimum[state] if optimum else None,
        "visits": visits,
    }


def _standing_notice(session: Session) -> str:
    if not session.timeline.world.has_way_out:
        return _("No exit can be reached from the start, so every episode runs to the step limit.")
    return session.truth.refusal or ""
