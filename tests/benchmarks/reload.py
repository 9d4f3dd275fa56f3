"""How long a run of one minute at Max takes to come back, once Python is ready."""

from tests.benchmarks.figure import Figure
from tests.benchmarks.lab_driver import open_lab

# The worker says that it has started before the page asks it for the run.
NOTE_START = """Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data }) => {
      if (data.kind === "started") globalThis.pythonStarted ??= performance.now();
    });
  }
};"""
UNTIL_BACK = """async (steps) => {
  const sleep = () => new Promise((go) => setTimeout(go, 10));
  while (qlab.state().total_steps !== steps || qlab.state().job) await sleep();
  return (performance.now() - pythonStarted) / 1000;
}"""


def measure(page_file):
    with open_lab(page_file) as page:
        page.evaluate("async () => { await openLink('world=cliff'); runAtMax(); }")
        page.wait_for_timeout(60_000)
        page.evaluate("press('pause')")
        page.wait_for_timeout(2000)
        steps = page.evaluate("qlab.state().total_steps")
        page.add_init_script(NOTE_START)
        page.reload()
        seconds = page.evaluate(UNTIL_BACK, steps)
    return [Figure("Steps in the run", steps), Figure("Back after a reload", seconds, "s", 1)]
