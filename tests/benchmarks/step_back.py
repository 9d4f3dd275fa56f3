"""Step back, after three million steps of a reader's own rule."""

import qengine
from tests.benchmarks.figure import Figure
from tests.benchmarks.lab_driver import open_lab

STEPS = 3_000_000
CODE = """def update(old, reward, ahead, next_action, rates):
    return old + rates.alpha * (reward + rates.gamma * ahead.best - old)
"""
REACH = "(steps) => until(() => stepsShown() === steps && !qlab.state().job)"


def measure(page_file):
    settings = qengine.make_settings({"world": "cliff", "algo": "custom", "code": CODE})
    link = qengine.write_link(qengine.Experiment(settings, steps=STEPS))
    times = []
    with open_lab(page_file) as page:
        page.evaluate("(link) => { location.hash = link }", link)
        page.get_by_role("button", name="Run this code").click()
        page.evaluate(REACH, STEPS)
        for back in range(1, 6):
            started = page.evaluate("press('back'), performance.now()")
            page.evaluate(REACH, STEPS - back)
            times.append((page.evaluate("performance.now()") - started) / 1000)
    return [Figure("The slowest of five steps back", max(times), "s", at_most=0.3)]
