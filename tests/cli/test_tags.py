"""--task multilabel."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file
from sklearn.metrics import accuracy_score, f1_score

TAGS = ["--task", "multilabel", "--method", "kelm"]
NAMES = np.array(["high", "right", "up"])


@pytest.fixture
def tagged(command):
    """Rows and their tags. all.csv has every label, and few.csv the first 60."""
    x = np.random.default_rng(0).normal(size=(160, 3)).round(3)
    y = (x > [0.5, 0, 0]).astype(int)
    frame = pd.DataFrame(x, columns=list("abc"))
    frame["tags"] = ["|".join(NAMES[row == 1]) or "none" for row in y]
    frame.to_csv("all.csv", index=False)
    frame.assign(tags=frame["tags"][:60]).to_csv("few.csv", index=False)
    return frame, y


def rows_of(result):
    return pd.read_csv(io.StringIO(result.stdout), dtype={"ulmus_predicted": str})


def indicators(cells):
    return cells.str.get_dummies("|").reindex(columns=NAMES, fill_value=0).to_numpy()


@pytest.mark.parametrize("method", ["auto", "elm", "kelm"])
def test_label_keeps_given_tags_and_predict_repeats_the_rest(command, tagged, method):
    frame, y = tagged
    options = [*TAGS[:3], method, "--probabilities"]
    rows = rows_of(command("label", "few.csv", *options, "--save", "m.ulmus"))
    assert rows["ulmus_predicted"][:60].equals(frame["tags"][:60])
    given = indicators(rows["ulmus_predicted"])
    assert f1_score(y[60:], given[60:], average="micro") > 0.85
    chances = rows[[f"ulmus_probability_{name}" for name in NAMES]].to_numpy()
    thresholds = json.loads(command("info", "m.ulmus", "--json").stdout)["thresholds"]
    np.testing.assert_array_equal(given, chances >= thresholds)
    all_right = np.where(given, chances, 1 - chances).prod(axis=1)
    np.testing.assert_allclose(rows["ulmus_confidence"], all_right, atol=1e-5)
    again = rows_of(command("predict", "m.ulmus", "few.csv", "--probabilities"))
    pd.testing.assert_frame_equal(again[60:], rows[60:])


def test_evaluate_agrees_with_scikit_learn(command, tagged):
    frame, y = tagged
    command("train", "few.csv", *TAGS, "-o", "m.ulmus")
    given = indicators(rows_of(command("predict", "m.ulmus", "all.csv"))["ulmus_predicted"])
    # The model does not know this tag, so it misses it.
    frame.loc[159, "tags"] = frame["tags"][159].replace("none", "") + "|zebra"
    frame.to_csv("all.csv", index=False)
    y, given = np.column_stack([y, np.arange(160) == 159]), np.column_stack([given, np.zeros(160)])
    scores = json.loads(command("evaluate", "all.csv", "--model", "m.ulmus", "--json").stdout)
    for kind in ("micro", "macro"):
        assert scores[f"f1_{kind}"] == pytest.approx(f1_score(y, given, average=kind))
    assert scores["accuracy"] == pytest.approx(accuracy_score(y, given))
    assert scores["per_class"]["zebra"] == {"precision": 0, "recall": 0, "support": 1}
    commonest = np.tile([1, 1, 1, 0], (160, 1))
    assert scores["baseline_f1_micro"] == pytest.approx(f1_score(y, commonest, average="micro"))
    assert "Micro F1" in command("evaluate", "all.csv", *TAGS, "--folds", 2).stdout


@pytest.mark.parametrize(
    "respell",
    [
        lambda tags: " | ".join(reversed(tags)) or "None",
        lambda tags: "|".join([*tags, *tags, ""]) or "none|",
        json.dumps,
    ],
)
def test_spellings_of_a_cell_give_one_result(command, tagged, respell):
    frame, y = tagged
    expected = rows_of(command("label", "few.csv", *TAGS)).iloc[:, -2:]
    frame["tags"] = [respell(NAMES[row == 1].tolist()) for row in y[:60]] + ["?"] * 100
    frame.to_csv("other.csv", index=False)
    assert rows_of(command("label", "other.csv", *TAGS)).iloc[:, -2:].equals(expected)


def test_the_column_of_tags_is_found_wherever_it_stands(command, tagged):
    expected = rows_of(command("label", "few.csv", *TAGS)).iloc[:, -2:]
    pd.read_csv("few.csv")[["a", "tags", "b", "c"]].to_csv("moved.csv", index=False)
    assert rows_of(command("label", "moved.csv", *TAGS)).iloc[:, -2:].equals(expected)


def test_libsvm_and_an_indicator_array_give_that_result_too(command, tagged):
    frame, y = tagged
    x = frame[list("abc")].to_numpy()
    expected = indicators(rows_of(command("label", "few.csv", *TAGS))["ulmus_predicted"])
    dump_svmlight_file(x, y, "all.svm", multilabel=True)
    lines = Path("all.svm").read_text().splitlines()
    assert any(line.startswith(" ") for line in lines[:60])
    lines[60:] = ["? " + line.partition(" ")[2] for line in lines[60:]]
    Path("few.svm").write_text("\n".join(lines))
    command("label", "few.svm", *TAGS, "-o", "svm.npy")
    np.testing.assert_array_equal(np.load("svm.npy"), expected)
    np.save("x.npy", x)
    np.save("y.npy", np.where(np.arange(160)[:, None] < 60, y, -1))
    command("label", "x.npy", "--labels", "y.npy", *TAGS, "-o", "array.npy")
    np.testing.assert_array_equal(np.load("array.npy"), expected)


def test_a_sheet_of_suggestions_takes_tags(command, tagged):
    frame, _ = tagged
    command("suggest", "few.csv", *TAGS[:2], "-n", 10, "-o", "sheet.csv")
    sheet = pd.read_csv("sheet.csv")
    sheet.assign(tags=frame["tags"][sheet["ulmus_row"] - 1].values).to_csv("sheet.csv", index=False)
    said = command("label", "few.csv", *TAGS, "--labels", "sheet.csv", "--explain").stderr
    assert "70 of 160 rows have a label, with 3 tags" in said


def test_texts_learn_from_the_tags_names_beside_other_columns(command, topics):
    frame, truth = topics
    frame.insert(1, "size", np.arange(150) % 7)
    frame.loc[0, "topic"] = "billing|login"
    frame.to_csv("texts.csv", index=False)
    result = command("label", "texts.csv", *TAGS[:2], "--save", "m.ulmus")
    assert "The names of 3 tags count as a label each" in result.stderr
    rows = rows_of(result)["ulmus_predicted"][9:]
    assert np.mean([topic in cell for topic, cell in zip(truth[9:], rows, strict=True)]) > 0.9
    assert rows_of(command("predict", "m.ulmus", "texts.csv"))["ulmus_predicted"][9:].equals(rows)


def test_a_likely_mistake_gets_a_warning(command, tagged):
    frame, y = tagged
    pd.DataFrame(y, columns=NAMES).to_csv("columns.csv", index=False)
    said = command("label", "few.csv", "--labels", "columns.csv", *TAGS).stderr
    assert "if each tag has a column" in said
    assert "--task multilabel" in command("label", "few.csv", "--method", "elm").stderr
    frame.assign(tags=frame["tags"].str.replace("|", ", ")).to_csv("commas.csv", index=False)
    assert "put | between them" in command("label", "commas.csv", *TAGS).stderr


def test_bad_cells_and_options_are_refused(refused, tagged):
    frame, _ = tagged
    frame.assign(tags="none").to_csv("bare.csv", index=False)
    frame.assign(tags="").to_csv("empty.csv", index=False)
    frame.loc[4, "tags"] = "none|up"
    frame.to_csv("both.csv", index=False)
    assert "no labelled row has a tag" in refused("label", "bare.csv", *TAGS)
    assert "no row has a label" in refused("label", "empty.csv", *TAGS)
    assert "row 5" in refused("label", "both.csv", *TAGS)
    assert "'high'" in refused("label", "few.csv", *TAGS, "--classes", "up,right")
    for line in (
        ["label", "--interval", 0.9],
        ["label", "--class-weight", "balanced"],
        ["evaluate", "--labels-per-class", 2],
    ):
        assert "tags" in refused(line[0], "few.csv", *line[1:], *TAGS, status=2)


def test_a_row_is_accepted_or_lists_the_tags_to_check(command, tagged):
    frame, y = tagged
    result = command("label", "few.csv", *TAGS, "--accept", 0.9, "--save", "m.ulmus")
    rows = rows_of(result).fillna({"ulmus_to_check": ""})
    assert list(rows)[-3:] == ["ulmus_accepted", "ulmus_to_check", "ulmus_outlier"]
    accepted = rows["ulmus_accepted"] == "yes"
    assert accepted[:60].all() and 20 < accepted[60:].sum() < 100
    assert accepted.equals(rows["ulmus_to_check"] == "")
    assert f"Accepted {accepted[60:].sum()} of 100 predictions" in result.stderr
    listed = indicators(rows["ulmus_to_check"]) == 1
    assert f"{listed[~accepted].sum(axis=1).mean():.1f} of the 3 tags on average" in result.stderr
    assert listed[rows["ulmus_outlier"] == "yes"].all()
    right = ((indicators(rows["ulmus_predicted"]) == y) | listed).all(axis=1)[60:]
    assert right[accepted[60:]].mean() >= 0.9 and right[~accepted[60:]].mean() >= 0.9
    again = rows_of(command("predict", "m.ulmus", "few.csv", "--accept", 0.9))
    pd.testing.assert_frame_equal(again.fillna({"ulmus_to_check": ""})[60:], rows[60:])
    Path("out.csv").write_text(result.stdout)
    assert "ulmus_to_check" not in rows_of(command("predict", "m.ulmus", "out.csv"))


def test_too_few_labels_leave_every_tag_to_check(command, tagged):
    result = command("label", "few.csv", *TAGS, "--accept", 0.99)
    assert "at least 230 held-out labels, and has 60" in result.stderr
    assert indicators(rows_of(result)["ulmus_to_check"][60:]).all()


def test_a_model_of_format_2_accepts_nothing_and_says_why(command, root):
    saved = root / "tests/releases/format-2/tags-tabular"
    result = command("predict", f"{saved}.ulmus", f"{saved}.csv", "--accept", 0.5)
    assert "keeps no thresholds for --accept; fit it again" in result.stderr
    assert (rows_of(result)["ulmus_accepted"] == "no").all()


def test_an_audit_favours_doubtful_rows_and_its_scores_make_up_for_that(command, tagged):
    frame, y = tagged
    rows = rows_of(command("label", "few.csv", *TAGS[:2], "--save", "m.ulmus"))
    command("suggest", "few.csv", *TAGS[:2], "--audit", "-n", 40, "-o", "audit.csv")
    sheet = pd.read_csv("audit.csv")
    drawn, weights = sheet["ulmus_row"] - 1, sheet["ulmus_weight"]
    confidence = rows["ulmus_confidence"]
    assert confidence[drawn].mean() < confidence[60:].mean() - 0.03
    assert np.average(confidence[drawn], weights=weights) == pytest.approx(
        confidence[60:].mean(), abs=0.02
    )
    sheet.assign(tags=frame["tags"][drawn].values).to_csv("audit.csv", index=False)
    scores = json.loads(command("evaluate", "audit.csv", "--model", "m.ulmus", "--json").stdout)
    pair = y[drawn], indicators(rows["ulmus_predicted"])[drawn]
    for kind in ("micro", "macro"):
        expected = f1_score(*pair, average=kind, sample_weight=weights)
        assert scores[f"f1_{kind}"] == pytest.approx(expected)
    assert scores["accuracy"] == pytest.approx(accuracy_score(*pair, sample_weight=weights))


def test_a_review_puts_a_wrong_tag_first_and_takes_the_correction_back(command, tagged):
    frame, _ = tagged
    row = frame[list("abc")].min(axis=1).argmax()
    frame.loc[row, "tags"] = "high|up"
    frame.to_csv("wrong.csv", index=False)
    command("review", "wrong.csv", *TAGS, "-o", "review.csv")
    sheet = pd.read_csv("review.csv")
    first = sheet.loc[0, ["ulmus_row", "ulmus_suggested", "tags"]]
    assert first.tolist() == [row + 1, "high|right|up", "high|up"]
    sheet.loc[0, "tags"] = sheet.loc[0, "ulmus_suggested"]
    sheet.to_csv("review.csv", index=False)
    labelled = rows_of(command("label", "wrong.csv", *TAGS, "--labels", "review.csv"))
    assert labelled.loc[row, "ulmus_predicted"] == "high|right|up"
