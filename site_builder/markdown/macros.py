r"""\newcommand and its kin, which hold for the whole course."""

import re
from typing import NamedTuple

from site_builder.support.errors import Place

_HEAD = re.compile(
    r"""\\(?P<how>(?:new|renew|provide)command\*?|DeclareMathOperator\*?|g?def(?![A-Za-z])) \s*
        (?: \{\s*(?P<braced>\\[A-Za-z]+)\s*\} | (?P<name>\\[A-Za-z]+) ) \s*
        (?: \[(?P<count>\d)\] | (?P<parameters>(?:\#\d)*) ) \s* (?P<default>\[[^]]*\])? \s* \{""",
    re.VERBOSE,
)


class Definition(NamedTuple):
    name: str
    tex: str | None
    r"""The same as a \def, or None if it has an optional argument."""
    end: int


def definition_at(text: str, start: int) -> Definition | None:
    head = _HEAD.match(text, start)
    if not head:
        return None
    depth = 1
    for sign in re.compile(r"\\.|[{}]").finditer(text, head.end()):
        depth += {"{": 1, "}": -1}.get(sign[0], 0)
        if depth == 0:
            break
    else:
        return None
    name, body = head["braced"] or head["name"], text[head.end() : sign.start()]
    if head["how"].startswith("Declare"):
        body = rf"\operatorname{'*' * head['how'].endswith('*')}{{{body}}}"
    slots = head["parameters"] or "".join(f"#{n + 1}" for n in range(int(head["count"] or 0)))
    return Definition(
        name, None if head["default"] else rf"\def{name}{slots}{{{body}}}", sign.end()
    )


class Macros:
    def __init__(self) -> None:
        self._first: dict[str, str] = {}
        self.so_far: tuple[str, ...] = ()
        """The definitions up to here, in order."""

    def take_from(self, tex: str, place: Place) -> str:
        """The formula without its definitions, which now hold. Its lines keep their numbers."""
        while head := _HEAD.search(tex):
            where = place.below(tex.count("\n", 0, head.start()))
            definition = definition_at(tex, head.start())
            if not definition:
                raise where.error("This definition is never closed", "Check its braces.")
            if not definition.tex:
                message = f"{definition.name} has an optional argument, which Temml lacks"
                raise where.error(message, "Define one command for each case.")
            self._first.setdefault(definition.name, definition.tex)
            self.so_far += (definition.tex,)
            lines = "\n" * tex.count("\n", head.start(), definition.end)
            tex = tex[: head.start()] + lines + tex[definition.end :]
        return tex

    def preamble(self, earlier: tuple[str, ...]) -> str:
        """For a formula that followed `earlier`. It may also use what is defined further on."""
        return "".join([*self._first.values(), *earlier])
