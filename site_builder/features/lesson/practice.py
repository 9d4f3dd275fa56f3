"""problems.toml and the directive ::problem."""

import json
from dataclasses import asdict
from typing import Annotated, Literal, Self

from markupsafe import Markup
from pydantic import BeforeValidator, Field, model_validator

from qengine.lab.explain import ACTION_NAMES
from qengine.problems import Problem, texts
from qengine.settings import tidy_name
from site_builder.content.project import Project
from site_builder.content.toml_file import Table, load_toml
from site_builder.markdown.directives import Call
from site_builder.support.errors import suggest

_Tidied = BeforeValidator(lambda given: tidy_name(given) if isinstance(given, str) else given)
Action = Annotated[Literal["up", "right", "down", "left"], _Tidied]
Number = Annotated[float, Field(ge=-1e6, le=1e6)]
Share = Annotated[float, Field(ge=0, le=1)]


class NextValues(Table):
    up: Number
    right: Number
    down: Number
    left: Number


class WrittenProblem(Table):
    algo: Annotated[Literal["q-learning", "sarsa"], _Tidied] = "q-learning"
    action: Action = "right"
    old: Number
    reward: Number
    next: NextValues
    picked: Action | None = None
    terminal: bool = False
    alpha: Share
    gamma: Share

    @model_validator(mode="after")
    def _says_what_comes_next(self) -> Self:
        if self.terminal == (self.picked is not None):
            raise ValueError('Give either the next move, as in picked = "up", or terminal = true')
        return self

    def problem(self) -> Problem:
        return Problem(
            algo=self.algo,
            action=ACTION_NAMES.index(self.action),
            old=self.old,
            reward=self.reward,
            next_values=[getattr(self.next, name) for name in ACTION_NAMES],
            next_action=ACTION_NAMES.index(self.picked or "up"),
            alpha=self.alpha,
            gamma=self.gamma,
            ended=self.terminal,
        )


class Practice:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._written = load_toml(project.folder / "problems.toml", dict[str, WrittenProblem]).value

    def problem(self, call: Call) -> Markup:
        (id,) = call.expect("problem id")
        if id not in self._written:
            message = f'There is no problem "{id}" in problems.toml'
            raise call.error(message, suggest(id, self._written))
        problem = self._written[id].problem()
        return self._project.render(
            "lesson/problem.html",
            algo=problem.algo,
            problem=json.dumps(asdict(problem)),
            texts=texts(problem),
            body=call.body,
        )
