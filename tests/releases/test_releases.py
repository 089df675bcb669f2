"""What a release saved still opens and predicts the same, and its programs still run."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import ulmus

FIRST = Path(__file__).with_name("0.1.0")
EXPECTED = json.loads((FIRST / "expected.json").read_text())


def assert_outputs(outputs, expected):
    np.testing.assert_allclose(outputs[:12], expected["outputs"], rtol=1e-7, atol=1e-7)


@pytest.mark.parametrize("name", EXPECTED["command"])
def test_the_commands_models_predict_the_same(command, name):
    expected, model = EXPECTED["command"][name], FIRST / f"{name}.ulmus"
    shares = ["--probabilities"] if expected["info"]["classes"] else []
    command("predict", model, FIRST / expected["data"], *shares, "-o", "out.npy")
    assert_outputs(np.load("out.npy"), expected)
    info = json.loads(command("info", model, "--json").stdout)
    options = info.pop("options")
    assert expected["info"]["options"].items() <= options.items()
    assert all(info[key] == value for key, value in expected["info"].items() if key != "options")


@pytest.mark.parametrize("name", [n for n, e in EXPECTED["command"].items() if ".csv" in e["data"]])
def test_they_predict_the_same_from_a_frame(name):
    expected, model = EXPECTED["command"][name], ulmus.load(FIRST / f"{name}.ulmus")
    frame = pd.read_csv(FIRST / expected["data"])
    assert_outputs(getattr(model, "predict_proba", model.predict)(frame), expected)


@pytest.mark.parametrize("name", EXPECTED["python"])
def test_pythons_models_predict_the_same(name):
    expected, model = EXPECTED["python"][name], ulmus.load(FIRST / f"{name}.ulmus")
    rows = pd.read_csv(FIRST / "table.csv")[["size", "price"]].to_numpy()
    if name == "frame":
        rows = pd.DataFrame(EXPECTED["frame"]).astype({"code": "category"})
    assert type(model).__name__ == expected["class"]
    assert_outputs(getattr(model, expected["method"])(rows), expected)


def test_the_iris_model_predicts_the_same(command):
    load_iris(as_frame=True).data.set_axis(list("abcd"), axis=1).to_csv("iris.csv", index=False)
    command("predict", FIRST / "iris.ulmus", "iris.csv", "-o", "out.csv")
    expected = pd.read_csv(FIRST / "iris-predicted.csv")
    pd.testing.assert_frame_equal(pd.read_csv("out.csv")[expected.columns], expected, atol=1e-5)


def test_a_sheet_of_answers_opens_whole(command):
    command("label", FIRST / "partly.csv", "--labels", FIRST / "sheet.csv", "-o", "out.csv")
    sheet = pd.read_csv(FIRST / "sheet.csv")
    answered = pd.read_csv("out.csv").iloc[sheet.ulmus_row - 1]
    assert answered.ulmus_predicted.tolist() == sheet.kind.tolist()
    assert (answered.ulmus_confidence == 1).all()


def test_the_shell_program_runs(executable, tmp_path):
    assert subprocess.call([FIRST / "program.sh", executable], cwd=tmp_path) == 0


def test_the_python_program_runs(tmp_path):
    line, headless = [sys.executable, FIRST / "program.py"], os.environ | {"MPLBACKEND": "Agg"}
    assert subprocess.call(line, cwd=tmp_path, env=headless) == 0


def test_the_cpp_program_runs(executable, tmp_path):
    assert subprocess.call([executable.parent / "tests/release_0_1_0", FIRST], cwd=tmp_path) == 0
