"""The lab's part of the page: its controls, and the short run that plays while Python loads."""

from markupsafe import Markup

from qengine.experiments.panels import read_panels
from qengine.lab.recording import record_steps
from qengine.settings import ALGORITHMS, SPECS
from qengine.world.presets import world_names
from site_builder.content.project import Contribution, Project
from site_builder.features.figures import grid_figure, render_figures
from site_builder.markdown.directives import Block, Call

# A few episodes in, the first screen has colour at once and most of the learning still ahead.
_OPENING = "seed=7&episodes=9"
_RECORDED_STEPS = 60
_SLIDERS = ("alpha", "learning_rate", "gamma", "epsilon")
_ELSEWHERE = ("world", "algo", "map", "code", *_SLIDERS)


def contribute(project: Project) -> Contribution:
    first, changes = record_steps(_OPENING, _RECORDED_STEPS, project.worlds)
    (still,) = render_figures([grid_figure(first)], project.strings)
    folded = [key for key in SPECS if key not in _ELSEWHERE]
    return Contribution(
        context={
            "lab": {
                "specs": SPECS,
                "worlds": world_names(project.worlds),
                "algorithms": ALGORITHMS,
                "sliders": _SLIDERS,
                "world_keys": [key for key in folded if SPECS[key].of_world],
                "learner_keys": [key for key in folded if not SPECS[key].of_world],
                "settings": first["settings"],
                "still": Markup(still),
            }
        },
        page_data={"recording": [first, *changes]},
        directives=[Block("panels", _mark_panels)],
    )


def _mark_panels(call: Call) -> Markup:
    """From this place in the text to the next such mark, the lab shows these panels."""
    return Markup('<div data-panels="{}"></div>').format(" ".join(read_panels(call.text)))
