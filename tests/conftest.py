import signal
import subprocess
from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--preset", default="release", help="the CMake preset whose command to test")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def executable(root, pytestconfig):
    return root / "build" / pytestconfig.getoption("preset") / "ulmus"


@pytest.fixture
def command(executable, tmp_path, monkeypatch):
    """Runs the command in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)
    # By default a sanitizer exits with 1, as the command does for bad data.
    for variable in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
        monkeypatch.setenv(variable, "exitcode=99")

    def run(*arguments, status=0, **options):
        line = [executable, *map(str, arguments)]
        result = subprocess.run(line, capture_output=True, text=True, **options)
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(autouse=True, scope="session")
def _hear_ctrl_c():
    """A shell's background job ignores SIGINT, and so would the commands that it starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
