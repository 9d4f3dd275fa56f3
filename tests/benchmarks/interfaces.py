"""The same jobs, small and large, through the Python API, the command line and the page."""

import subprocess
import sys
import time
from functools import partial

import qengine
from tests.benchmarks.figure import Figure
from tests.benchmarks.lab_driver import open_lab, random_world

JOBS = {
    "cliff, 500 episodes": "world=cliff&episodes=500",
    "slippery 50 × 50, a million steps": random_world(50, seed=5) + "&slip=0.1&steps=1000000",
    "DQN on classic, 200 episodes": "algo=dqn&episodes=200",
}


def measure(page_file):
    figures = []
    with open_lab(page_file) as page:
        page.evaluate("qlab.run('episodes=1')")
        ways = {
            "Python": lambda link: qengine.run(link).to_json(),
            "qlab run": lambda link: subprocess.check_output(
                [sys.executable, "-m", "site_builder", "run", link, "--json"]
            ),
            "qlab.run() in the page": partial(
                page.evaluate, "async (link) => { await qlab.run(link); }"
            ),
            "a link in the lab": partial(page.evaluate, "(link) => openLink(link)"),
        }
        for job, link in JOBS.items():
            seconds = {}
            for way, do in ways.items():
                started = time.perf_counter()
                do(link)
                seconds[way] = time.perf_counter() - started
            figures += [Figure(f"{job}: {way}", taken, "s") for way, taken in seconds.items()]
            if "steps=1000000" in link:
                ratio = seconds["a link in the lab"] / seconds["qlab.run() in the page"]
                figures.append(Figure(f"{job}: the link against qlab.run()", ratio, "×", 1.2))
    return figures
