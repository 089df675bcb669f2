import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


def pytest_addoption(parser):
    parser.addoption("--preset", default="release", help="the CMake preset whose command to test")
    parser.addoption("--command", type=Path, help="a self-contained command to test instead")


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("it needs what only POSIX has")
    if item.config.getoption("command") and item.get_closest_marker("matio"):
        pytest.skip("a self-contained command reads no MATLAB file")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def executable(root, pytestconfig):
    built = root / "build" / pytestconfig.getoption("preset") / "ulmus"
    return pytestconfig.getoption("command") or built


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


@pytest.fixture(autouse=True, scope="session")
def _temporary_cache(tmp_path_factory):
    os.environ["ULMUS_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def topics():
    """150 texts, their topics, and three labels of each. A text has three words of its topic."""
    words = {
        "billing": "billing invoice refund payment charged receipt price",
        "delivery": "delivery parcel courier shipping tracking package driver",
        "login": "login password username locked account reset verify",
    }
    filler = ["please", "today", "again", "help", "hello", "thanks", "urgent", "still"]
    random = np.random.default_rng(0)
    truth = np.array(list(words) * 50)
    drawn = (
        [*random.choice(words[topic].split(), 3), *random.choice(filler, random.integers(1, 4))]
        for topic in truth
    )
    texts = [" ".join(random.permutation(text_words)) for text_words in drawn]
    labels = [str(topic) if row < 9 else None for row, topic in enumerate(truth)]
    return pd.DataFrame({"message": texts, "topic": labels}), truth
