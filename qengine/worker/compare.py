"""What the page's Compare dialog asks of the engine. web/compare/ has the other side.

A draft is a link's keys and values as the form holds them. `read`, `plan` and `link_of_run` keep no
state. After `begin`, a worker makes runs, and one worker also gathers everybody's.
"""

from collections import deque
from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any

from ..compare.cost import check_cost
from ..compare.exports import TABLES, as_csv
from ..compare.links import comparison_from, read_comparison, write_comparison
from ..compare.measures import MEASURES
from ..compare.plan import Comparison
from ..compare.race import Lane
from ..compare.report import View, build_view, run_scores
from ..compare.results import Results
from ..compare.trial import SLICE_SECONDS, Runner, Summary, SummaryJson
from ..experiments.fragment import MAX_SHARED_LENGTH
from ..experiments.links import write_link
from ..text.errors import LabError
from ..text.wording import _
from ..world.presets import has_edited_map
from . import bridge

Data = dict[str, object]
Draft = Mapping[str, object]


def _describe(comparison: Comparison) -> Data:
    try:
        check_cost(comparison)
        refusal = None
    except LabError as error:
        refusal = str(error)
    link = write_comparison(comparison)
    return {
        "setups": [
            setup.settings.as_dict()
            | {"name": setup.name, "edited": has_edited_map(setup.settings, bridge.worlds)}
            for setup in comparison.setups
        ],
        "options": comparison.options(),
        "labels": comparison.labels,
        "measures": {key: _(spec.label) for key, spec in MEASURES[comparison.unit].items()},
        "runs": comparison.run_count,
        "link": link,
        "link_is_too_long": len(link) > MAX_SHARED_LENGTH,
        "refusal": refusal,
    }


def _from_draft(draft: Draft) -> Comparison:
    return comparison_from(draft, bridge.worlds)


class _Worker:
    """This interpreter's part in the comparison under way."""

    def __init__(self) -> None:
        self.lanes: dict[int, Lane] = {}

    def begin(self, draft: Draft) -> list[tuple[str | None, list[int]]]:
        """Get ready to make runs. Gives their numbers, by the reader code that they need."""
        comparison = _from_draft(draft)
        check_cost(comparison)
        self.runner, self.results = Runner(comparison), Results(comparison)
        self.queue: deque[int] = deque()
        return list(comparison.runs_by_code().items())

    def work(self, more: list[int]) -> Data:
        """Add runs to the queue and work on it for one slice."""
        self.queue += more
        done: list[tuple[int, SummaryJson]] = []
        deadline = perf_counter() + SLICE_SECONDS
        while self.queue and perf_counter() < deadline:
            if summary := self.runner.work(self.queue[0]):
                done.append((self.queue.popleft(), summary.to_json()))
        return {"done": done, "progress": self.runner.progress}

    def gather(self, done: list[tuple[int, SummaryJson]], measure: str) -> View:
        self.results.summaries |= {number: Summary.from_json(*packed) for number, packed in done}
        return build_view(self.results, measure)

    def conclude(self) -> Data:
        """All that the dialog can show or save, so that the workers may go."""
        results = self.results
        measures = MEASURES[results.comparison.unit]
        return {
            "views": {measure: build_view(results, measure) for measure in measures},
            "runs": {measure: run_scores(results, measure) for measure in measures},
            "csv": {table: as_csv(results, table) for table in TABLES},
            "total_steps": results.total_steps,
        }

    def line_up(self, draft: Draft, setup: int, lane: int) -> Data:
        self.lanes[lane] = Lane(_from_draft(draft).setups[setup].settings)
        return self.lanes[lane].frame()

    def race(self, lane: int, to_step: int) -> Data:
        self.lanes[lane].advance(to_step)
        return self.lanes[lane].frame()


_worker = _Worker()
COMMANDS: dict[str, Callable[..., Any]] = {
    "read": lambda link: _describe(read_comparison(link, worlds=bridge.worlds)),
    "plan": lambda draft: _describe(_from_draft(draft)),
    "link_of_run": lambda draft, run: write_link(_from_draft(draft).experiment(run)),
    "begin": _worker.begin,
    "work": _worker.work,
    "gather": _worker.gather,
    "conclude": _worker.conclude,
    "line_up": _worker.line_up,
    "race": _worker.race,
}
