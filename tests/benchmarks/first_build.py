"""`qlab build` of the minimal course with an empty cache, against the first release."""

import tempfile
import time
from pathlib import Path

from tests.benchmarks.figure import Figure
from tests.benchmarks.first_release import ROOT, first_tree, qlab


def measure(page, init=("--minimal",), at_most=0.5):
    now, first = (seconds(tree, init) for tree in (ROOT, first_tree()))
    return [
        Figure("First build", now, "s"),
        Figure("The first release's", first, "s"),
        Figure("Ratio", now / first, at_most=at_most),
    ]


def seconds(tree, init):
    with tempfile.TemporaryDirectory() as name:
        course = Path(name)
        qlab(tree, "init", course, *init)
        started = time.perf_counter()
        qlab(
            tree, "build", "--content", course / "content", "--out", course, cache=course / "cache"
        )
        return time.perf_counter() - started
