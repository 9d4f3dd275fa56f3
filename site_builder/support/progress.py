"""Says what a slow step of the build is doing. A build served from the cache stays quiet."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console


@contextmanager
def step(label: str) -> Iterator[None]:
    console = Console(stderr=True, highlight=False, markup=False)
    started = time.perf_counter()
    if console.is_terminal:
        with console.status(label, spinner="line"):
            yield
        console.print(f"{label}: {time.perf_counter() - started:.1f} s", style="dim")
    else:
        console.print(f"{label}...")
        yield
