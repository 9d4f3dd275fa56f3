"""What the reader is looking at. None of it changes the run."""

from collections.abc import Mapping

from ..experiments.links import link_from

# A page decides its own layout, so neither a frame nor a saved file carries these.
_LAYOUT_KEYS = ("view", "panels")


class Viewing:
    def __init__(self) -> None:
        self.display: dict[str, str] = {}
        self.inspected: int | None = None
        self.measuring, self.looking_inside = False, True

    def show_only(self, display: Mapping[str, str]) -> None:
        self.display = {key: value for key, value in display.items() if key not in _LAYOUT_KEYS}

    def show(self, display: Mapping[str, str]) -> None:
        self.show_only(self.display | dict(link_from(display).display))

    def look(self, measures: bool, inside: bool) -> None:
        """Say which of the costlier parts of a frame are on screen."""
        self.measuring, self.looking_inside = measures, inside

    def inspect(self, state: int | None) -> None:
        self.inspected = state
