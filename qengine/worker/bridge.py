"""The worker's only door to the engine: JSON text in, JSON text out."""

import json
from collections.abc import Callable
from importlib import import_module
from typing import Any

from ..experiments.result import run
from ..text.errors import LabError
from ..text.wording import use_translations
from ..world.presets import Worlds
from .lab import ACTIONS, Controller

# `problems.check` runs COMMANDS["check"] of the module named here, imported on first use.
_FEATURES = {
    "problems": "qengine.problems",
    "compare": "qengine.worker.compare",
    "reader": "qengine.worker.reader",
}

worlds: Worlds = {}
_lab: Controller | None = None


def handle(command_json: str) -> str:
    """Answer `{"do": name, ...arguments}` with `{"ok": value}` or `{"error": one line}`."""
    arguments = json.loads(command_json)
    try:
        return _dump({"ok": _command(arguments.pop("do"))(**arguments)})
    except LabError as error:
        return _dump({"error": str(error)})


def busy() -> bool:
    return _lab is not None and _lab.session.busy


def work() -> str:
    """Do one slice of the lab's work. Gives the frame's changes, or nothing."""
    changes = _lab and _lab.work()
    return _dump(changes) if changes else ""


def _command(name: str) -> Callable[..., Any]:
    global _lab  # noqa: PLW0603 (a worker has one lab)
    feature, _dot, command = name.rpartition(".")
    if feature:
        found: Callable[..., Any] = import_module(_FEATURES[feature]).COMMANDS[command]
        return found
    if name == "configure":
        return _configure
    if name == "result":
        return lambda link: run(link, worlds=worlds).to_json()
    lab = _lab = _lab or Controller(worlds)
    if name in ACTIONS:
        return lambda **arguments: lab.act(name, **arguments)
    return lab.questions[name]


def _configure(**page: Any) -> None:
    global worlds, _lab
    use_translations(page["strings"])
    worlds, _lab = page["worlds"], None


def _dump(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)
