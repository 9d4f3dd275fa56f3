"""Steps a second at Max while the page draws, against the plain loop in stock Pyodide."""

import inspect
import time
from statistics import median

from tests.benchmarks import plain_loop
from tests.benchmarks.figure import Figure
from tests.benchmarks.lab_driver import max_rate, open_lab, random_world
from tests.benchmarks.stock import stock_page

SEEDS, TURNS = range(1, 6), 5
PLAIN = inspect.getsource(plain_loop) + "\nsteps_per_second(1_000_000)"


def measure(page_file):
    with open_lab(page_file) as page:
        stock = page.context.browser.new_page()
        stock.goto(stock_page(page_file.parent, PLAIN).as_uri())
        stock.evaluate("stock")
        # The machine's speed drifts from second to second, so the two take short turns.
        turns = [
            (max_rate(page, link, 0.7), plain_rate(stock))
            for seed in SEEDS
            for link in [f"world=cliff&seed={seed}", *[None] * (TURNS - 1)]
        ]
        ours, plain = (median(rates) for rates in zip(*turns, strict=True))
        figures = [
            Figure("Q-learning on the cliff at Max", ours, "steps/s"),
            Figure("The plain loop", plain, "steps/s"),
            Figure("Ratio", median(lab / baseline for lab, baseline in turns), at_least=2),
        ]
        worlds = {
            "classic": "world=classic",
            "frozen-lake-8x8": "world=frozen-lake-8x8",
            "a random 50 × 50 map": random_world(50),
            "the same with slip 0.2": random_world(50) + "&slip=0.2",
        }
        for name, link in worlds.items():
            figures.append(Figure(f"Q-learning on {name}", max_rate(page, link, 2), "steps/s"))
    return figures


def plain_rate(stock):
    time.sleep(0.8)  # The paused lab stores its run, which must not slow the baseline.
    return stock.evaluate("runPython('steps_per_second(500_000)')")
