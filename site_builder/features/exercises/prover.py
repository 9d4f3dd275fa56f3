"""The script that proof.py runs. It reads one exercise, and reports in lines of JSON.

Before each piece of the teacher's code it says where it is, in case that piece never returns.
"""

import json
import sys
from typing import Any, NoReturn

from qengine.reader.grading import Key, grade, is_right, record, slip_from
from qengine.reader.limits import console
from qengine.reader.mistakes import CodeError


def report(**message: object) -> None:
    print(json.dumps(message), file=sys.__stdout__, flush=True)


def refuse(at: list[str | int], message: str, hint: str | None = None) -> NoReturn:
    report(at=at, message=message, hint=hint)
    sys.exit()


def marked(at: list[str | int], source: str, key: Key) -> dict[str, Any] | None:
    """How the source fails, or None if it passes."""
    report(at=at)
    verdict = grade(source, key)
    return None if is_right(verdict, key) else verdict


def prove(job: dict[str, Any]) -> None:
    key = Key(by_chance=job["by_chance"], cases=[], expected=[], slips=[], trial=None)
    only_trial = Key(by_chance=False, cases=[], expected=[], slips=[], trial=job["lab"])
    report(at=["solution"])
    for at, case in job["cases"]:
        try:
            key["expected"].append(record(job["solution"], case, job["by_chance"]))
        except CodeError as error:
            if error.line is None:
                refuse(at, f"the solution cannot run this case. {error.reason}")
            refuse(
                ["solution"], f"line {error.line} of the solution fails on {case}. {error.reason}"
            )
        key["cases"].append(case)

    if all(result in (None, {"None": 1.0}) for result in key["expected"]):
        hint = "Answers are judged by what they return, not by what they print."
        refuse(["solution"], "the solution gives None in every case", hint)
    if failure := marked(["solution"], job["solution"], key):
        refuse(
            job["cases"][failure["passed"]][0],
            "the solution does not give the same result twice on this case",
            "Give arguments in the order of the parameters. If the result is random, "
            'set compare = "chances".',
        )
    if not marked(["solution"], job["solution"], only_trial):
        key["trial"] = job["lab"]
    fix = "Add a case that tells it from the solution."
    if not marked(["starter"], job["starter"], key):
        refuse(["starter"], "the starter already passes every case", fix)
    for index, (source, why) in enumerate(job["wrong"]):
        failure = marked(["wrong", index], source, key)
        if not failure:
            refuse(["wrong", index], "this wrong answer passes every case", fix)
        if "inputs" not in failure and not failure["passed"]:
            reason = failure["error"]["reason"]
            refuse(["wrong", index], f"this wrong answer does not even load. {reason}")
        if why:
            key["slips"].append(slip_from(failure, why))
    runs = key["trial"] is not None or not marked(["starter"], job["starter"], only_trial)
    report(key=key, runs=runs)


if __name__ == "__main__":
    sys.stdout = sys.stderr = console
    prove(json.load(sys.stdin))
