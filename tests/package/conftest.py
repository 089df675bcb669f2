import os
from types import SimpleNamespace

import pytest

from ulmus import _core


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Runs the package's command in this process, in an empty folder and with an empty cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ULMUS_CACHE", str(tmp_path / "cache"))

    def call(*arguments, status=0):
        result = _core.run_command([os.fsencode(str(word)) for word in ["ulmus", *arguments]])
        stdout, stderr = capfd.readouterr()
        assert result == status, stderr
        assert "Traceback" not in stderr
        return SimpleNamespace(stdout=stdout, stderr=stderr)

    return call
