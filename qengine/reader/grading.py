"""Judges an answer to an exercise by what it does.

A case is a few lines of Python whose last gives a result. The build records what the reference
solution makes of each; an answer passes if it comes to the same, by whatever route.
"""

import ast
import builtins
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from math import isclose, isfinite, sqrt
from numbers import Real
from random import Random as Generator
from typing import Any, TypedDict

from ..experiments.links import read_link
from ..text.mistake import details_of
from ..text.wording import _
from ..training import RunStopped
from .limits import console
from .mistakes import CodeError, brief
from .program import GIVEN_NAMES, Program, first_line
from .trial import try_run

ANSWER_TRIES = 4000
REFERENCE_TRIES = 40_000
# A correct answer strays this many standard errors about once in a million comparisons.
_MOST_STANDARD_ERRORS = 5
_MOST_SHOWN_OUTCOMES = 6
_DRAWS = {"u", "random"}
_LONGEST_CALL = 44


class Slip(TypedDict):
    """A known wrong answer: the first case that it fails, its result there, and what to say."""

    case: int
    result: Any
    error: str | None
    why: str


class Key(TypedDict):
    """All that is needed to mark one exercise."""

    by_chance: bool  # Results are random, so how often each comes up is what is compared.
    cases: list[str]
    expected: list[Any]
    slips: list[Slip]
    trial: str | None  # A link on which a right answer also has to run, as the solution does.


class Outcome(TypedDict, total=False):
    result: Any
    error: dict[str, Any]


class Case:
    def __init__(self, text: str, by_position: bool = True) -> None:
        self.tree = ast.parse(text, "<case>")
        tree = ast.parse(text, "<case>")
        last = tree.body.pop() if tree.body else None
        if not isinstance(last, ast.Expr):
            raise SyntaxError("the last line must be an expression, which gives the result")
        names = [node for node in ast.walk(self.tree) if isinstance(node, ast.Name)]
        assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        ours = {*assigned, *_DRAWS, *GIVEN_NAMES, *vars(builtins)}
        self.needs = [name.id for name in names if name.id not in ours]
        # Keywords label the inputs for the reader, who is free to name the parameters otherwise.
        for node in [*ast.walk(tree), *ast.walk(last)] if by_position else []:
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) not in ours:
                node.args += [keyword.value for keyword in node.keywords]
                node.keywords = []
        self._setup = compile(tree, "<case>", "exec")
        self._result = compile(ast.Expression(last.value), "<case>", "eval")

    def result(self, program: Program, tries: int | None) -> Any:
        """The result as plain data or, after a number of tries, the share of each result."""
        for name in self.needs:
            if name not in program.names:
                raise CodeError(_("The checker needs {name}, which is not defined.", name=name))
        scope = {**program.names, "random": program.random}

        def once() -> Any:
            scope["u"] = program.random()
            exec(self._setup, scope)
            return _plain(eval(self._result, scope))

        line = first_line(program.names[self.needs[0]]) if self.needs else None
        guarded = program.guard(once, line)
        if tries is None:
            return guarded()
        counts = Counter(_show(guarded()) for _try in range(tries))
        return {outcome: counts[outcome] / tries for outcome in sorted(counts)}

    def __str__(self) -> str:
        """As written, with each argument of a long call on a line of its own."""
        lines = []
        for statement in self.tree.body:
            text, call = ast.unparse(statement), getattr(statement, "value", None)
            if isinstance(call, ast.Call) and len(text) > _LONGEST_CALL:
                opening = text.removesuffix(ast.unparse(call)) + ast.unparse(call.func)
                inside = [f"    {ast.unparse(part)}," for part in [*call.args, *call.keywords]]
                text = "\n".join([f"{opening}(", *inside, ")"])
            lines.append(text)
        return "\n".join(lines)


def record(solution: str, case: str, by_chance: bool) -> Any:
    """What the reference solution makes of a case."""
    program = Program(solution, Generator(0).random)
    return Case(case, by_position=False).result(program, REFERENCE_TRIES if by_chance else None)


def grade(source: str, key: Key) -> dict[str, Any]:
    """`{"passed": count}`, with the first case that fails or the error of the trial run."""
    return judge(attempt(source, key["cases"], key["by_chance"], key["trial"]), key)


def is_right(verdict: Mapping[str, Any], key: Key) -> bool:
    return verdict["passed"] == len(key["cases"]) and "error" not in verdict


