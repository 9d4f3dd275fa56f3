"""Five embedded labs on one page, each a screen below the last. It reads Linux's /proc."""

from qengine.experiments.embed import embed_code
from tests.benchmarks.figure import Figure
from tests.benchmarks.memory import renderer_megabytes
from tests.browsers import UNTIL_READY, playwright_chromium

ENGINE = "document.documentElement.dataset.engine"


def measure(page):
    frames = (embed_code(f"{page.as_uri()}#view=lab&seed={seed}", "Lab") for seed in range(5))
    host = page.with_name("host.html")
    host.write_text("<!doctype html>" + "<p style='height: 100vh'></p>".join(frames))
    with playwright_chromium() as browser:
        tab = browser.new_page(viewport={"width": 1280, "height": 720})
        tab.goto(host.as_uri())
        ready = tab.frames[1].evaluate(UNTIL_READY)
        tab.wait_for_timeout(10_000)
        started = sum(frame.evaluate(ENGINE) == "ready" for frame in tab.frames[1:])
        memory = sum(renderer_megabytes(tab))
    return [
        Figure("The lab in view is ready", ready / 1000, "s"),
        Figure("Labs that started Python", started, at_most=1),
        Figure("Memory", memory, "MB"),
    ]
