"""The lab's part of the page: its controls, and the short run that plays while Python loads."""

import re
from dataclasses import dataclass

from markupsafe import Markup

from qengine.experiments.panels import PANELS, WITHOUT_CONTROL, read_panels
from qengine.lab.recording import record_steps
from qengine.settings import ALGORITHMS, SPECS, Settings
from qengine.world.presets import world_names
from site_builder.content.project import Contribution, Project
from site_builder.features.figures import grid_figure, render_figures
from site_builder.markdown.directives import Block, Call

# A few episodes in, the first screen has colour at once and most of the learning still ahead.
_OPENING = "seed=7&episodes=9"
_RECORDED_STEPS = 60
# The least, the most and the step. The box beside a slider takes any value that the setting does.
_SLIDERS = {
    "alpha": (0, 1, 0.01),
    "learning_rate": (0, 0.2, 0.002),
    "gamma": (0, 1, 0.01),
    "epsilon": (0, 1, 0.01),
    "lambda": (0, 1, 0.01),
    "planning": (0, 50, 1),
}
_ELSEWHERE = ("world", "algo", *WITHOUT_CONTROL, *_SLIDERS)


@dataclass(frozen=True)
class Choice:
    """One line of a menu."""

    name: str
    title: str
    description: str
    is_offered: bool
    is_first: bool


Menu = dict[str, list[Choice]]


def contribute(project: Project) -> Contribution:
    menus = project.site.lab
    world = menus.world or next(iter(menus.worlds), Settings.world)
    algo = next(iter(menus.algorithms), Settings.algo)
    opening = f"world={world}&algo={algo}&{_OPENING}"
    first, changes = record_steps(opening, _RECORDED_STEPS, project.worlds)
    (still,) = render_figures([grid_figure(first)], project.strings)
    folded = [key for key in SPECS if key not in _ELSEWHERE]
    return Contribution(
        context={
            "lab": {
                "specs": SPECS,
                "world_menu": _world_menu(project, world),
                "algorithm_menu": _algorithm_menu(project, algo),
                "sliders": _SLIDERS,
                "world_keys": [key for key in folded if SPECS[key].of_world],
                "learner_keys": [key for key in folded if not SPECS[key].of_world],
                "settings": first["settings"],
                "used": [key for key in SPECS if algo in SPECS[key].algorithms],
                "panels": [*PANELS, *SPECS],
                "opening_panels": _opening_panels,
                "still": Markup(still),
            }
        },
        page_data={"recording": [first, *changes]},
        directives=[Block("panels", _mark_panels)],
    )


def _world_menu(project: Project, first: str) -> Menu:
    offered = project.site.lab.worlds or world_names(project.worlds)
    names = dict.fromkeys([*offered, *world_names(project.worlds)])
    return {"": [Choice(name, name, "", name in offered, name == first) for name in names]}


def _algorithm_menu(project: Project, first: str) -> Menu:
    offered = project.site.lab.algorithms or list(ALGORITHMS)
    names = [name for name in dict.fromkeys([*offered, *ALGORITHMS]) if name != "custom"]
    return {"": [Choice(n, ALGORITHMS[n], "", n in offered, n == first) for n in names]}


def _mark_panels(call: Call) -> Markup:
    """From this place in the text to the next such mark, the lab shows these panels."""
    return Markup('<div data-panels="{}"></div>').format(" ".join(read_panels(call.text)))


def _opening_panels(text: str) -> str:
    """What the first screen shows: the panels of a mark that comes before the first paragraph."""
    mark = re.search('<div data-panels="(.*?)">', text)
    if mark is None:
        return "full"
    return "" if "<p>" in text[: mark.start()] else mark[1]
