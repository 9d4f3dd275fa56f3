"""The GitHub workflows: this project's, and the one that qlab init hands out."""

import subprocess
from pathlib import Path

import pytest
import yaml

from tests.browsers import tool

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / ".github" / "workflows" / "pages.yml", ROOT / "site_builder/cli/starter/pages.yml"]


@pytest.mark.extra_tools
def test_actionlint_finds_nothing():
    subprocess.run([tool("actionlint"), *PAGES, PAGES[0].with_name("tests.yml")], check=True)


@pytest.mark.parametrize("path", PAGES, ids=["project", "course"])
def test_pages_workflow_gives_deploy_pages_what_its_manual_asks_for(path):
    workflow = yaml.safe_load(path.read_text(encoding="utf-8"))
    build, deploy = workflow["jobs"]["build"], workflow["jobs"]["deploy"]
    *_, run, upload = build["steps"]
    assert upload["uses"].startswith("actions/upload-pages-artifact@")
    assert run["run"].endswith(f"--out {upload['with']['path']}")
    assert deploy["needs"] == "build"
    assert deploy["permissions"] == {"pages": "write", "id-token": "write"}
    assert deploy["environment"]["name"] == "github-pages"
    assert workflow["permissions"] == {"contents": "read"}
