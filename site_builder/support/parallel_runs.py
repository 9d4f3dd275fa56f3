"""A comparison's runs, spread over the processor's cores."""

import os
import signal
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context, parent_process
from threading import Thread

from qengine.agents.course import Course, course, use_course
from qengine.compare import Comparison, Results, write_comparison
from qengine.compare.cost import check_cost
from qengine.compare.trial import Runner, Summary, SummaryJson, make_runs
from qengine.text.errors import LabError
from qengine.text.wording import use_translations

# The most that Windows can wait on.
MAX_WORKERS = 61
_runner: Runner


def run_comparison(
    comparison: Comparison,
    workers: int | None = None,
    on_run: Callable[[], object] = lambda: None,
    strings: Mapping[str, str] | None = None,
    own_code: Collection[str] = (),
) -> Results:
    """Make every run, calling `on_run` after each.

    The caller has consent for any code in it. Code that is not among its `own_code` is confined.
    """
    check_cost(comparison)
    results = Results(comparison)
    for code, numbers in comparison.runs_by_code().items():
        if code is None or code in own_code:
            summaries = _in_processes(comparison, numbers, workers, strings, code is not None)
        else:
            summaries = _confined(comparison, numbers, "numpy" in code)
        for number, summary in zip(numbers, summaries, strict=True):
            results.summaries[number] = summary
            on_run()
    return results


def _in_processes(
    comparison: Comparison,
    numbers: list[int],
    workers: int | None,
    strings: Mapping[str, str] | None,
    runs_code: bool,
) -> Iterator[Summary]:
    pool = ProcessPoolExecutor(
        min(workers or os.cpu_count() or 1, len(numbers), MAX_WORKERS),
        # A fork would copy the progress bar's thread in mid-write, and Windows has no fork.
        get_context("spawn"),
        _begin,
        (comparison, course(), dict(strings or {}), runs_code),
    )
    try:
        yield from pool.map(_finish, numbers, chunksize=1 + len(numbers) // 1000)
    except BrokenExecutor:
        raise LabError("A worker process died. If memory ran out, use fewer workers.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _confined(comparison: Comparison, numbers: list[int], needs_numpy: bool) -> Iterator[Summary]:
    """Once the code has had to be ended, its other runs count as stopped, as in the page."""
    from pydantic import TypeAdapter

    from site_builder.confinement import printable
    from site_builder.confinement.sandbox import Sandbox

    size, left = len(comparison.recorded) * len(comparison.edges), len(numbers)
    read, reason = TypeAdapter(SummaryJson).validate_python, "The code gave no result."
    with Sandbox(numpy=needs_numpy) as sandbox:
        try:
            replies = sandbox.run(make_runs, write_comparison(comparison), numbers)
            for reply in islice(filter(None, replies), left):
                steps, packed, failure = read(reply)
                summary = Summary.from_json(steps, packed, failure and printable(failure))
                if len(summary.numbers) != (0 if failure else size):
                    break
                left -= 1
                yield summary
        except ValueError as error:  # What comes back may have been forged by the code.
            reason = str(error) if isinstance(error, LabError) else reason
    yield from [Summary.from_json(0, "", reason)] * left


def _begin(comparison: Comparison, own: Course, strings: dict[str, str], runs_code: bool) -> None:
    global _runner  # noqa: PLW0603 (a worker serves one comparison)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends a worker with no traceback.
    Thread(target=_end_with_parent, daemon=True).start()
    use_translations(strings)
    use_course(*own)
    if runs_code:
        from qengine.reader import allow_code

        allow_code()
        sys.stdout = sys.stderr  # What the code prints is no part of the table.
    _runner = Runner(comparison)


def _end_with_parent() -> None:
    """A parent that is killed gets no chance to end its workers."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _finish(number: int) -> Summary:
    return _runner.finish(number)
