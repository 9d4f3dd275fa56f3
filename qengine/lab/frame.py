"""A frame is everything that the lab shows, as plain data. web/lab/frame.ts has its types."""

from collections.abc import Mapping

from ..experiments.events import Experiment
from ..experiments.links import write_link
from ..planning.greedy import read_table
from ..planning.optimum import QTable
from ..settings import ALGORITHMS, SPECS, Settings, write_value
from ..text.packing import flatten, pack
from ..text.wording import _
from ..world.presets import has_edited_map
from .episode_log import EpisodeLog
from .explain import cell_name, explain
from .pictures import inside_pictures, main_picture, sweep_picture
from .session import Session

Frame = dict[str, object]


def build_frame(session: Session) -> Frame:
    timeline, truth, settings = session.timeline, session.truth, session.settings
    world, run, log, job = timeline.world, timeline.run, timeline.log, session.job
    q = read_table(world, run.agent.table)
    beside = inside_pictures(world, run) if session.looking_inside else []
    return {
        "run": session.run_number,
        "settings": settings.as_dict(),
        "edited": has_edited_map(settings, session.worlds),
        "display": dict(session.display),
        "link": write_link(session.experiment, session.display),
        "future": _future(session),
        "episode": run.episode,
        "episode_steps": run.episode_steps,
        "total_steps": run.total_steps,
        "furthest_episode": timeline.furthest_episode,
        "epsilon": run.rates.epsilon,
        "last_return": log.recent[-1] if log.recent else None,
        "mean_return": log.recent_mean,
        "agent": run.state,
        "q": pack(flatten(q)),
        "grid": main_picture(world, run, q, truth, session.display),
        "beside": [sweep_picture(truth)] if session.sweeping else beside,
        "sweep_change": truth.largest_change if truth.sweeps else None,
        "step": run.last_step and explain(world, run.agent, run.last_step),
        "inspected": _inspected(session, q),
        "series": _series(log, _label(settings, session.previous and session.previous[0])),
        "previous": session.previous
        and _series(session.previous[1], _label(session.previous[0], settings, earlier=True)),
        "measures": _measures(session),
        "optimum": truth.start_value,
        "job": job and {"kind": job.kind, "progress": job.progress(run)},
        "can_undo": bool(session.undos),
        "can_redo": bool(session.redos),
        "failure": run.failure,
        "notice": session.notice or _standing_notice(session),
    }


def changes_between(before: Mapping[str, object], after: Frame) -> Frame:
    """The keys of `after` that differ. The page lays them over the frame that it has."""
    return {key: value for key, value in after.items() if key not in before or before[key] != value}


def _future(session: Session) -> dict[str, object] | None:
    """What lies ahead after going back, for `Session.recall_future`. The link stops short of it."""
    timeline = session.timeline
    if timeline.furthest_step <= timeline.run.total_steps:
        return None
    whole = Experiment(timeline.settings, tuple(timeline.events), steps=timeline.furthest_step)
    return {"link": write_link(whole), "episodes": timeline.furthest_episode}


def _series(log: EpisodeLog, label: str) -> dict[str, object]:
    packed = {name: pack(values) for name, values in log.series().items()}
    return {"label": label, "width": log.width, **packed}


def _label(settings: Settings, other: Settings | None, earlier: bool = False) -> str:
    """Name a run by how it differs from the other one on the charts."""
    values, others = settings.as_dict(), (other or settings).as_dict()
    differing = [key for key in values if values[key] != others[key]]
    if "algo" in differing:
        return _(ALGORITHMS[settings.algo])
    if len(differing) == 1 and SPECS[differing[0]].kind != "text":
        return f"{_(SPECS[differing[0]].label)} {write_value(values[differing[0]])}"
    return _("previous run") if earlier else _("this run")


def _measures(session: Session) -> dict[str, object]:
    wanted = session.milestones_to_measure()
    measured = [
        (milestone.checkpoint.episode, *milestone.measures[:2])
        for milestone in wanted
        if milestone.measures and session.truth.has_measured(milestone)
    ]
    names = ("episode", "error", "policy")
    packed = {name: pack(point[at] for point in measured) for at, name in enumerate(names)}
    return {**packed, "complete": len(measured) == len(wanted)}


def _inspected(session: Session, q: QTable) -> dict[str, object] | None:
    state, world = session.inspected, session.timeline.world
    if state is None or not 0 <= state < world.states:
        return None
    hidden = session.display.get("show") == "hidden"
    visits = session.timeline.run.visits[state]
    optimum = None if hidden else session.truth.optimum
    return {
        "state": state,
        "name": cell_name(world, state),
        "tile": "?" if hidden else world.tiles[state],
        "values": None if hidden and not visits else q[state],
        "optimal": optimum and optimum[state],
        "visits": visits,
    }


def _standing_notice(session: Session) -> str:
    if not session.timeline.world.has_way_out:
        return _("No exit can be reached from the start, so every episode runs to the step limit.")
    return session.truth.refusal or ""
