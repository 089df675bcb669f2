"""What a release saved still opens and predicts the same, and the last one's programs still run."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import ulmus

FIRST, LAST = (Path(__file__).with_name(name) for name in ("format-1", "format-2"))
EXPECTED = {folder: json.loads((folder / "expected.json").read_text()) for folder in (FIRST, LAST)}
PIP_COMMAND = Path(sys.executable).with_name("ulmus")


def pinned(saved_by, wanted=lambda expected: True):
    """Runs a test on each model that the "command" or "python" saved, with what is `expected`."""
    cases = [
        pytest.param(folder / f"{name}.ulmus", expected, id=f"{folder.name}/{name}")
        for folder, entries in EXPECTED.items()
        for name, expected in entries[saved_by].items()
        if wanted(expected)
    ]
    return pytest.mark.parametrize(("model", "expected"), cases)


@pytest.fixture
def executable(executable, request):
    """The native command, unless the test's model needs an encoder or images."""
    expected = request.getfixturevalue("expected") if "expected" in request.fixturenames else {}
    return PIP_COMMAND if expected.get("needs_package") else executable


def assert_outputs(outputs, expected):
    tolerance = expected.get("tolerance", 1e-7)
    np.testing.assert_allclose(outputs[:12], expected["outputs"], rtol=tolerance, atol=tolerance)


def assert_predictions(command, model, data, expected):
    shares = ["--probabilities"] if expected["info"]["classes"] else []
    command("predict", model, data, *shares, "-o", "out.npy")
    assert_outputs(np.load("out.npy"), expected)


def assert_added_columns(command, model, data, expected):
    command("predict", model, data, *expected["added"]["flags"], "-o", "out.csv")
    wanted = pd.DataFrame(expected["added"]["columns"], index=expected["added"]["rows"])
    written = pd.read_csv("out.csv", keep_default_na=False).loc[wanted.index, wanted.columns]
    tolerance = max(expected["tolerance"], 1e-5)  # A CSV's numbers are rounded.
    pd.testing.assert_frame_equal(written, wanted, rtol=tolerance, atol=tolerance)


def assert_includes(found, wanted):
    """A later release may add keys to any object."""
    if isinstance(wanted, dict):
        for key, value in wanted.items():
            assert_includes(found[key], value)
    elif isinstance(wanted, list):
        for pair in zip(found, wanted, strict=True):
            assert_includes(*pair)
    else:
        assert found == wanted


@pinned("command")
def test_the_commands_models_predict_the_same(command, model, expected):
    assert_predictions(command, model, model.with_name(expected["data"]), expected)
    assert_includes(json.loads(command("info", model, "--json").stdout), expected["info"])


@pinned("command", lambda expected: expected["data"].endswith(".csv"))
def test_they_predict_the_same_from_a_frame(model, expected, monkeypatch):
    monkeypatch.chdir(model.parent)  # A frame's image paths start from the working directory.
    loaded = ulmus.load(model)
    predict = getattr(loaded, "predict_proba", loaded.predict)
    assert_outputs(predict(pd.read_csv(expected["data"])), expected)


@pinned("command")
def test_they_predict_the_same_when_saved_again(command, model, expected):
    loaded, data = ulmus.load(model), model.with_name(expected["data"])
    loaded.save("again.ulmus")
    assert_predictions(command, "again.ulmus", data, expected)
    assert ulmus.load("again.ulmus").estimate_ == loaded.estimate_
    if "added" in expected:
        assert_added_columns(command, "again.ulmus", data, expected)


@pinned("command", lambda expected: "estimate" in expected)
def test_they_keep_their_estimate(model, expected):
    assert_includes(ulmus.load(model).estimate_._asdict(), expected["estimate"])


@pinned("command", lambda expected: "added" in expected)
def test_they_accept_bound_and_explain_the_same(command, model, expected):
    assert_added_columns(command, model, model.with_name(expected["data"]), expected)


@pinned("command", lambda expected: "drifted" in expected)
def test_they_warn_of_the_same_drift(command, model, expected):
    warnings = command("predict", model, model.with_name("drifted.csv"), "-q").stderr
    assert sorted(set(re.findall(r"'(size|price|zone|hue)'", warnings))) == expected["drifted"]
    assert not command("predict", model, model.with_name(expected["data"]), "-q").stderr


@pinned("python")
def test_pythons_models_predict_the_same(model, expected, tmp_path):
    rows = pd.read_csv(model.with_name("table.csv"))[["size", "price"]].to_numpy()
    if model.stem == "frame":
        rows = pd.DataFrame(EXPECTED[FIRST]["frame"]).astype({"code": "category"})
    ulmus.load(model).save(tmp_path / "again.ulmus")
    for loaded in map(ulmus.load, (model, tmp_path / "again.ulmus")):
        assert "class" not in expected or type(loaded).__name__ == expected["class"]
        assert_outputs(getattr(loaded, expected["method"])(rows), expected)


def test_the_iris_model_predicts_the_same(command):
    load_iris(as_frame=True).data.set_axis(list("abcd"), axis=1).to_csv("iris.csv", index=False)
    command("predict", FIRST / "iris.ulmus", "iris.csv", "-o", "out.csv")
    expected = pd.read_csv(FIRST / "iris-predicted.csv")
    pd.testing.assert_frame_equal(pd.read_csv("out.csv")[expected.columns], expected, atol=1e-5)


def test_a_sheet_of_the_first_release_opens_whole(command):
    command("label", FIRST / "partly.csv", "--labels", FIRST / "sheet.csv", "-o", "out.csv")
    sheet = pd.read_csv(FIRST / "sheet.csv")
    answered = pd.read_csv("out.csv").iloc[sheet.ulmus_row - 1]
    assert answered.ulmus_predicted.tolist() == sheet.kind.tolist()
    assert (answered.ulmus_confidence == 1).all()


@pytest.mark.parametrize(
    ("sheet", "answers"), EXPECTED[LAST]["sheets"].items(), ids=EXPECTED[LAST]["sheets"]
)
def test_a_sheet_of_the_last_release_opens_whole(sheet, answers, tmp_path):
    line = [PIP_COMMAND, "label", LAST / "partly.csv", "--labels", LAST / sheet, "-o", "out.csv"]
    subprocess.run(line, cwd=tmp_path, check=True)
    answered = pd.read_csv(tmp_path / "out.csv").iloc[[int(row) - 1 for row in answers]]
    assert answered.ulmus_predicted.tolist() == list(answers.values())
    assert (answered.ulmus_confidence == 1).all()


def test_the_shell_program_runs(executable, tmp_path):
    assert subprocess.call([LAST / "program.sh", executable, PIP_COMMAND], cwd=tmp_path) == 0


def test_the_python_program_runs(tmp_path):
    line, headless = [sys.executable, LAST / "program.py"], os.environ | {"MPLBACKEND": "Agg"}
    assert subprocess.call(line, cwd=tmp_path, env=headless) == 0


def test_the_cpp_program_runs(executable, tmp_path):
    assert subprocess.call([executable.parent / "tests/pinned_program", LAST], cwd=tmp_path) == 0
