"""Run an experiment to its end, and read what came of it."""

from functools import cached_property
from math import fsum

from ..agents import create_agent
from ..planning.evaluation import finish
from ..planning.greedy import Path, greedy_path, greedy_value, policy_text, read_table
from ..planning.optimum import NoOptimum, QTable, optimal_q
from ..settings import ALGORITHMS, Settings
from ..text.errors import LabError
from ..text.numbers import format_number
from ..text.wording import _
from ..training import FOREVER, AgentFactory, Run
from ..world import GridWorld
from ..world.presets import Worlds
from .events import MOVE, Experiment, replay
from .links import read_link, write_link

DEFAULT_EPISODES = 500
# A result lists every episode. The lab, which keeps averages instead, goes further.
MAX_LISTED_EPISODES = 5_000_000
RECENT_EPISODES = 20


class Result:
    """An experiment and its run. Printing it gives a summary with the policy as arrows."""

    def __init__(self, experiment: Experiment, make_agent: AgentFactory = create_agent) -> None:
        if experiment.episodes is None and experiment.steps is None:
            experiment = Experiment(experiment.settings, experiment.events, DEFAULT_EPISODES)
        if (experiment.episodes or 0) > MAX_LISTED_EPISODES:
            raise _too_many_episodes()
        self.experiment = experiment
        self.world = GridWorld(experiment.settings)
        self.run = Run(experiment.settings, self.world, make_agent)
        self._copied: tuple[int, QTable] | None = None
        at_once = (event for event in experiment.events if event.step == 0 and event.key != MOVE)
        if changes := {event.key: event.value for event in at_once}:
            self.run.change(changes)

    @property
    def progress(self) -> float:
        """How much of the experiment is done, from 0 to 1."""
        if self.experiment.steps is None:
            return self.run.episode / self.experiment.episodes if self.experiment.episodes else 1.0
        return self.run.total_steps / self.experiment.steps if self.experiment.steps else 1.0

    def train(self, most_steps: int = FOREVER) -> "Result":
        """Train to the experiment's end, or for `most_steps` steps if that comes first."""
        steps, episodes = self.experiment.steps, self.experiment.episodes
        if steps is not None:
            most_steps = min(most_steps, steps - self.run.total_steps)
        last_episode = MAX_LISTED_EPISODES + 1 if episodes is None else episodes
        replay(self.run, self.experiment.events, most_steps, last_episode)
        if self.run.episode > MAX_LISTED_EPISODES:
            raise _too_many_episodes()
        return self

    @property
    def settings(self) -> Settings:
        """The settings at the end of the run."""
        return self.run.settings

    @property
    def q(self) -> QTable:
        """Row by row, each cell's [up, right, down, left], or None where the agent never acts."""
        # Copied once for each step count, so that `result.q[state]` in a loop stays cheap.
        if self._copied is None or self._copied[0] != self.total_steps:
            self._copied = self.total_steps, read_table(self.world, self.run.agent.table)
        return self._copied[1]

    @property
    def optimal_q(self) -> QTable | None:
        """The exact answer in the same layout, or None if there is no finite one."""
        return None if isinstance(self._optimum, NoOptimum) else self._optimum

    @cached_property
    def _optimum(self) -> QTable | NoOptimum:
        try:
            return optimal_q(self.world, self.settings.gamma)
        except NoOptimum as reason:
            return reason

    @property
    def returns(self) -> list[float]:
        return self.run.returns

    @property
    def lengths(self) -> list[int]:
        return self.run.lengths

    @property
    def total_steps(self) -> int:
        return self.run.total_steps

    @property
    def start_value(self) -> float:
        """max Q(S, ·)."""
        return self.run.agent.table[self.world.start].best

    @property
    def policy_value(self) -> float:
        """The exact discounted return of the greedy policy from the start."""
        return finish(greedy_value(self.world, self.q, self.settings.gamma))

    @property
    def path(self) -> Path:
        return greedy_path(self.world, self.q)

    @property
    def policy(self) -> str:
        return policy_text(self.world, self.q)

    @property
    def link(self) -> str:
        """The fragment that opens this very run in the lab."""
        return "#" + write_link(self.experiment)

    def to_json(self) -> dict[str, object]:
        """What `qlab run --json` prints."""
        return {
            "settings": {**self.settings.as_dict(), "episodes": self.run.episode},
            "q": self.q,
            "optimal_q": self.optimal_q,
            "returns": self.returns,
            "lengths": self.lengths,
            "total_steps": self.total_steps,
        }

    def __repr__(self) -> str:
        settings = self.settings
        heading = _(
            "{algorithm} on {world}: {episodes} episodes, {steps} steps, seed {seed}",
            algorithm=_(ALGORITHMS[settings.algo]),
            world=settings.world,
            episodes=f"{self.run.episode:,}",
            steps=f"{self.total_steps:,}",
            seed=settings.seed,
        )
        lines = [heading, "", self.policy, "", self.path.describe()]
        if not self.world.has_way_out:
            lines.append(_("No exit can be reached from the start."))
        lines.append(_("max Q(S,·): {value}", value=format_number(self.start_value, 6)))
        if isinstance(self._optimum, NoOptimum):
            lines.append(str(self._optimum))
        elif row := self._optimum[self.world.start]:
            lines.append(_("Optimum:    {value}", value=format_number(max(row), 6)))
        if self.world.slip:  # No one path tells how good the arrows are.
            worth = format_number(self.policy_value, 6)
            lines.append(_("True value of the greedy policy: {value}", value=worth))
        if recent := self.returns[-RECENT_EPISODES:]:
            mean = format_number(fsum(recent) / len(recent))
            lines.append(
                _("Mean reward of the last {count} episodes: {mean}", count=len(recent), mean=mean)
            )
        return "\n".join(lines)


def run(*links: str, worlds: Worlds | None = None, **settings: object) -> Result:
    """Train as a link or keywords say: `run("world=cliff", algo="sarsa", episodes=500)`."""
    return Result(experiment_from(*links, worlds=worlds, **settings)).train()


def experiment_from(*links: str, worlds: Worlds | None = None, **settings: object) -> Experiment:
    link = read_link(*links, worlds=worlds, overrides=settings)
    if link.demo is not None:
        raise LabError(_("A demo plays in the page. To run it here, give its settings instead."))
    return link.experiment


def _too_many_episodes() -> LabError:
    return LabError(
        _(
            "A result lists at most {most} episodes. Ask for fewer.",
            most=f"{MAX_LISTED_EPISODES:,}",
        )
    )
