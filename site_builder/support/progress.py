"""Says what a slow step of the build is doing. A build served from the cache stays quiet."""

import sys
import threading
import time
from collections.abc import Iterator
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
