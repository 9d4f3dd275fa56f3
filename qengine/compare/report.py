"""Results as plain data for the charts and the table."""

from itertools import pairwise
from math import inf, isfinite
from typing import TypedDict

from ..settings import SPECS, Settings, has_edited_map
from ..text.wording import _
from ..world.presets import about_world
from .reference import Reference, reference
from .scores import Scores
from .statistics import Estimate
from .verdicts import failure_notes, judge, score_heading

# A mean and its margin.
Interval = tuple[float, float]
# A run's number, its seed, and its score unless it was stopped.
RunScore = tuple[int, int, float | None]


class Row(TypedDict):
    """One set-up, at one point of the sweeps."""

    setup: int
    point: list[float]
    label: str
    finished: int
    stopped: int
    score: str
    interval: Interval | None
    verdict: str
    # A schedule can take a run through a world with no exact values, and so with no error.
    curve: list[Interval | None]


class Axis(TypedDict):
    label: str
    values: list[float]


class View(TypedDict):
    """One measure: a row for each group, and what the chart needs besides."""

    title: str
    method: str
    measure: str
    heading: str
    lower_leads: bool
    unit: str
    length: int
    # How many episodes or steps a point of a curve stands for.
    point_width: int
    x: list[float]
    scored_from: int | None
    setups: list[str]
    colours: list[str]
    sweeps: list[Axis]
    reference: Reference | None
    rows: list[Row]
    winner: int
    # For each set-up, its best row.
    best_rows: list[int]
    notes: list[str]
    problems: list[str]


def build_view(results: Scores, measure: str) -> View:
    comparison = results.comparison
    spec, verdicts = comparison.spec_of(measure), judge(results, measure)
    best_rows = [
        _best(results, measure, comparison.groups_of(setup))
        for setup in range(len(comparison.setups))
    ]
    if comparison.is_exact:
        method, episode = _("Planning is exact, so one run of each is enough."), _("Sweep")
    else:
        method = _("Means of {count} seeds, with 95% intervals.", count=comparison.seeds)
        episode = _("Episode")
    spans = pairwise(comparison.edges)
    return {
        "title": " · ".join(dict.fromkeys(map(_world_title, comparison.settings))),
        "method": method,
        "measure": comparison.label_of(measure),
        "heading": score_heading(results, measure),
        "lower_leads": spec.lower_leads,
        "unit": _("Step") if comparison.unit == "steps" else episode,
        "length": comparison.length,
        "point_width": comparison.edges[1],
        "x": [end if spec.is_final else (start + 1 + end) / 2 for start, end in spans],
        "scored_from": None if spec.is_final else comparison.scored_from,
        "setups": comparison.labels,
        "colours": comparison.colours,
        "sweeps": [
            {"label": _(SPECS[s.key].label), "values": list(s.values)} for s in comparison.sweeps
        ],
        "reference": reference(comparison, measure),
        "rows": [_row(results, measure, *each) for each in enumerate(verdicts.rows)],
        "winner": _best(results, measure, best_rows),
        "best_rows": best_rows,
        "notes": verdicts.notes,
        "problems": failure_notes(results, measure),
    }


def run_scores(results: Scores, measure: str) -> list[list[RunScore]]:
    """For each group, its runs."""
    comparison = results.comparison
    return [
        [
            (number, comparison.seed_of(number), score)
            for number, score in results.run_scores(group, measure).items()
        ]
        for group in range(len(comparison.groups))
    ]


def _row(results: Scores, measure: str, index: int, verdict: str) -> Row:
    group, score = results.comparison.groups[index], results.estimate(index, measure)
    curve = [] if results.comparison.sweeps else results.curve(index, measure)
    return {
        "setup": group.setup,
        "point": list(group.point),
        "label": group.label,
        "finished": len(results.scores(index, measure)),
        "stopped": len(results.failures(index, measure)),
        "score": str(score) if score else "",
        "interval": _interval(score) if score else None,
        "verdict": verdict,
        "curve": [_interval(point) if isfinite(point.mean) else None for point in curve],
    }


def _best(results: Scores, measure: str, groups: list[int]) -> int:
    """A group that lost runs comes after all that did not."""
    sign = 1 if results.comparison.spec_of(measure).lower_leads else -1

    def rank(group: int) -> tuple[bool, float]:
        found = results.estimate(group, measure)
        return bool(results.failures(group, measure)), sign * found.mean if found else inf

    return min(groups, key=rank)


def _world_title(settings: Settings) -> str:
    return _("edited map") if has_edited_map(settings) else about_world(settings.world).title


def _interval(found: Estimate) -> Interval:
    return found.mean, found.margin or 0.0
