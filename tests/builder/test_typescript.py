"""Runs each NAME_test.ts of site_builder/web under `deno test`."""

import re

import pytest

from site_builder.support.toolchain import WEB, run_tests

FILES = sorted(path.relative_to(WEB).as_posix() for path in WEB.rglob("*_test.ts"))


@pytest.mark.parametrize("file", FILES)
def test_deno(file):
    result = run_tests(WEB / file)
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.search(r"ok \| [1-9]\d* passed", result.stdout), result.stdout
    assert "ignored" not in result.stdout.rpartition("ok |")[2]
