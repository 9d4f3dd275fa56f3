"""One lane of a race: a run that is watched beside another, step for step."""

from contextlib import suppress
from math import fsum
from time import perf_counter
from typing import TypedDict

from ..experiments.events import Experiment
from ..experiments.links import read_link, write_link
from ..experiments.result import RECENT_EPISODES
from ..lab.pictures import Picture, main_picture
from ..lab.truth import Truth
from ..planning.greedy import read_table
from ..training import Run, RunStopped
from ..world import GridWorld
from .trial import SLICE_SECONDS, piece_size


class LaneFrame(TypedDict):
    grid: Picture
    agent: int
    episode: int
    total_steps: int
    mean_return: float | None
    failure: str | None
    link: str


class Lane:
    def __init__(self, link: str) -> None:
        self.link, settings = link, read_link(link).experiment.settings
        self.world = GridWorld(settings)
        self.run = Run(settings, self.world)
        self._truth = Truth(self.world, settings.gamma)

    def advance(self, to_step: int) -> None:
        """Go on to this step, or as far as one slice of time allows."""
        run = self.run
        piece, deadline = piece_size(run), perf_counter() + SLICE_SECONDS
        with suppress(RunStopped):  # The frame carries the reason.
            while run.total_steps < to_step and perf_counter() < deadline:
                run.advance(min(piece, to_step - run.total_steps))
        for per_episode in (run.returns, run.lengths, run.start_values):
            del per_episode[:-RECENT_EPISODES]

    def frame(self) -> LaneFrame:
        run = self.run
        q = read_table(self.world, run.agent.table)
        return {
            "grid": main_picture(self.world, run, q, self._truth, {"path": "on"}),
            "agent": run.state,
            "episode": run.episode,
            "total_steps": run.total_steps,
            "mean_return": fsum(run.returns) / len(run.returns) if run.returns else None,
            "failure": run.failure,
            "link": write_link(Experiment(run.settings, steps=run.total_steps)),
        }
