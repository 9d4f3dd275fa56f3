"""`python -m tests.benchmarks [name ...]`. A benchmark is a module here with `measure(page)`."""

import argparse
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from rich.console import Console
from rich.table import Table

from site_builder.build import build
from site_builder.content.project import bundled_content
from tests.benchmarks.first_release import first_page


def benchmarks():
    names = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))
    modules = {name: import_module(f"tests.benchmarks.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "measure")}


def table(name, figures):
    result = Table(name, "Measured", "Target", "", box=None)
    for figure in figures:
        value = f"{figure.value:,.0f}" if abs(figure.value) >= 100 else f"{figure.value:.3g}"
        verdict = "[green]met" if figure.is_met else "[red]MISSED"
        result.add_row(
            figure.name, f"{value} {figure.unit}", figure.target, figure.target and verdict
        )
    return result


def main():
    known = benchmarks()
    parser = argparse.ArgumentParser(description="Measure the page. Exits 1 on a missed target.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}")
    parser.add_argument("--first", action="store_true", help="measure the first release's page")
    options = parser.parse_args()
    names = options.names or known
    if unknown := set(names).difference(known):
        parser.error(f"no benchmark {min(unknown)}; choose from {', '.join(known)}")
    all_met = True
    with tempfile.TemporaryDirectory() as folder:
        page = first_page() if options.first else build(bundled_content(), Path(folder))
        for name in names:
            figures = known[name].measure(page)
            Console().print(table(name, figures), "")
            all_met &= all(figure.is_met for figure in figures)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
