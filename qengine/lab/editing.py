"""The reader's changes to the settings and the map, and undoing those to the world."""

from collections.abc import Mapping, Sequence

from ..settings import SPECS, Settings
from ..world.maps import parse_map
from ..world.presets import make_settings
from .map_edits import painted, resized, wind_for
from .session import Bookmark, Session, world_of

_MOST_UNDOS = 200


class Editor:
    def __init__(self, session: Session) -> None:
        self._session = session

    def set(self, changes: Mapping[str, object]) -> None:
        """Live settings change the run as it goes. Any other starts a new run."""
        session, before = self._session, self._session.settings
        if "world" in changes:
            kept = {key: getattr(before, key) for key in ("algo", "seed", "code")}
            picked = _without_idle_code(make_settings({**kept, **changes}, session.worlds))
            if picked != before:
                session.restart(picked)
                session.forget_edits()
            return
        after = _without_idle_code(before.changed(changes))
        values = after.as_dict()
        keys = [key for key, value in before.as_dict().items() if value != values[key]]
        if any(SPECS[key].of_world for key in keys):
            self._edit(after)
        elif not all(SPECS[key].live for key in keys):
            session.restart(after)
        elif session.timeline.run.total_steps:
            # A decayed α or ε is put back even by the value that it started from.
            for key in [key for key in changes if key in SPECS and SPECS[key].live]:
                session.timeline.change(key, values[key])
            session.transport.pacer.slow_down()
        elif keys:
            session.adjust(after)

    def paint(self, cells: Sequence[int], tile: str, same_stroke: bool = False) -> None:
        settings = self._session.settings
        self._edit(settings.changed(painted(settings, cells, tile)), same_stroke)

    def resize(self, rows: str, columns: str) -> None:
        settings = self._session.settings
        self._edit(settings.changed(resized(settings, rows, columns)))

    def paste(self, text: str) -> None:
        settings, rows = self._session.settings, parse_map(text)
        wind = wind_for(settings, len(rows.partition("/")[0]))
        self._edit(settings.changed({"map": rows, "wind": wind}))

    def undo(self) -> None:
        self._go_back(self._session.undos, self._session.redos)

    def redo(self) -> None:
        self._go_back(self._session.redos, self._session.undos)

    def _edit(self, settings: Settings, same_stroke: bool = False) -> None:
        session = self._session
        if settings == session.settings:
            return
        if same_stroke and session.undos:
            session.adjust(settings)
            return
        before = session.bookmark()
        session.restart(settings)
        session.undos = [*session.undos[1 - _MOST_UNDOS :], before]
        session.redos = []

    def _go_back(self, source: list[Bookmark], destination: list[Bookmark]) -> None:
        """The earlier world comes back with its run, unless the learner has changed since."""
        if not source:
            return
        session, now, then = self._session, self._session.bookmark(), source[-1]
        wanted = now.settings.changed(world_of(then.settings))
        if wanted == then.settings:
            session.return_to(then)
        else:
            session.restart(wanted)
        source.pop()
        destination.append(now)


def _without_idle_code(settings: Settings) -> Settings:
    """Code that does not run has no place in a link."""
    return settings if settings.algo == "custom" else settings.changed({"code": ""})
