"""Starts the confined Python, and steps through jobs in it. docs/homework.md has the limits."""

import base64
import contextlib
import inspect
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, Self

from pydantic import BaseModel, ValidationError

from qengine import LabError
from qengine.agents.course import course
from site_builder.confinement import printable
from site_builder.runtime.layers import engine_layer, numpy_layer, stdlib_layer
from site_builder.support.errors import BuildError
from site_builder.support.toolchain import npm_file, start_confined

SECONDS = 10.0
MEMORY_BYTES = 512 * 2**20


class Stopped(LabError):
    """The code used up its time, or broke the interpreter."""


class _Reply(BaseModel):
    """What inside.py says. The code shares its interpreter, so it could say anything."""

    value: Any = None
    done: bool = False
    error: str | None = None
    printed: str = ""


class Sandbox:
    """One Deno process, for one thread. It starts on first use."""

    def __init__(
        self,
        *,
        numpy: bool = False,
        seconds: float = SECONDS,
        strings: Mapping[str, str] | None = None,
        echo: bool = True,
    ) -> None:
        """`echo` passes on what the code prints, to standard error."""
        self._seconds, self._strings, self._echo = seconds, dict(strings or {}), echo
        self._files = {
            "engine.zip": engine_layer(),
            "inside.py": Path(__file__).with_name("inside.py").read_bytes(),
            **({"numpy.zip": numpy_layer()} if numpy else {}),
        }
        self._pipes: tuple[IO[str], IO[str]] | None = None
        self._memory = 0
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._close()

    def run(self, job: Callable[..., Iterator[object]], *arguments: object) -> Iterator[Any]:
        """What a generator function yields in a fresh interpreter, as JSON data.

        The time limit holds from each yield to the next. The function's module is one of the
        engine's, or imports nothing else. Whatever comes back may have been forged by the code.
        """
        if self._memory > MEMORY_BYTES:
            self._close()  # Deno keeps the memory of earlier interpreters.
        module = sys.modules[job.__module__]
        request = {
            "module": module.__name__,
            "source": None if module.__name__.startswith("qengine.") else inspect.getsource(module),
            "function": job.__name__,
            "arguments": arguments,
            "strings": self._strings,
            "course": course(),
        }
        reply = self._ask(json.dumps(request))
        while not reply.done:
            yield reply.value
            reply = self._ask("")

    def _ask(self, request: str) -> _Reply:
        requests, replies = self._pipes or self._start()
        try:
            print(request, file=requests, flush=True)
            outcome = json.loads(replies.readline())
        except (OSError, ValueError):
            self._close()
            outcome = {"crash": "its process ended"}
        self._memory = outcome.get("memory", 0)
        if "late" in outcome:
            raise Stopped(f"The code was still running after {self._seconds:g} seconds.")
        try:
            reply = _Reply.model_validate_json(outcome.get("reply", ""))
        except ValidationError:
            cause = str(outcome.get("crash")).strip().rpartition("\n")[2][:200]
            raise Stopped(f"The code crashed Python ({printable(cause)}).") from None
        if self._echo:
            sys.stderr.write(printable(reply.printed))
        if reply.error is not None:
            raise LabError(printable(reply.error))
        return reply

    def _start(self) -> tuple[IO[str], IO[str]]:
        runtime = {
            "wasm": _base64(npm_file("pyodide", "pyodide.asm.wasm").read_bytes()),
            "stdlib": _base64(stdlib_layer()),
            "files": {name: _base64(data) for name, data in self._files.items()},
            "memoryLimit": MEMORY_BYTES,
            "patienceMs": round(1000 * self._seconds),
        }
        process = self._cleanup.enter_context(start_confined("build/confined.ts"))
        self._cleanup.callback(process.kill)
        assert process.stdin
        assert process.stdout
        with contextlib.suppress(OSError):
            print(json.dumps(runtime), file=process.stdin, flush=True)
        # A sandbox that never worked must not pass for a mistake in someone's code.
        if (greeting := process.stdout.readline()) != "ready\n":
            raise BuildError(f"Deno could not start Python: {greeting}{process.stdout.read()}")
        self._pipes = process.stdin, process.stdout
        return self._pipes

    def _close(self) -> None:
        self._pipes = None
        with contextlib.suppress(OSError):  # Closing flushes a pipe that may be broken.
            self._cleanup.close()


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
