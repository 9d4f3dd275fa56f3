"""The experiment on a command line, as run, link and figure take it."""

import contextlib
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from qengine import Experiment, LabError, Result, read_link, read_saved, write_link
from qengine.experiments.fragment import read_pairs
from qengine.experiments.links import Link
from site_builder.cli.options import author_worlds
from site_builder.support.errors import BuildError
from site_builder.support.files import read_text
from site_builder.support.locations import bundled_content, find_content

ExperimentArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="KEY=VALUE|LINK|FILE",
        help="Settings, a link in quotes, or a saved experiment. Later ones win.",
        show_default=False,
    ),
]
CodeOption = Annotated[
    Path | None, typer.Option(metavar="FILE.py", help="Use your own Python as the algorithm.")
]
AllowCodeOption = Annotated[
    bool,
    typer.Option(
        "--allow-code", help="Run the Python in a link or file. It can do anything that you can."
    ),
]
_STEPS_PER_SLICE = 2000


def read_words(words: list[str] | None, code: Path | None, content: Path | None) -> Link:
    """What the settings, links and saved files on a command line add up to.

    A demo's link keeps its id, and holds the run that the demo ends on.
    """
    if is_comparison(words or []):
        raise LabError("This is a comparison. Give it to qlab compare.")
    texts = [_saved_as_link(Path(word)) if _is_file(word) else word for word in words or []]
    worlds = author_worlds(content)
    link = read_link(*texts, worlds=worlds, overrides=code_settings(code))
    if link.demo is None:
        return link
    if link.experiment != read_link(worlds=worlds).experiment:
        raise LabError("A demo brings its own settings. Give demo=ID alone, or settings alone.")
    from site_builder.features.lesson.demos import demo_link

    folder = find_content(content) or bundled_content()
    ending = demo_link(folder, worlds, link.demo)
    return Link(ending.experiment, {**ending.display, **link.display}, link.demo)


@contextlib.contextmanager
def running(link: Link, code_allowed: bool) -> Iterator[None]:
    """Around a run: code runs only with consent, and what it prints stays out of the result."""
    settings = link.experiment.settings
    if settings.algo == "custom":
        from qengine.reader import allow_code

        if code_allowed:
            allow_code()
        else:
            show_code(settings.code)
    with contextlib.redirect_stdout(sys.stderr):
        yield


def show_code(code: str) -> None:
    """Print code for its reader to judge, with no character that could steer the terminal."""
    shown = (c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in code)
    print("".join(shown), file=sys.stderr)


def code_settings(code: Path | None) -> dict[str, str]:
    return {"algo": "custom", "code": read_text(code)} if code else {}


def is_comparison(words: list[str]) -> bool:
    return any("compare" in read_pairs(word)[0] for word in words if not _is_file(word))


def _is_file(word: str) -> bool:
    return word.lower().endswith(".json") or ("=" not in word and Path(word[:255]).is_file())


def _saved_as_link(path: Path) -> str:
    try:
        saved = read_saved(read_text(path))
    except LabError as error:
        raise BuildError(str(error), path) from None
    return write_link(saved.experiment, saved.display)


def train(experiment: Experiment) -> Result:
    """Run to the end, with a progress bar on a terminal once it has taken a moment."""
    result, started = Result(experiment), time.monotonic()
    while result.progress < 1 and (time.monotonic() - started < 0.5 or not sys.stderr.isatty()):
        result.train(_STEPS_PER_SLICE)
    if result.progress < 1:
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Training", total=1)
            while result.progress < 1:
                bar.update(task, completed=result.train(_STEPS_PER_SLICE).progress)
    return result
