"""Everything that a content folder asks of its readers."""

from pathlib import Path
from typing import Any

from site_builder.features.exercises.schema import load_exercises
from site_builder.features.homework import Shelf
from site_builder.features.tasks.goals import Tasks
from site_builder.features.tasks.problems import Problems
from site_builder.features.tasks.quizzes import Quizzes
from site_builder.support.errors import Mistakes


class Course:
    def __init__(self, folder: Path, worlds: dict[str, dict[str, str]]) -> None:
        mistakes = Mistakes()
        with mistakes.noted():
            self.quizzes = Quizzes(folder, worlds)
        with mistakes.noted():
            self.problems = Problems(folder)
        with mistakes.noted():
            self.tasks = Tasks(folder, worlds)
        with mistakes.noted():
            self.exercises = Shelf("exercise", load_exercises(folder, worlds))
        mistakes.report()
        # For each homework, its items: the shelf that each is on, and its id there.
        self.homeworks: dict[str, list[tuple[Shelf[Any], str]]] = {}
        shelves: list[Shelf[Any]] = [self.quizzes, self.problems, self.tasks, self.exercises]
        for shelf in shelves:
            for id, item in shelf.homework.items():
                self.homeworks.setdefault(item.homework, []).append((shelf, id))
