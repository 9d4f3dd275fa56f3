"""Says what a slow step is doing. A build served from the cache stays quiet."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def step(label: str) -> Iterator[None]:
    if not sys.stderr.isatty() or threading.current_thread() is not threading.main_thread():
        sys.stderr.write(f"{label}...\n")
        yield
        return
    from rich.console import Console

    console = Console(stderr=True, highlight=False, markup=False)
    started = time.perf_counter()
    with console.status(label, spinner="line"):
        yield
    console.print(f"{label}: {time.perf_counter() - started:.1f} s", style="dim")


@contextmanager
def counting(label: str, total: int) -> Iterator[Callable[[], None]]:
    """A bar on a terminal, and the function that moves it on by one."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.advance(task)
