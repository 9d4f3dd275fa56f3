"""A reader's own Python as one more algorithm. See docs/own-code.md."""

from ..agents import Agent
from ..experiments.result import Result, experiment_from
from ..settings import Settings
from ..text.errors import LabError
from ..text.wording import _
from ..world import Environment, Random
from .adapters import agent_from_class, agent_from_code

__all__ = ["allow_code", "create_reader_agent", "run_agent", "run_code"]

_allowed = False


def allow_code(allowed: bool = True) -> None:
    """Let the code in links and saved files run in this process, with all of its rights."""
    global _allowed  # noqa: PLW0603 (consent is given to an interpreter)
    _allowed = allowed


def create_reader_agent(world: Environment, settings: Settings, random: Random) -> Agent:
    if not settings.code.strip():
        raise LabError(_("There is no code to run yet. Write some under Edit the code."))
    if not _allowed:
        raise LabError(
            _(
                "This experiment holds Python code, which runs only once you agree. Read it first. "
                "Then pass --allow-code to qlab, or call qengine.reader.allow_code()."
            )
        )
    return agent_from_code(world, settings, random)


def run_code(source: str, *links: str, **settings: object) -> Result:
    """Train your own source text just as the page does: `run_code(text, world="cliff")`."""
    own = {"algo": "custom", "code": source}
    return Result(experiment_from(*links, worlds=None, **settings | own), agent_from_code).train()


def run_agent(agent_class: type, *links: str, **settings: object) -> Result:
    """Train a class that has `choose` and `learn`: `run_agent(MyAgent, world="cliff")`."""
    experiment = experiment_from(*links, worlds=None, **settings | {"algo": "custom"})
    return Result(experiment, lambda *given: agent_from_class(agent_class, *given)).train()
