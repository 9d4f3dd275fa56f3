"""Gzipped over 1.5 Mbit/s: how soon a demo plays, when its button is pressed as it appears."""

from tests.benchmarks.figure import Figure
from tests.browsers import UNTIL_READY, playwright_chromium
from tests.slow_server import serve_slowly

PLAY = """async () => {
  const sleep = () => new Promise((go) => setTimeout(go, 20));
  const button = () => document.querySelector(".demo .play");
  while (!button()) await sleep();
  button().click();
  const caption = document.getElementById("lab-caption");
  while (caption.hidden || !caption.innerText.trim()) await sleep();
  const captioned = performance.now(), steps = qlab.state().total_steps;
  while (qlab.state().total_steps === steps) await sleep();
  return [captioned, performance.now()];
}"""


def measure(page):
    with serve_slowly(page, 1.5e6 / 8) as url, playwright_chromium() as browser:
        tab = browser.new_page(viewport={"width": 1280, "height": 720})
        tab.goto(url, wait_until="commit")
        captioned, moved = tab.evaluate(PLAY)
        ready = tab.evaluate(UNTIL_READY)
    return [
        Figure("The first demo has begun", captioned / 1000, "s", at_most=5),
        Figure("Its agent has moved, after the first caption", moved / 1000, "s"),
        Figure("Python is ready", ready / 1000, "s"),
    ]
