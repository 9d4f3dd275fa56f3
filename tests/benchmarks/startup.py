"""From opening the file to Python being ready, against stock Pyodide, in a fresh browser each."""

import time
from statistics import median

from tests.benchmarks.figure import Figure
from tests.benchmarks.first_release import first_page
from tests.benchmarks.stock import stock_page
from tests.browsers import BROWSERS, UNTIL_READY

SETTLE_S = 1.5  # A browser that has just started is still busy with itself.
LINK = "#world=cliff&algo=sarsa&alpha=0.3&seed=7"


def measure(page, browser="Chromium", rounds=11):
    visits = {
        "The lab": (page.as_uri(), UNTIL_READY),
        "The lab, with a link's settings": (page.as_uri() + LINK, UNTIL_READY),
        "The first release": (first_page().as_uri(), UNTIL_READY),
        "Stock Pyodide": (stock_page(page.parent).as_uri(), "async () => (await stock).readyMs"),
    }
    times = [[ready_ms(browser, *visit) for visit in visits.values()] for _ in range(rounds)]
    medians = dict(zip(visits, map(median, zip(*times, strict=True)), strict=True))
    *ours, stock = visits
    return [
        *(Figure(f"{name} is ready", ms, "ms") for name, ms in medians.items()),
        *(
            Figure(f"{name}, against stock", medians[name] / medians[stock], at_most=target)
            for name, target in zip(ours, (0.33, 0.33, None), strict=True)
        ),
    ]


def ready_ms(browser, url, function):
    with BROWSERS[browser]() as evaluate:
        time.sleep(SETTLE_S)
        return evaluate(url, function)
