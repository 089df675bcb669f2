"""The loop of suggest, answer, rerun and audit."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris


def answer(path, truth):
    sheet = pd.read_csv(path)
    assert sheet.iloc[:, -1].isna().all()
    sheet[sheet.columns[-1]] = truth[sheet.ulmus_row - 1]
    sheet.to_csv(path, index=False)
    return set(sheet.ulmus_row)


def test_the_loop_from_no_labels(command, iris):
    truth = iris.kind.ffill().to_numpy()
    iris.assign(kind=None).to_csv("t.csv", index=False)
    command("suggest", "t.csv", "-n", 6, "-o", "1.csv")
    assert list(pd.read_csv("1.csv")) == ["ulmus_row", *"abcd", "ulmus_asked", "kind"]
    first = answer("1.csv", truth)
    command("suggest", "t.csv", "--labels", "1.csv", "-n", 6, "-o", "2.csv")
    assert len(first | answer("2.csv", truth)) == 12
    sheets = ["--labels", "1.csv", "--labels", "2.csv"]
    command("label", "t.csv", *sheets, "-o", "out.csv", "--save", "m")
    assert (pd.read_csv("out.csv").ulmus_predicted == truth).mean() > 0.9

    command("suggest", "t.csv", *sheets, "--random", "-n", 40, "-o", "audit.csv")
    audited = np.array(sorted(answer("audit.csv", truth) - first)) - 1
    scores = json.loads(command("evaluate", "audit.csv", "--model", "m", "--json").stdout)
    command("predict", "m", "t.csv", "-o", "out.csv")
    assert scores["n_scored"] == len(audited) == 40
    assert scores["accuracy"] == (pd.read_csv("out.csv").ulmus_predicted == truth)[audited].mean()


def test_an_array_gets_a_sheet_of_row_numbers(command):
    x, y = load_iris(return_X_y=True)
    np.save("x.npy", x)
    command("suggest", "x.npy", "--target", "none", "-n", 9, "-o", "sheet.csv")
    answer("sheet.csv", y)
    command("label", "x.npy", "--labels", "sheet.csv", "-o", "out.npy")
    assert (np.load("out.npy") == y).mean() > 0.85


def test_a_filled_sheet_is_not_overwritten(refused, iris):
    Path("sheet.csv").write_text("ulmus_row,kind\n2,setosa\n")
    line = refused("suggest", "iris.csv", "--labels", "sheet.csv", "-o", "sheet.csv", status=2)
    assert "would be lost" in line


def test_a_contradicted_label_is_named(command, iris):
    iris.loc[5, "kind"] = "virginica"
    iris.to_csv("t.csv", index=False)
    assert "given label of row 6;" in command("label", "t.csv").stderr


def test_rounds_of_sheets_find_a_class_until_they_may_stop(command, refused, topics):
    frame, truth = topics
    frame[["message"]].assign(topic=None).to_csv("t.csv", index=False)
    line = ["suggest", "t.csv", "--find", "money", "--description", "invoice refund", "-n", "25"]
    line += ["--recall", "0.9"]
    found = []
    for k in range(4):
        assert "Read on" in command(*line, "-o", f"{k}.csv").stderr or k == 3
        sheet = pd.read_csv(f"{k}.csv")
        is_found = truth[sheet["ulmus_row"] - 1] == "billing"
        sheet.assign(topic=np.where(is_found, "money", "other"))[::-1].to_csv(
            f"{k}.csv", index=False
        )
        found.append(is_found.sum())
        line += ["--labels", f"{k}.csv"]
    assert sum(found[:2]) >= 45 and sum(found) == 50
    assert "You may stop: at least 90%" in command(*line).stderr
    assert "--recall" in refused("suggest", "t.csv", "--find", "a", "--recall", "95", status=2)
    assert "--find" in refused("suggest", "t.csv", "--find", "a", "--random", status=2)


@pytest.mark.parametrize("task", ["multilabel", "regress"])
def test_tags_and_values_show_guesses_that_never_count_as_answers(command, task):
    x = np.random.default_rng(0).normal(size=(200, 2)).round(2)
    tags = ["|".join(np.array(["right", "up"])[row > 0]) or "none" for row in x]
    truth = pd.Series(tags if task == "multilabel" else x.sum(axis=1).round(2))
    pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": truth.where(truth.index < 40)}).to_csv(
        "d.csv", index=False
    )
    line = ["d.csv", "--task", task]
    command("suggest", *line, "--random", "-o", "random.csv")
    assert "ulmus_guess" not in pd.read_csv("random.csv")
    command("suggest", *line, "-n", 20, "-o", "sheet.csv")
    command("label", *line, "-o", "done.csv")
    asked = pd.read_csv("sheet.csv")
    done = pd.read_csv("done.csv").loc[asked["ulmus_row"] - 1]
    expected = done["ulmus_predicted"].tolist()
    assert asked["y"].isna().all()
    expected = pytest.approx(expected, rel=1e-3) if task == "regress" else expected
    assert asked["ulmus_guess"].tolist() == expected
    if task == "multilabel":
        confidence = pd.read_csv("done.csv")["ulmus_confidence"][40:]
        assert done["ulmus_confidence"].mean() < confidence.mean() - 0.05
    asked.assign(y=asked["ulmus_guess"][:5]).to_csv("sheet.csv", index=False)
    assert "45 of 200 rows" in command("label", *line, "--labels", "sheet.csv").stderr
