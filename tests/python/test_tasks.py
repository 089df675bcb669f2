"""The matrix of tasks, and the estimator that a saved model of each task opens as."""

import numpy as np
import pytest

import ulmus
from ulmus import _core


def test_the_docs_have_the_matrix_that_the_refusals_come_from(root):
    matrix = _core.capability_matrix()
    assert matrix in (root / "docs/tasks.md").read_text(), f"docs/tasks.md should have:\n{matrix}"


def test_a_refusal_gives_the_matrix_its_reason_in_pythons_words():
    reason = "a value is never exactly right; use"
    assert f"| `--accept` | Yes | No: {reason} `--interval` | Yes |" in _core.capability_matrix()
    _core.require_support("classify", "accept")
    with pytest.raises(
        ValueError, match=f"^accept does not work with a regression: {reason} interval$"
    ):
        _core.require_support("regress", "accept")


@pytest.mark.parametrize("kind", [ulmus.SemiSupervisedELMRegressor, ulmus.ELMRegressor])
def test_a_regressor_opens_as_what_saved_it(kind, tmp_path):
    x = np.random.default_rng(0).normal(size=(40, 3))
    kind().fit(x, x[:, 0]).save(tmp_path / "model.ulmus")
    assert type(ulmus.load(tmp_path / "model.ulmus")) is kind
