"""Results as plain data for the charts and the table. web/compare/report.ts has its types."""

from functools import lru_cache
from itertools import pairwise
from math import inf

from ..planning.greedy import greedy_path
from ..planning.optimum import NoOptimum, optimal_q
from ..settings import SPECS, Settings
from ..text.wording import _
from ..world import GridWorld
from .measures import MEASURES
from .plan import Comparison
from .results import Results
from .statistics import Estimate
from .verdicts import failure_notes, judge, score_heading

# Planning on a larger map would hold up the runs.
_MOST_CELLS_TO_PLAN = 400
Data = dict[str, object]


def build_view(results: Results, measure: str) -> Data:
    """One measure: a row for each group, and what the chart needs besides."""
    comparison = results.comparison
    spec, verdicts = MEASURES[comparison.unit][measure], judge(results, measure)
    rows = [
        {
            "setup": group.setup,
            "point": group.point,
            "label": group.label,
            "finished": len(results.scores(index, measure)),
            "stopped": len(results.failures(index)),
            "score": str(score) if (score := results.estimate(index, measure)) else "",
            "interval": _interval(score) if score else None,
            "verdict": verdicts.rows[index],
            "curve": []
            if comparison.sweeps
            else list(map(_interval, results.curve(index, measure))),
        }
        for index, group in enumerate(comparison.groups)
    ]
    spans = pairwise(comparison.edges)
    return {
        "measure": _(spec.label),
        "heading": score_heading(results, measure),
        "lower_leads": spec.lower_leads,
        "unit": _("Step") if comparison.unit == "steps" else _("Episode"),
        "length": comparison.length,
        "point_width": comparison.edges[1],
        "x": [end if spec.is_final else (start + 1 + end) / 2 for start, end in spans],
        "scored_from": None if spec.is_final else comparison.scored_from,
        "setups": comparison.labels,
        "sweeps": [{"label": _(SPECS[s.key].label), "values": s.values} for s in comparison.sweeps],
        "optimum": optimum(comparison, measure),
        "rows": rows,
        "best_rows": [_best_group(results, measure, at) for at in range(len(comparison.setups))],
        "notes": verdicts.notes,
        "problems": failure_notes(results),
    }


def run_scores(results: Results, measure: str) -> list[list[tuple[int, int, float | None]]]:
    """For each group, its runs: number, seed, and score unless it was stopped."""
    comparison = results.comparison
    index = list(MEASURES[comparison.unit]).index(measure)
    return [
        [
            (number, comparison.seed_of(number), None if run.failure else run.score(index))
            for number, run in results.runs(group).items()
        ]
        for group in range(len(comparison.groups))
    ]


def optimum(comparison: Comparison, measure: str) -> float | None:
    """What the best policy scores, if all groups share that and it is known exactly."""
    keys = [key for key, spec in SPECS.items() if spec.of_world or key == "gamma"]
    tasks = {tuple(getattr(group.settings, key) for key in keys) for group in comparison.groups}
    if len(tasks) > 1 or len(comparison.groups[0].settings.map) > _MOST_CELLS_TO_PLAN:
        return None
    optima = _optima(comparison.groups[0].settings)
    return optima.get(measure) if comparison.unit == "episodes" or measure == "value" else None


@lru_cache(maxsize=1)
def _optima(settings: Settings) -> dict[str, float]:
    world = GridWorld(settings)
    try:
        q = optimal_q(world, settings.gamma)
    except NoOptimum:
        return {}
    optima = {"value": max(q[world.start] or [0.0])}
    if settings.gamma == 1:
        optima["reward"] = optima["value"]
    if not world.slip and (path := greedy_path(world, q)).ending in ("goal", "exit", "pit"):
        optima["steps"] = path.moves
    return optima


def _best_group(results: Results, measure: str, setup: int) -> int:
    comparison = results.comparison
    sign = 1 if MEASURES[comparison.unit][measure].lower_leads else -1

    def rank(group: int) -> tuple[bool, float]:
        found = results.estimate(group, measure)
        return bool(results.failures(group)), sign * found.mean if found else inf

    return min(comparison.groups_of(setup), key=rank)


def _interval(found: Estimate) -> tuple[float, float]:
    return found.mean, found.margin or 0.0
