from pathlib import Path

import pytest
from sklearn.datasets import load_iris


@pytest.fixture
def refused(command):
    """Runs a command that must fail with one line and write nothing. Returns the line."""

    def run(*arguments, status=1, **options):
        before = {path: path.read_bytes() for path in Path().iterdir()}
        result = command(*arguments, status=status, **options)
        assert (result.stdout, result.stderr.count("\n")) == ("", 1)
        assert {path: path.read_bytes() for path in Path().iterdir()} == before
        return result.stderr

    return run


@pytest.fixture
def iris(command):
    """Iris with every tenth label, also saved as iris.csv."""
    data = load_iris(as_frame=True)
    frame = data.data.set_axis(list("abcd"), axis=1)
    frame["kind"] = data.target.map(dict(enumerate(map(str, data.target_names))))
    frame["kind"] = frame["kind"].where(frame.index % 10 == 0)
    frame.to_csv("iris.csv", index=False)
    return frame
