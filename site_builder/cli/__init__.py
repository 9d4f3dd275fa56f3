"""The qlab command. Each command imports what it needs when it runs, so that qlab starts fast."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from qengine.text.errors import LabError
from site_builder.cli.build_command import build
from site_builder.cli.compare_command import compare
from site_builder.cli.figure_command import figure
from site_builder.cli.grade_command import grade
from site_builder.cli.images_command import images
from site_builder.cli.init_command import init
from site_builder.cli.link_command import link
from site_builder.cli.run_command import run
from site_builder.cli.serve_command import serve
from site_builder.cli.strings_command import strings
from site_builder.support.errors import BuildError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (init, build, serve, strings, images, run, compare, link, figure, grade):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        import tomllib

        from site_builder.support.files import read_text
        from site_builder.support.locations import PROJECT_FILES

        project = tomllib.loads(read_text(PROJECT_FILES / "pyproject.toml"))["project"]
        print("qlab", project["version"])
        raise typer.Exit


@app.callback()
def qlab(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    """Build a lesson on Q-learning, with a live lab, into one offline page.

    Example: qlab init my-course
    """


def main() -> None:
    # Most of what a command makes lives until its end, so looking for garbage is mostly wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Arrows and Greek letters must survive a pipe on Windows or in the C locale.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="qlab")
    except (BuildError, LabError) as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        from site_builder.support.cache import explained

        sys.exit(f"Error: {explained(error)}")
