"""Steps a second at Max while the page draws, against the plain loop in stock Pyodide."""

import inspect
from statistics import median

from tests.benchmarks import plain_loop
from tests.benchmarks.figure import Figure
from tests.benchmarks.lab_driver import max_rate, open_lab, random_world
from tests.benchmarks.stock import stock_page

ROUNDS = 5
PLAIN = inspect.getsource(plain_loop) + "\nsteps_per_second(400_000)\nsteps_per_second(1_000_000)"


def measure(page_file):
    stock = stock_page(page_file.parent, PLAIN)
    with open_lab(page_file) as page:
        rounds = [
            (max_rate(page, f"world=cliff&seed={seed}"), plain_rate(page.context.browser, stock))
            for seed in range(1, ROUNDS + 1)
        ]
        ours, plain = (median(rates) for rates in zip(*rounds, strict=True))
        ratio = median(lab / baseline for lab, baseline in rounds)
        figures = [
            Figure("Q-learning on the cliff at Max", ours, "steps/s"),
            Figure("The plain loop", plain, "steps/s"),
            Figure("Ratio", ratio, at_least=2),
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


def plain_rate(browser, stock):
    with browser.new_page() as page:
        page.goto(stock.as_uri())
        return page.evaluate("async () => (await window.stock).result")
