"""The page's memory over a minute at Max and over 400 resets. It reads Linux's /proc."""

import re
from pathlib import Path

from tests.benchmarks.figure import Figure
from tests.benchmarks.lab_driver import open_lab

RESETS = """async (count) => {
  for (let done = 0; done < count; done++) {
    press("hundred");
    await until(() => stepsShown() > 0);
    press("reset");
    await until(() => stepsShown() === 0);
  }
}"""


def measure(page_file):
    with open_lab(page_file) as page:
        page.evaluate(RESETS, 100)
        before_resets = megabytes(page)
        page.evaluate(RESETS, 400)
        after_resets = megabytes(page)
        page.evaluate("runAtMax()")
        page.wait_for_timeout(15_000)
        early = megabytes(page)
        page.wait_for_timeout(60_000)
        late = megabytes(page)
        episodes = page.evaluate("qlab.state().episode")
    return [
        Figure("After 100 resets", before_resets, "MB"),
        Figure("Growth over 400 more", after_resets / before_resets, "×", at_most=1.1),
        Figure("After 15 s at Max", early, "MB"),
        Figure("Growth over a minute more", late / early, "×", at_most=1.1),
        Figure("Episodes by then", episodes),
    ]


def megabytes(page):
    """The resident memory of the process that holds the page and its worker."""
    return max(renderer_megabytes(page))


def renderer_megabytes(page):
    page.request_gc()
    page.wait_for_timeout(1000)
    session = page.context.browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    statuses = [
        Path(f"/proc/{process['id']}/status").read_text()
        for process in processes
        if process["type"] == "renderer"
    ]
    return [int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1000 for status in statuses]
