"""Q-learning and its relatives on grid worlds, in pure Python. See docs/python-api.md."""

from .experiments.events import Event, Experiment
from .experiments.links import read_link, write_link
from .experiments.result import Result, run
from .experiments.saved import read_saved, write_saved
from .planning.optimum import NoOptimum, optimal_q
from .settings import ALGORITHMS, SPECS, Settings, make_settings
from .text.errors import LabError
from .training import Run, RunStopped
from .world import DOWN, LEFT, RIGHT, UP, GridWorld
from .world.presets import WORLDS

__all__ = [
    "ALGORITHMS",
    "DOWN",
    "LEFT",
    "RIGHT",
    "SPECS",
    "UP",
    "WORLDS",
    "Event",
    "Experiment",
    "GridWorld",
    "LabError",
    "NoOptimum",
    "Result",
    "Run",
    "RunStopped",
    "Settings",
    "make_settings",
    "optimal_q",
    "read_link",
    "read_saved",
    "run",
    "write_link",
    "write_saved",
]
