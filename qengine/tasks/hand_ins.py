"""The file that a student hands in. It holds answers, and never a mark."""

import json
from typing import TypedDict

from ..text.errors import LabError
from ..text.wording import _

KIND = "qlearn-lab homework"
VERSION = 1
MAX_LENGTH = 2_000_000
LONGEST_NAME = 100


class HandIn(TypedDict):
    """Answers are by item, such as `quiz:gamma`: typed text, code, a link, or options picked."""

    course: str
    homework: str
    student: str
    saved: str
    answers: dict[str, str | list[str]]


def write_hand_in(work: HandIn) -> str:
    text = json.dumps({"kind": KIND, "v": VERSION, **work}, indent=2, ensure_ascii=False) + "\n"
    read_hand_in(text)  # What could not be marked must not be handed in.
    return text


def read_hand_in(content: str | bytes) -> HandIn:
    if len(content) > MAX_LENGTH:
        raise LabError(_("This file is too large to be homework."))
    not_ours = LabError(_("This file is not homework. Pick one made by Hand in."))
    damaged = LabError(_("This file is cut short or damaged. Make it again with Hand in."))
    try:
        document = json.loads(content.lstrip("\ufeff") if isinstance(content, str) else content)
    except (ValueError, RecursionError):
        raise (damaged if KIND in str(content[:200]) else not_ours) from None
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise not_ours
    if (version := document.get("v")) != VERSION:
        newer = LabError(_("This file is from a newer version of the lab."))
        raise newer if isinstance(version, int) and version > VERSION else damaged
    course, homework, student, saved, answers = map(document.get, HandIn.__annotations__)
    if not (
        isinstance(course, str)
        and isinstance(homework, str)
        and isinstance(student, str)
        and isinstance(saved, str)
        and isinstance(answers, dict)
        and all(map(_is_answer, answers.values()))
    ):
        raise damaged
    homework = homework.strip().lower()
    student = " ".join(student.split())[:LONGEST_NAME]
    if not student:
        raise LabError(_("The name or student number is missing."))
    return HandIn(course=course, homework=homework, student=student, saved=saved, answers=answers)


def _is_answer(value: object) -> bool:
    return all(isinstance(part, str) for part in (value if isinstance(value, list) else [value]))
