"""Starts the browsers that the tests and benchmarks drive. A missing one is an error."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright
from selenium import webdriver

PATIENCE_S = 120

# Gives the milliseconds from the start of navigation until the lab has its Python.
UNTIL_READY = """async () => {
  const page = document.documentElement;
  while (page.dataset.engine === "loading") {
    await new Promise((wake) => new MutationObserver(wake).observe(page, { attributes: true }));
  }
  if (page.dataset.engine !== "ready") throw new Error("Python did not start");
  return performance.now();
}"""


def tool(name):
    path = shutil.which(name)
    assert path, f"{name} is not on PATH. docs/development.md says how to install it."
    return path


def system_chromium():
    """The headless shell opens pages most cheaply. None means Playwright's own download."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def playwright_chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_chromium(), args=flags)
        yield browser
        browser.close()


@contextmanager
def chromium():
    with playwright_chromium() as browser:
        page = browser.new_page()

        def evaluate(url, function):
            page.goto(url)
            return page.evaluate(function)

        yield evaluate


@contextmanager
def firefox_driver(downloads=None):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or tool("firefox")
    options.add_argument("-headless")
    if downloads:
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
    with webdriver.Firefox(options, webdriver.FirefoxService(tool("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit_driver(downloads=None):
    options = webdriver.WebKitGTKOptions()
    found = sorted(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
    options.binary_location = str(found[-1]) if found else tool("MiniBrowser")
    options.add_argument("--automation")
    with _virtual_screen() as display:
        environment = os.environ | {"DISPLAY": display}
        if downloads:
            (downloads / "user-dirs.dirs").write_text(f'XDG_DOWNLOAD_DIR="{downloads}"\n')
            environment["XDG_CONFIG_HOME"] = str(downloads)
        service = webdriver.WebKitGTKService(tool("WebKitWebDriver"), env=environment)
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


@contextmanager
def firefox():
    with firefox_driver() as driver:
        yield _evaluator(driver)


@contextmanager
def webkit():
    with webkit_driver() as driver:
        yield _evaluator(driver)


# Each gives `evaluate(url, function)`: load the page, and await a JavaScript function's result.
BROWSERS = {"Chromium": chromium, "Firefox": firefox, "WebKit": webkit}
# Each gives Selenium's driver, for real clicks, keys and touches.
DRIVERS = {"Firefox": firefox_driver, "WebKit": webkit_driver}


def _evaluator(driver):
    driver.set_script_timeout(PATIENCE_S)

    def evaluate(url, function):
        driver.get(url)
        return driver.execute_script(f"return ({function})()")

    return evaluate


@contextmanager
def _virtual_screen():
    command = [tool("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
