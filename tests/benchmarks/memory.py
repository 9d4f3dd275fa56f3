"""The page's memory over ten minutes at Max and over 1,000 resets. It reads Linux's /proc."""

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
        page.evaluate(RESETS, 200)
        before_resets = megabytes(page)
        page.evaluate(RESETS, 1000)
        after_resets = megabytes(page)
        page.evaluate("runAtMax()")
        page.wait_for_timeout(60_000)
        early = megabytes(page)
        page.wait_for_timeout(540_000)
        late = megabytes(page)
        episodes = page.evaluate("qlab.state().episode")
    return [
        Figure("After 200 resets", before_resets, "MB"),
        Figure("Growth over 1,000 more", after_resets / before_resets, "×", at_most=1.1),
        Figure("After one minute at Max", early, "MB"),
        Figure("Growth by the tenth minute", late / early, "×", at_most=1.1),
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
