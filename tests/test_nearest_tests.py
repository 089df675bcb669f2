"""`make check` chooses the tests that are near a change."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("changed", "chosen"),
    [
        ("src/io/arff.cpp", {"cli/test_arff.py"}),
        ("python/ulmus/dask.py", {"python/test_dask.py"}),
        ("tests/cli/test_cells.py", {"cli/test_cells.py"}),
        ("tests/page/conftest.py", {"page/test_browser.py", "page/test_server.py"}),
        ("tests/io/times_test.cpp", set()),
        ("docs/trust.md", {"python/test_exports.py"}),
    ],
)
def test_the_nearest_tests_join_the_basic_ones(root, changed, chosen):
    line = [sys.executable, root / "scripts/nearest_tests.py", changed]
    printed = subprocess.check_output(line, text=True)
    found = {path.removeprefix("tests/") for path in printed.split()}
    assert found >= chosen | {"cli/test_commands.py", "python/test_estimators.py"}
    assert "cli/test_trust.py" not in found
