"""Format 1: these links and this file give these very bits, on every Python, in every release.

A failure here means that printed links have changed their meaning. Fix the code, not the data.
This needs only pytest: `pytest --confcutdir tests/engine tests/engine/test_golden.py`.
"""

import json
from hashlib import sha256
from pathlib import Path

import pytest

import qengine
from qengine.agents.course import course
from qengine.reader import allow_code

FOLDER = Path(__file__).parent / "golden"
GOLDEN = json.loads((FOLDER / "format-1.json").read_text(encoding="utf-8"))
EDITOR_PAGES = json.loads((FOLDER / "editor-pages-1.json").read_text(encoding="utf-8"))
SAVED = (FOLDER / "saved-1.json").read_bytes()


def fingerprint(result):
    """JSON writes a float so that it reads back exactly, so the digest covers every bit."""
    learned = json.dumps([result.q, result.returns, result.lengths])
    return {
        "total_steps": result.total_steps,
        "start_value": result.start_value,
        "sha256": sha256(learned.encode()).hexdigest(),
    }


@pytest.mark.parametrize("link", GOLDEN["links"])
def test_a_link_gives_its_pinned_bits(link):
    assert fingerprint(qengine.run(link)) == GOLDEN["links"][link]


def test_the_saved_file_gives_its_pinned_bits():
    saved = qengine.read_saved(SAVED)
    assert fingerprint(qengine.Result(saved.experiment).train()) == GOLDEN["saved"]
    assert saved.display == {"show": "error", "path": "on"}


@pytest.mark.parametrize("world", GOLDEN["worlds"])
def test_a_worlds_defaults_never_change(world):
    pinned = GOLDEN["worlds"]["classic"] | GOLDEN["worlds"][world]
    settings = qengine.make_settings({"world": world}).as_dict()
    assert {key: settings[key] for key in pinned} == pinned


@pytest.mark.parametrize("page", EDITOR_PAGES)
def test_a_link_with_one_of_the_first_editor_pages_gives_its_pinned_bits(page):
    pinned = dict(EDITOR_PAGES[page])
    allow_code()
    try:
        assert fingerprint(qengine.run(pinned.pop("link"))) == pinned
    finally:
        allow_code(False)


def test_every_algorithm_world_and_setting_is_pinned():
    used = [qengine.read_link(link).experiment.settings for link in GOLDEN["links"]]
    assert {settings.algo for settings in used} == set(qengine.ALGORITHMS) - {
        "custom",
        *course().sources,
    }
    assert {settings.world for settings in used} == set(GOLDEN["worlds"]) == set(qengine.WORLDS)
    assert set(GOLDEN["worlds"]["classic"]) == set(qengine.SPECS)
