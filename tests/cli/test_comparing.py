"""Two saved models on the same labels."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest


@pytest.fixture
def models(command):
    """Saves good.ulmus, and poor.ulmus without the telling column. Returns the test rows."""

    def train(target_of, *options):
        random = np.random.default_rng(0)
        frame = pd.DataFrame(random.normal(size=(400, 3)), columns=list("abc"))
        frame["y"] = target_of(frame, random.normal(size=400))
        frame[:200].to_csv("train.csv", index=False)
        frame[200:].to_csv("test.csv", index=False)
        command("train", "train.csv", "-o", "good.ulmus", *options)
        command("train", "train.csv", "-o", "poor.ulmus", "--ignore", "a", *options)
        return frame[200:]

    return train


def compared(command, first, second, *options):
    line = ["evaluate", "--model", f"{first}.ulmus", "--model", f"{second}.ulmus", "test.csv"]
    return json.loads(command(*line, "--json", *options).stdout)


def kinds(frame, noise):
    return np.where(frame.a + 2 * frame.b + noise / 2 > 0, "up", "down")


def tags(frame, _):
    return np.where(frame.a > 0, "a;", "z;") + np.where(frame.b > 0, "b", "y").astype(object)


@pytest.mark.parametrize(
    "task, score, target_of",
    [
        ("classify", "accuracy", kinds),
        ("regress", "rmse", lambda frame, noise: frame.a + frame.b + noise / 2),
        ("multilabel", "f1_micro", tags),
    ],
)
def test_the_better_model_is_named_for_each_task(command, models, task, score, target_of):
    models(target_of, "--task", task)
    for pair in [("good", "poor"), ("poor", "good")]:
        result = compared(command, *pair)
        first, second = (model[score] for model in result["models"])
        assert result["difference"] == pytest.approx(second - first)
        assert result["better"] == "good.ulmus"
    same = compared(command, "good", "good")
    assert (same["difference"], same["p_value"], same["better"]) == (0, 1, None)


def test_on_classes_it_is_the_sign_test_and_a_group_counts_once(command, models):
    test = models(kinds)[:60]
    test.to_csv("test.csv", index=False)
    right = []
    for name in ("good", "poor"):
        command("predict", f"{name}.ulmus", "test.csv", "-o", f"{name}.csv")
        right.append(pd.read_csv(f"{name}.csv")["ulmus_predicted"].to_numpy() == test.y.to_numpy())
    exact = binomtest((right[0] > right[1]).sum(), (right[0] != right[1]).sum()).pvalue
    assert compared(command, "good", "poor")["p_value"] == pytest.approx(exact, abs=0.02)

    won = test[right[0] > right[1]][:3]
    pd.concat([won.assign(customer=list("xyz"))] * 10).to_csv("test.csv", index=False)
    assert compared(command, "good", "poor")["better"] == "good.ulmus"
    grouped = compared(command, "good", "poor", "--group", "customer")
    assert grouped["p_value"] == pytest.approx(0.25, abs=0.02) and grouped["better"] is None


def test_the_report_and_the_refusals(command, refused, models):
    models(kinds)
    line = ["evaluate", "test.csv", "--model", "poor.ulmus", "--model"]
    report = command(*line, "good.ulmus").stdout
    assert report.count("Accuracy") == 2 and "good.ulmus is better" in report
    assert "two to compare" in refused(*line, "good.ulmus", "--model", "good.ulmus", status=2)
    command("train", "train.csv", "--target", "a", "--task", "regress", "-o", "a.ulmus")
    assert "different tasks" in command(*line, "a.ulmus", status=1).stderr


def test_rows_that_a_model_learned_from_are_left_out(command, models):
    test = models(kinds)
    unseen = compared(command, "good", "poor")
    pd.concat([pd.read_csv("train.csv"), test]).to_csv("test.csv", index=False)
    mixed = compared(command, "good", "poor")
    assert mixed["models"][0]["n_scored"] == pytest.approx(200, abs=2)
    assert mixed["difference"] == pytest.approx(unseen["difference"], abs=0.01)
    line = ["evaluate", "train.csv", "--model", "poor.ulmus", "--model", "good.ulmus"]
    assert "learned from every" in command(*line, status=1).stderr
