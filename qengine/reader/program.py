"""Runs a reader's source, and guards each call into it."""

import ast
import builtins
import sys
from collections.abc import Callable
from textwrap import dedent
from types import CodeType, ModuleType
from typing import Any, NoReturn

from ..rules import Rates
from ..table import RUNAWAY, Diverged, Row
from ..text.wording import _
from ..world import Random
from .chance import draw_with_methods, seeded_module
from .limits import Halt, spending
from .mistakes import FILE_NAME, IN_PAGE, explain_error

MODULE_NAME = "my_code"
GIVEN_NAMES = {"Random": Random, "Rates": Rates, "Row": Row}
_COUNT_PASS = "__count_pass__"


class Program:
    """A fresh module made of the source. Nothing that it defines outlives it."""

    def __init__(self, source: str, draw: Random) -> None:
        self._random_module = seeded_module(draw)
        self.random = draw_with_methods(draw, self._random_module)
        # Dataclasses look their module up by its name.
        module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
        self.names = vars(module)
        self.names["__builtins__"] = {
            **vars(builtins),
            **GIVEN_NAMES,
            "__import__": self._import,
            "input": _no_input,
            "exit": sys.exit,
            "quit": sys.exit,
            _COUNT_PASS: spending.count_pass,
        }
        self._instances: list[object] = []
        self.guard(lambda: exec(_compile(source), self.names))()

    def guard(self, function: Callable[..., Any], line: int | None = None) -> Callable[..., Any]:
        """The same function, with a fresh allowance on each call and any error put in one line."""
        line = line or first_line(function)

        def guarded(*arguments: Any) -> Any:
            spending.passes = spending.printed = 0
            try:
                return function(*arguments)
            except BaseException as error:
                if _is_not_their_mistake(error):
                    raise
                if isinstance(error, MemoryError):
                    self._let_go(error)
                raise explain_error(error, line) from None

        return guarded

    def holds(self, instance: object) -> None:
        """Note an object of theirs that is in use, and may be what fills the memory."""
        self._instances.append(instance)

    def _let_go(self, error: MemoryError) -> None:
        """Free what the code holds, or there would be no room to say what happened."""
        for owner in self._instances:
            getattr(owner, "__dict__", {}).clear()
        self.names.clear()
        link = error.__traceback__
        while link:
            if link.tb_frame.f_code.co_filename == FILE_NAME:
                link.tb_frame.clear()
            link = link.tb_next

    def _import(self, name: str, *more: Any, **options: Any) -> ModuleType:
        return self._random_module if name == "random" else __import__(name, *more, **options)


def first_line(function: object) -> int | None:
    """Where the reader defined this function, if they did."""
    code = getattr(function, "__code__", None)
    return code.co_firstlineno if code and code.co_filename == FILE_NAME else None


def _is_not_their_mistake(error: BaseException) -> bool:
    """Values that overshoot have their own explanation, and Ctrl-C at a terminal still works."""
    if isinstance(error, Diverged):
        return bool(abs(error.args[0]) >= RUNAWAY)
    return isinstance(error, KeyboardInterrupt) and not IN_PAGE


def _compile(source: str) -> CodeType:
    tree = ast.parse(dedent(source.removeprefix("\ufeff").replace("\r\n", "\n")), FILE_NAME)
    for loop in [node for node in ast.walk(tree) if isinstance(node, ast.While)]:
        count = ast.Expr(ast.Call(ast.Name(_COUNT_PASS, ast.Load()), [], []))
        loop.body.insert(0, ast.copy_location(count, loop.test))
    # The page's own modules may be optimised. A reader's asserts must still run.
    return compile(ast.fix_missing_locations(tree), FILE_NAME, "exec", optimize=0)


def _no_input(prompt: object = "") -> NoReturn:
    raise Halt(_("input() cannot ask for anything here. Put the value in the code."))
