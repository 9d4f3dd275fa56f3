"""Steps a second at Max of the other one-step learners, as a share of Q-learning's."""

from statistics import median

from tests.benchmarks.figure import Figure
from tests.benchmarks.lab_driver import max_rate, open_lab

LEARNERS = ("sarsa", "expected-sarsa", "double-q")


def measure(page_file):
    shares = {algo: [] for algo in LEARNERS}
    with open_lab(page_file) as page:
        for seed in range(5):
            # Q-learning is timed again in each round, since a shared machine's speed drifts.
            baseline = max_rate(page, f"world=cliff&seed={seed}", 1.5)
            for algo, found in shares.items():
                found.append(max_rate(page, f"world=cliff&algo={algo}&seed={seed}", 1.5) / baseline)
    return [Figure(algo, median(found), at_least=0.5) for algo, found in shares.items()]
