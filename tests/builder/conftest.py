import os
import subprocess
import sys
from pathlib import Path

import pytest

from qengine.agents.course import course, use_course
from qengine.text.wording import use_translations

ROOT = Path(__file__).parents[2]


@pytest.fixture
def qlab(tmp_path):
    """Runs the real command, by default in the test's own folder."""

    def run(*words, cwd=tmp_path, **environment):
        return subprocess.run(
            [sys.executable, "-m", "site_builder", *map(str, words)],
            cwd=cwd,
            env=run.environment | environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    run.environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return run


@pytest.fixture(autouse=True)
def english_engine():
    """A build hands the engine its course's translations and algorithms; take them back after."""
    before = course()
    yield
    use_course(*before)
    use_translations({})
