"""qlab grade."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from site_builder.cli.options import ContentOption
from site_builder.support.errors import BuildError
from site_builder.support.files import write_atomically
from site_builder.support.locations import find_content
from site_builder.support.progress import counting

# Each one may hold half a gigabyte.
_MOST_WORKERS_UNASKED = 4
_MOST_NAMED = 10


def grade(
    folder: Annotated[
        Path,
        typer.Argument(metavar="FOLDER", help="The handed-in files: a folder, or a zip."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The sheet.")] = Path("marks.csv"),
    homework: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Which one.  [default: the one most files are for]"),
    ] = None,
    seconds: Annotated[
        float, typer.Option(min=0.1, max=600, help="The time allowed to one exercise's code.")
    ] = 10,
    workers: Annotated[
        int | None, typer.Option(min=1, help="How many at once.  [default: one a core, up to 4]")
    ] = None,
    content: ContentOption = None,
) -> None:
    """Mark handed-in homework, and write a CSV with each student's points and feedback.

    Students' code runs walled off from your files and the network.

    Example: qlab grade submissions.zip --out week-1.csv
    """
    from site_builder.confinement import printable
    from site_builder.content.project import load_project
    from site_builder.grading.collecting import collect
    from site_builder.grading.marking import Marker
    from site_builder.grading.sheet import as_csv

    if out.suffix.lower() != ".csv":
        raise BuildError("The marks are written as CSV", out, hint="End the name with .csv.")
    if not (course := find_content(content)):
        hint = "Run this in the course's folder, or name it with --content."
        raise BuildError("Marking needs the course's solutions", hint=hint)
    pile = collect(folder, but=out)
    if not pile.submissions and not pile.broken:
        hint = "Students make one with the Hand in button."
        raise BuildError("There is no handed-in file here", folder, hint=hint)
    marker = Marker(load_project(course), pile, homework)

    workers = workers or min(os.cpu_count() or 1, _MOST_WORKERS_UNASKED)
    with counting("Marking", len(marker.submissions)) as advance:
        rows = marker.rows(seconds, workers, advance)
    write_atomically(out, as_csv(rows, marker.worth).encode())

    remarks = [f"{row.file}: {note}" for row in rows for note in row.notes]
    remarks += [f"{name}: Not homework, so left out." for name in pile.others[:_MOST_NAMED]]
    if len(pile.others) > _MOST_NAMED:
        remarks.append(f"{len(pile.others) - _MOST_NAMED} more such files were left out.")
    for remark in remarks:
        print(printable(remark), file=sys.stderr)
    marked = sum(row.points is not None for row in rows)
    print(f"Wrote {out}: {marker.homework}, {marked} marked, {len(rows) - marked} not marked.")
