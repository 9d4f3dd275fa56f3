"""qlab init."""

from pathlib import Path
from typing import Annotated

import typer


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the course goes.")],
    minimal: Annotated[
        bool, typer.Option("--minimal", help="Start from one short page, not the full lesson.")
    ] = False,
    workflow_only: Annotated[
        bool, typer.Option("--workflow-only", help="Add just the files that publish the page.")
    ] = False,
) -> None:
    """Start a course: a content folder and a GitHub Pages workflow.

    No existing file is ever changed.

    Example: qlab init my-course --minimal
    """
    from site_builder.cli import scaffold

    files = scaffold.publishing_files()
    if not workflow_only:
        files |= scaffold.content_files(folder, minimal)
    for kept in scaffold.write_new(folder, files):
        print(f"Kept your {kept}")
    print(f"The course is in {folder.resolve()}. In that folder:")
    print("  qlab serve    previews it while you edit content/")
    print("  qlab build    writes dist/index.html")
    print("To publish, make a public GitHub repository, set Settings > Pages > Source to")
    print("GitHub Actions, then push. If you set homework, publish only dist/index.html:")
    print("the folder holds the solutions.")
