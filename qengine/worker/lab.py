"""Commands in, frames out: a session as the page sees it."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from ..experiments.fragment import MAX_SHARED_LENGTH
from ..experiments.links import write_link
from ..experiments.saved import write_saved
from ..lab.exports import episodes_csv, q_table_csv
from ..lab.frame import Frame, build_frame, changes_between
from ..lab.jobs import SLICE_SECONDS
from ..lab.session import NeedsSandbox, Session
from ..world.presets import Worlds

# Session methods that answer with what changed in the frame.
ACTIONS = (
    *("open", "take_over", "open_file", "recall_future", "reset", "set"),
    *("step", "run", "episodes", "skip", "pause", "end_run", "back", "seek", "drive"),
    *("paint", "resize", "paste", "undo", "redo"),
    *("show", "look", "inspect", "sweep", "restart_sweeps"),
)
# These neither clear a notice nor start any work.
_QUIET = ("show", "look", "inspect", "end_run", "recall_future")
_FRAME_SECONDS = 0.05
# On a large map a frame is costly, so frames grow rarer and training keeps most of the time.
_WORK_PER_FRAME = 30


class Controller:
    def __init__(self, worlds: Worlds | None = None) -> None:
        self.session = session = Session(worlds)
        self._sent: Frame = {}
        self._frame_due = 0.0
        self.questions: dict[str, Callable[..., object]] = {
            "episode_after": session.episode_after,
            "shared_link": self._shared_link,
            "saved_file": lambda: write_saved(session.experiment, session.display),
            "q_table_csv": lambda: q_table_csv(session.timeline),
            "episodes_csv": lambda: episodes_csv(session.timeline),
        }

    def act(self, name: str, **arguments: Any) -> Frame:
        if name not in _QUIET:
            self.session.notice = ""
        try:
            getattr(self.session, name)(**arguments)
        except NeedsSandbox as needed:
            experiment, display = needed.link.experiment, needed.link.display
            link = write_link(experiment, display)
            return {"needs_sandbox": {"link": link, "code": experiment.settings.code}}
        # Most jobs fit in one slice, and are then done by the time that the page hears back.
        if name not in (*_QUIET, "pause") and self.session.busy:
            self.session.work(SLICE_SECONDS / (1 if self.session.job else 3))
        return self._changes()

    def work(self) -> Frame:
        """One slice: a frame if one is due, or else work. Both at once would keep Pause waiting."""
        if perf_counter() >= self._frame_due:
            return self._changes()
        had_job = self.session.job
        self.session.work()
        finished = self.session.job is not had_job or not self.session.busy
        return self._changes() if finished else {}

    def _shared_link(self, view: str) -> str | None:
        """None if it is too long to arrive whole."""
        link = write_link(self.session.experiment, self.session.display | {"view": view})
        return link if len(link) <= MAX_SHARED_LENGTH else None

    def _changes(self) -> Frame:
        started = perf_counter()
        frame = build_frame(self.session)
        changes, self._sent = changes_between(self._sent, frame), frame
        now = perf_counter()
        self._frame_due = now + min(0.5, max(_FRAME_SECONDS, _WORK_PER_FRAME * (now - started)))
        return changes
