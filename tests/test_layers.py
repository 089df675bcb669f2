"""The check of includes finds each kind of fault."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("path", "line", "fault"),
    [
        ("src/papers/a.cpp", '#include "learners/elm/ridge.hpp"', ""),
        ("src/papers/a.cpp", '#include "auto/tuning.hpp"', "papers/ may not include auto/"),
        ("src/auto/a.hpp", '#include "papers/methods.hpp"', "auto/ may not include papers/"),
        ("src/graph/neighbors/a.cpp", '#include "graph/row_graph.hpp"', "may not include graph/"),
        ("src/new/a.cpp", "", "not in USES"),
        ("cli/a.cpp", '#include "core/text.hpp"', "cli/ may not include core/"),
        ("src/core/a.cpp", 'fail("use --seed");', "pass --seed as option()"),
        ("src/core/a.cpp", '--count;  // As in "--seed".', ""),
    ],
)
def test_faults_are_found(root, tmp_path, path, line, fault):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(line)
    script = [sys.executable, root / "scripts/check_layers.py", tmp_path]
    result = subprocess.run(script, capture_output=True, text=True)
    assert result.returncode == bool(fault)
    assert fault in result.stderr
