"""What the editor opens on: each algorithm's real source, cut from the files that run."""

import inspect
import re
from collections.abc import Callable
from importlib.util import resolve_name
from types import ModuleType

from qengine import ALGORITHMS, Run, Settings
from qengine.agents import Agent
from qengine.reader import example

WHOLE_AGENT = "agent"


def starting_points() -> dict[str, str]:
    """By algorithm, and the example of a whole agent."""
    sources = {name: _source_of(name) for name in ALGORITHMS if name != "custom"}
    return sources | {WHOLE_AGENT: inspect.getsource(example)}


def _source_of(algorithm: str) -> str:
    agent = Run(Settings(algo=algorithm)).agent
    module = inspect.getmodule(agent)
    assert module is not None
    own_class = "" if type(agent) is Agent else _with_full_imports(module)
    functions: dict[str, Callable[..., object]] = {"update": agent.rule, "choose": agent.choose}
    if own_class and "super().learn(" not in own_class:
        del functions["update"]  # Its `learn` is the whole update.
    wiring = [f"{role} = {function.__name__}" for role, function in functions.items()]
    if agent.on_policy:
        wiring.append("on_policy = True  # Choose the next action before the update.")
    pieces = [
        own_class,
        *map(inspect.getsource, functions.values()),
        "\n".join(["# What the lab calls.", *wiring]),
    ]
    return "\n\n\n".join(piece.strip() for piece in pieces if piece) + "\n"


def _with_full_imports(module: ModuleType) -> str:
    """The reader's copy is not inside the package, so `from .base` would mean nothing there."""
    return re.sub(
        r"(?m)^from (\.\S*) import",
        lambda found: f"from {resolve_name(found[1], module.__package__)} import",
        inspect.getsource(module),
    )
