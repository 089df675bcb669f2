import subprocess
from pathlib import Path

import pytest
from sklearn.datasets import load_iris


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def ulmus(root, tmp_path, monkeypatch):
    """Runs the command in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, **options):
        command = [root / "build/release/ulmus", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, **options)
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture
def refused(ulmus):
    """Runs a command that must fail with one line and write nothing. Returns the line."""

    def run(*arguments, status=1, **options):
        before = {path: path.read_bytes() for path in Path().iterdir()}
        result = ulmus(*arguments, status=status, **options)
        assert (result.stdout, result.stderr.count("\n")) == ("", 1)
        assert {path: path.read_bytes() for path in Path().iterdir()} == before
        return result.stderr

    return run


@pytest.fixture
def iris(ulmus):
    """Iris with every tenth label, also saved as iris.csv."""
    data = load_iris(as_frame=True)
    frame = data.data.set_axis(list("abcd"), axis=1)
    frame["kind"] = data.target.map(dict(enumerate(map(str, data.target_names))))
    frame["kind"] = frame["kind"].where(frame.index % 10 == 0)
    frame.to_csv("iris.csv", index=False)
    return frame
