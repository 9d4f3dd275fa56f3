"""What the page asks of a worker that runs readers' code."""

import sys
from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any

from ..experiments.events import Experiment
from ..experiments.links import read_link, write_link
from ..planning.greedy import read_table
from ..reader import allow_code
from ..reader.adapters import ReaderAgent
from ..reader.grading import Key, grade
from ..reader.limits import console
from ..reader.mistakes import details_of
from ..settings import Settings
from ..training import Run, RunStopped
from ..world import GridWorld
from . import bridge

_TRIAL_STEPS = 300
_TRIAL_SECONDS = 0.3


def allow() -> None:
    """From now on this worker runs readers' code, and nothing that must be trusted."""
    allow_code()
    sys.stdout = sys.stderr = console


def trial(code: str, settings: Mapping[str, object], link: str = "") -> dict[str, Any]:
    """Take the first steps here, so that a plain mistake does not cost the lab its run."""
    try:
        checked = _with_code(code, settings, link)
        run = Run(checked, world := GridWorld(checked))
        deadline = perf_counter() + _TRIAL_SECONDS
        while run.total_steps < _TRIAL_STEPS and perf_counter() < deadline:
            run.advance(1)
        read_table(world, run.agent.table)
    except RunStopped as error:
        return output(str(error))
    assert isinstance(run.agent, ReaderAgent)
    changes = {"algo": "custom", "code": code}
    link = write_link(Experiment(checked, steps=0))
    return {"using": run.agent.describe(), "changes": changes, "link": link}


def versus(code: str, settings: Mapping[str, object], link: str, rival: str) -> dict[str, Any]:
    """After a trial, the link that compares the code with a built-in algorithm."""
    from ..compare.links import write_comparison
    from ..compare.plan import Setup, make_comparison

    verdict = trial(code, settings, link)
    if "error" in verdict:
        return verdict
    own = _with_code(code, settings, link)
    setups = [Setup(own.changed({"algo": rival, "code": ""})), Setup(own)]
    return {"comparison": write_comparison(make_comparison(setups, {}))}


def _with_code(code: str, settings: Mapping[str, object], link: str) -> Settings:
    """The link's settings if there is one, else those given."""
    base = read_link(link, worlds=bridge.worlds).experiment.settings
    return base.changed({**({} if link else settings), "algo": "custom", "code": code})


def check(code: str, key: Key) -> dict[str, Any]:
    return {**grade(code, key), **output()}


def output(failure: str | None = None) -> dict[str, Any]:
    """What was printed and, given the message that a run failed with, where that arose."""
    printed = {"printed": console.read_back()}
    if failure is None:
        return printed
    return {**printed, "error": details_of(failure)}


COMMANDS: dict[str, Callable[..., Any]] = {
    "allow": allow,
    "trial": trial,
    "versus": versus,
    "check": check,
    "console": output,
}
