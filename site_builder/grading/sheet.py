"""The marks as CSV, with whatever a student wrote kept as text."""

import csv
import io
import re
from math import fsum

from site_builder.confinement import printable
from site_builder.grading.marking import Row

_LONGEST_FEEDBACK = 1000
# Well inside the 32,767 characters that Excel allows a cell.
_LONGEST_CELL = 30_000
# A student number that a spreadsheet leaves as it is, so that it still matches the class list.
_PLAIN_NUMBER = re.compile(r"[1-9][0-9]{0,10}")
# Where the list separator is a semicolon, a cell also starts after each of those.
_FORMULA = re.compile(r"""([;\t\n][\s"]*)(?=[=+\-@])""")


def as_csv(rows: list[Row], worth: dict[str, float]) -> str:
    """It starts with a byte order mark, without which Excel misreads accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", "total", "out_of", *worth, "feedback", "notes", "file", "saved"])
    for row in rows:
        numbers = [""] * (2 + len(worth))
        if row.points is not None:
            numbers = [f"{x:g}" for x in (row.total, fsum(worth.values()), *row.points.values())]
        lines = [f"{name}: {words[:_LONGEST_FEEDBACK]}" for name, words in row.feedback.items()]
        texts = ["\n".join(lines), "\n".join(row.notes), row.file]
        saved = row.saved if re.fullmatch(r"[0-9][0-9TZ:.+-]*", row.saved) else ""
        writer.writerow([_as_text(row.student), *numbers, *map(_as_text, texts), saved[:40]])
    return "\ufeff" + text.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet takes =A1 for a formula, 1-2 for a date and 007 for 7."""
    cell = _FORMULA.sub(r"\1'", printable(cell[:_LONGEST_CELL]))
    return cell if not cell or cell[0].isalpha() or _PLAIN_NUMBER.fullmatch(cell) else f"'{cell}"
