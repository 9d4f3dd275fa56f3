"""The worker's commands are typed once, in Python."""

import json
from typing import Literal, NotRequired, TypedDict

import pytest

from qengine.worker.bridge import Bridge
from site_builder import protocol


def test_the_pages_types_are_those_of_the_commands():
    written = {path.name: path.read_text(encoding="utf-8") for path in protocol.FOLDER.iterdir()}
    assert written == protocol.sources(), "Run python -m site_builder.protocol"


class Row(TypedDict):
    cells: list[tuple[int, str | None]]
    side: NotRequired[Literal["a", "b"]]


def test_annotations_become_typescript():
    def rows(first: int, names: dict[str, float | int] | None = None) -> tuple[Row, ...]: ...

    file = protocol.Declarations()
    file.table("Commands", {"x.rows": rows})
    assert '  cells: Array<[number, string | null]>;\n  side?: "a" | "b";\n' in str(file)
    takes = "{ first: number; names?: Record<string, number> | null }"
    assert f'"x.rows": {{ takes: {takes}; gives: Array<Row> }};' in str(file)
    with pytest.raises(TypeError, match="cannot cross"):
        file.type_of(bytes)


def test_an_error_crosses_with_its_key_and_reason():
    reply = json.loads(Bridge().handle('{"do": "set", "changes": {"alpha": "7"}}'))
    assert (reply["key"], reply["setup"]) == ("alpha", None)
    assert reply["error"] == f"alpha: {reply['reason']}"
