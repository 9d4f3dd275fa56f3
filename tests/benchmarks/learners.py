"""Steps a second at Max of the learners with many updates a step, against the first release."""

from statistics import median

from tests.benchmarks.figure import Figure
from tests.benchmarks.first_release import first_page
from tests.benchmarks.lab_driver import max_rate, open_lab, open_tab

LEARNERS = ("dqn", "dyna-q", "replay", "q-lambda", "sarsa-lambda")
SEEDS = range(1, 8)


def measure(page_file):
    figures = []
    with open_lab(page_file) as now:
        first = open_tab(now.context.browser, first_page())
        for algo in LEARNERS:
            links = [f"world=cliff&algo={algo}&seed={seed}" for seed in SEEDS]
            rates = [(max_rate(now, link, 1), max_rate(first, link, 1)) for link in links]
            gain = median(new / old for new, old in rates)
            figures += [
                Figure(algo, median(new for new, _ in rates), "steps/s"),
                Figure(f"{algo}, against the first release", gain, "×", at_least=1.5),
            ]
    return figures
