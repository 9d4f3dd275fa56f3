"""Static figures of a demo's beats, drawn by the lab's own code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

import qengine
from qengine import write_link
from qengine.lab.frame import Frame
from qengine.lab.recording import final_frame
from site_builder.features.figures import Request, chart_figure, grid_figure, render_figures
from site_builder.features.lesson.demos import Scene
from site_builder.support.cache import cached, fingerprint

_GRID_WIDTH = 560


@dataclass(frozen=True)
class Shot:
    scene: Scene
    kind: str
    """"grid", or the name of a chart."""


def draw(shots: Sequence[Shot], strings: Mapping[str, str]) -> list[Markup]:
    """An SVG for each shot. One call draws them all, since each call starts Deno."""
    engine = fingerprint(Path(qengine.__file__).parent)
    requests = [_request(shot, [engine, strings]) for shot in shots]
    return [Markup(svg) for svg in render_figures(requests, strings)] if requests else []


def _request(shot: Shot, depends_on: list[object]) -> Request:
    performance = shot.scene.performance
    # As in the lab, the run before this one stays on the charts.
    beats = [*(at for at in performance.run_ends if at < shot.scene.at), shot.scene.at][-2:]
    links = [write_link(link.experiment, link.display) for link in map(performance.link, beats)]
    measuring = shot.kind in ("error", "policy")
    key = [*depends_on, links, measuring]
    frame = cached("frames", key, lambda: _frame(links, measuring))
    if shot.kind == "grid":
        return grid_figure(frame, width=_GRID_WIDTH)
    return chart_figure(frame, shot.kind)


def _frame(links: list[str], measuring: bool) -> Frame:
    return final_frame(links, measured=measuring)