def attempt(source: str, cases: list[str], by_chance: bool, trial: str | None) -> Iterator[Outcome]:
    """How loading the source went, then each case, then the trial run. It stops at an error.

    This half runs the reader's code, so it is not told what is expected.
    """
    console.clear()
    try:
        program = Program(source, Generator(1).random)
        yield {}
        for index, text in enumerate(cases):
            if index:
                console.clear()  # What is printed belongs with the case that is shown.
            yield {"result": Case(text).result(program, ANSWER_TRIES if by_chance else None)}
        if trial is not None:
            printed = console.read_back()
            try_run(source, read_link(trial).experiment.settings)
            console.clear()
            console.write(printed)
        yield {}
    except RunStopped as error:
        yield {"error": dict(details_of(error))}


def judge(outcomes: Iterable[Outcome], key: Key) -> dict[str, Any]:
    """The other half, which runs none of their code."""
    coming = iter(outcomes)
    if error := next(coming).get("error"):
        return {"passed": 0, "error": error}
    by_chance = key["by_chance"]
    agree, show = (_same_shares, _show_shares) if by_chance else (_same, _show)
    for index, (text, expected) in enumerate(zip(key["cases"], key["expected"], strict=True)):
        outcome = next(coming)
        error = outcome.get("error")
        result: Any = outcome.get("result")
        if not error and agree(result, expected):
            continue
        failure = {"passed": index, "inputs": str(Case(text)), "expected": show(expected)}
        slips = [slip for slip in key["slips"] if slip["case"] == index]
        if error:
            kind = _kind(error["reason"])
            why = next((slip["why"] for slip in slips if slip["error"] == kind), "")
            return {**failure, "error": error, "why": why}
        alike = [slip for slip in slips if not slip["error"] and agree(result, slip["result"])]
        why = alike[0]["why"] if alike else ""
        if result is None or result == {"None": 1.0}:
            why = _("A function gives None when it ends without a return.")
        got = show(result)
        if got == failure["expected"] and not by_chance:
            got, failure["expected"] = brief(result), brief(expected)
        return {**failure, "got": got, "result": result, "why": why}
    error = next(coming).get("error")
    return {"passed": len(key["cases"]), **({"error": error} if error else {})}


def slip_from(failure: Mapping[str, Any], why: str) -> Slip:
    """Remember how a wrong answer failed, to know it again."""
    error = _kind(failure["error"]["reason"]) if "error" in failure else None
    return Slip(case=failure["passed"], result=failure.get("result"), error=error, why=why)


def _kind(reason: str) -> str:
    """An error's name. The rest of its wording differs between versions of Python."""
    return reason.partition(":")[0]


def _plain(value: Any) -> Any:
    """As JSON holds it, so that a tuple, a list and an array of the same numbers are equal."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, Real):
        return float(value) if isfinite(value) else str(float(value))
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return _plain(value.tolist()) if hasattr(value, "tolist") else brief(value)


def _same(result: Any, expected: Any) -> bool:
    match result, expected:
        case float(), float():
            return isclose(result, expected, rel_tol=1e-9, abs_tol=1e-9)
        case list(), list() if len(result) == len(expected):
            return all(map(_same, result, expected))
        case dict(), dict() if result.keys() == expected.keys():
            return all(_same(result[key], expected[key]) for key in expected)
    return bool(result == expected)


def _same_shares(result: dict[str, float], expected: dict[str, float]) -> bool:
    def within_noise(found: float, wanted: float) -> bool:
        share = (found + wanted) / 2
        error = sqrt(share * (1 - share) * (1 / ANSWER_TRIES + 1 / REFERENCE_TRIES))
        return abs(found - wanted) <= _MOST_STANDARD_ERRORS * error

    outcomes = {**result, **expected}
    return all(within_noise(result.get(key, 0), expected.get(key, 0)) for key in outcomes)


def _show(value: Any) -> str:
    if isinstance(value, float):
        return f"{value + 0.0:.6g}"
    if isinstance(value, list):
        return f"[{_listed(map(_show, value))}]"
    if isinstance(value, dict):
        return "{" + _listed(f"{key}: {_show(item)}" for key, item in value.items()) + "}"
    return str(value)


def _listed(texts: Iterable[str]) -> str:
    text = ", ".join(texts)
    return text if len(text) <= 400 else text[:399] + "…"


def _show_shares(shares: dict[str, float]) -> str:
    lines = [
        _("gives {result} in {share} of calls", result=outcome, share=_percent(share))
        for outcome, share in shares.items()
    ]
    return "\n".join(lines[:_MOST_SHOWN_OUTCOMES] + ["…"] * (len(lines) > _MOST_SHOWN_OUTCOMES))


def _percent(share: float) -> str:
    return "<1%" if share < 0.01 else f"{share:.0%}"
