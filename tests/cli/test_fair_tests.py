"""Related rows, outliers, how labels were asked for, audits and --summary."""

import json
import re
import shlex
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def label(command):
    """Runs label or predict, and returns the rows, the summary's file and standard error."""

    def run(*arguments, verb="label"):
        result = command(verb, *arguments, "--summary=s.json")
        rows = pd.read_csv(StringIO(result.stdout))
        return rows, json.loads(Path("s.json").read_text()), result.stderr

    return run


def save(frame, truth, known, name="t.csv"):
    frame.assign(y=pd.Series(truth).where(known)).to_csv(name, index=False)


def holds(figures, value):
    return figures["interval"][0] <= value <= figures["interval"][1]


def fill(sheet, truth):
    rows = pd.read_csv(sheet)
    rows.assign(y=truth[rows.ulmus_row - 1]).to_csv(sheet, index=False)
    return rows


@pytest.fixture
def patients():
    """100 patients of five like rows, whose class is chance. A fifth of them have labels."""
    random = np.random.default_rng(0)
    patient = np.tile(np.arange(100), 5)
    cells = random.normal(size=(100, 6))[patient] + random.normal(0, 0.05, (500, 6))
    frame = pd.DataFrame(cells * 10.0 ** np.arange(6), columns=list("abcdef"))
    return frame, random.choice(["ill", "well"], 100)[patient], patient


@pytest.fixture
def kinds():
    """600 rows of four kinds, in clusters that overlap a little."""
    random = np.random.default_rng(0)
    kind = random.choice(4, 600, p=[0.45, 0.2, 0.1, 0.25])
    cells = 4 * np.eye(4)[kind] + random.normal(size=(600, 4))
    return pd.DataFrame(cells * [1, 10, 100, 1000], columns=list("abcd")), np.array([*"wxyz"])[kind]


@pytest.mark.parametrize("ids", [None, "P{}", "{}"])
@pytest.mark.parametrize("method", ["auto", "kelm"])
def test_related_rows_count_once_and_their_id_is_no_feature(label, command, patients, ids, method):
    frame, truth, patient = patients
    if ids:
        frame.insert(0, "patient", [ids.format(number) for number in patient])
    known = patient % 5 == 0
    save(frame, truth, known)
    rows, summary, text = label("t.csv", "--accept=0.8", "--method", method)
    assert 16 <= summary["estimate"]["n_held_out"] <= 20
    assert holds(summary["estimate"], np.mean((rows.ulmus_predicted == truth)[~known]))
    assert set(rows.ulmus_accepted[~known]) == {"no"}
    assert ("Left out column 'patient'" in text) == bool(ids)
    scored = command("evaluate", "t.csv", "--folds=4", "--json", "--method", method)
    assert holds({"interval": json.loads(scored.stdout)["accuracy_interval"]}, 0.5)
    assert "Related rows are held out together: the 100 labels" in scored.stderr


def test_copies_of_labels_count_once(label, kinds):
    frame, truth = kinds
    rows = np.r_[np.repeat(np.arange(30), 3), 30:600]
    save(frame.iloc[rows].reset_index(drop=True), truth[rows], rows < 30)
    assert 25 <= label("t.csv")[1]["estimate"]["n_held_out"] <= 30


@pytest.mark.parametrize("copies", [2, 5])
def test_repeats_are_found_where_every_row_has_a_label(command, patients, copies):
    frame, truth, _ = patients
    save(frame[: 100 * copies], truth[: 100 * copies], np.full(100 * copies, True))
    scored = command("evaluate", "t.csv", "--folds=3", "--json")
    assert json.loads(scored.stdout)["accuracy"] < 0.65
    assert f"held out together: the {100 * copies} labels" in scored.stderr
    assert "nothing beats guessing" in command("train", "t.csv", "-o", "m").stderr


def test_chance_repeats_and_tight_classes_are_no_groups(command):
    random = np.random.default_rng(0)
    few_values = random.integers(3, size=(1000, 5))
    kind = np.arange(200) % 20
    tight = random.normal(size=(20, 5))[kind] + random.normal(0, 0.01, (200, 5))
    for cells, truth in [(few_values, few_values.sum(axis=1) // 5), (tight, kind)]:
        pd.DataFrame(cells, columns=list("abcde")).assign(y=truth).to_csv("t.csv", index=False)
        trained = command("train", "t.csv", "--task=classify", "-o", "m").stderr
        assert f"from {len(truth)} held-out labels" in trained


def test_a_group_is_named_where_distances_do_not_show_it(command, refused, patients):
    frame, truth, patient = patients
    frame += np.random.default_rng(1).normal(0, 0.35, frame.shape) * frame.std().to_numpy()
    save(frame.assign(who=patient), truth, patient >= 0)
    options = ["evaluate", "t.csv", "--method=kelm", "--folds=3", "--json"]
    assert json.loads(command(*options).stdout)["accuracy"] > 0.75
    assert json.loads(command(*options, "--group=who").stdout)["accuracy"] < 0.65
    trained = command("train", "t.csv", "--method=kelm", "--group=who", "-o", "m").stderr
    assert "from 100 held-out labels" in trained and "nothing beats guessing" in trained
    assert re.search(r"Left out +1: who", command("info", "m").stdout)
    save(frame.assign(patient_id=patient), truth, patient >= 0, "named.csv")
    assert json.loads(command("evaluate", "named.csv", *options[2:]).stdout)["accuracy"] < 0.65
    few = command(*options[:3], "--json", "--group=who", "--transductive", "--labels-per-class=20")
    assert json.loads(few.stdout)["n_scored"] == 460
    assert "which is the target" in refused("label", "t.csv", "--group=y", status=2)


def test_labels_without_a_group_join_the_rows_that_they_repeat(label, patients):
    frame, truth, patient = patients
    who = pd.Series(patient).where(np.arange(500) >= 60)
    save(frame.assign(who=who), truth, patient % 5 == 0)
    assert 16 <= label("t.csv", "--group=who")[1]["estimate"]["n_held_out"] <= 20


def test_too_few_named_groups_are_not_sent_to_an_audit(label, kinds):
    frame, truth = kinds
    save(frame.assign(shop=frame.index % 3), truth, np.arange(600) < 90)
    _, summary, text = label("t.csv", "--group=shop")
    assert summary["estimate"] is None and "too few groups" in text and "--random" not in text


@pytest.fixture
def days():
    """A value that wanders from day to day, beside a column of noise."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"day": pd.date_range("2023-01-01", periods=300)})
    return frame.assign(a=random.normal(size=300)), 100 + random.normal(size=300).cumsum()


def test_a_later_period_gets_no_interval(label, days):
    frame, truth = days
    save(frame, truth, np.arange(300) < 75)
    rows, summary, text = label("t.csv", "--task=regress", "--interval=0.9")
    assert summary["estimate"] is None and summary["outlier_share"] > 0.65
    assert rows.ulmus_lower[90:].isna().all() and set(rows.ulmus_outlier[:75]) == {"no"}
    assert "are unlike the labelled ones" in text


def test_an_order_tests_on_later_rows_and_so_speaks_for_them(label, command, refused, days):
    frame, truth = days
    save(frame[:100], truth[:100], np.arange(100) >= 0)
    frame[150:].to_csv("later.csv", index=False)
    errors, outliers = [], []
    for order in ([], ["--order=day"]):
        errors.append(label("t.csv", "--task=regress", "--save=m", *order)[1]["estimate"]["score"])
        outliers.append(label("m", "later.csv", verb="predict")[1]["outlier_share"])
    assert errors[1] > 1.5 * errors[0]
    assert outliers[0] == 1 and outliers[1] < 0.5
    frame.assign(day=frame.day.where(frame.index != 7), y=truth).to_csv("gap.csv", index=False)
    assert "row 8: it has a label, but is empty" in refused(
        "label", "gap.csv", "--task=regress", "--order=day"
    )


def test_a_class_without_a_label_is_outliers_until_the_advised_audit(label, command, kinds):
    frame, truth = kinds
    known = (np.arange(600) < 150) & (truth != "z")
    save(frame, truth, known, "my data.csv")
    rows, summary, text = label("my data.csv", "--target=y", "--accept=0.9", "--save=m")
    assert summary["estimate"] is None and "not estimated" in summary["warnings"][0]
    assert summary["outlier_share"] == pytest.approx(np.mean(rows.ulmus_outlier == "yes"))
    assert np.mean(rows.ulmus_outlier[truth == "z"] == "yes") > 0.9
    assert np.mean((rows.ulmus_predicted == truth)[(rows.ulmus_accepted == "yes") & ~known]) > 0.9
    assert all(holds(share, np.mean(truth == k)) for k, share in summary["shares"].items())

    again, of_new_rows, warned = label("m", "my data.csv", "--accept=0.9", verb="predict")
    assert (again.ulmus_outlier == rows.ulmus_outlier)[~known].all()
    assert of_new_rows["estimate"] is None and "among them are row" in warned

    scoring = ["evaluate", "my data.csv", "--method=elm", "--folds=2", "--json"]
    assert "whose scores do not hold for them" in command(*scoring).stderr
    command(*shlex.split(re.search(r"To audit, run: ulmus (.*)", text)[1]))
    known[fill("audit.csv", truth).ulmus_row - 1] = True
    assert json.loads(command(*scoring, "--labels=audit.csv").stdout)["n_scored"] == 50
    rows, summary, _ = label("my data.csv", "--labels=audit.csv")
    assert holds(summary["estimate"], np.mean((rows.ulmus_predicted == truth)[~known]))


def test_shares_and_recall_hold_for_random_labels(label, kinds):
    frame, truth = kinds
    save(frame, truth, np.arange(600) < 100)
    rows, summary, text = label("t.csv", "--save=m")
    assert summary["warnings"] == [] and summary["outlier_share"] < 0.04
    for k, share in summary["shares"].items():
        true_share = np.mean(truth == k)
        assert holds(share, true_share)
        counted_width = 2 * 1.96 * np.sqrt(true_share * (1 - true_share) / 100)
        assert np.ptp(share["interval"]) < 0.7 * counted_width
        recall = np.mean(rows.ulmus_predicted[100:][truth[100:] == k] == k)
        assert share["recall"] == pytest.approx(recall, abs=0.12)
        assert f"'{k}' {100 * share['share']:.1f}% (" in text

    shifted = np.flatnonzero((truth != "w") | (np.arange(600) % 4 == 0))
    frame.iloc[shifted].to_csv("new.csv", index=False)
    shares = label("m", "new.csv", verb="predict")[1]["shares"]
    assert all(holds(share, np.mean(truth[shifted] == k)) for k, share in shares.items())


def test_chosen_labels_teach_and_only_random_ones_test(label, command, kinds):
    frame, truth = kinds
    save(frame, truth, np.arange(600) < 0)
    command("suggest", "t.csv", "-n", 40, "-o", "first.csv")
    assert set(fill("first.csv", truth).ulmus_asked) == {"chosen"}
    first = ["t.csv", "--labels=first.csv"]
    rows, summary, text = label(*first, "--accept=0.8")
    assert np.mean(rows.ulmus_predicted == truth) > 0.95
    assert summary["estimate"] is None and np.sum(rows.ulmus_accepted == "yes") == 40
    assert "label at least 11 more rows that suggest draws with --random" in text

    command("suggest", *first, "--random", "-n", 25, "-o", "audit.csv")
    assert set(fill("audit.csv", truth).ulmus_asked) == {"random"}
    command("review", *first, "--labels=audit.csv", "-o", "review.csv")
    for sheets in ([*first, "--labels=audit.csv"], ["t.csv", "--labels=review.csv"]):
        rows, summary, _ = label(*sheets, "--accept=0.8")
        assert summary["estimate"]["n_held_out"] == 25
        assert np.mean(rows.ulmus_accepted == "yes") > 0.8


def test_a_weighted_audit_is_fair_and_narrower(label, command, refused, kinds):
    frame, truth = kinds
    frame += np.random.default_rng(1).normal(size=(600, 4)) * [1, 10, 100, 1000]
    save(frame, truth, np.arange(600) < 60)
    rows = label("t.csv", "--save=m")[0]
    is_right = (rows.ulmus_predicted == truth).to_numpy()
    command("suggest", "t.csv", "--audit", "-n", 100, "-o", "audit.csv")
    audit = fill("audit.csv", truth)
    assert len(audit) == 100 and audit.ulmus_weight.mean() == pytest.approx(1, abs=0.03)
    confidence = rows.ulmus_confidence.to_numpy()
    assert confidence[audit.ulmus_row - 1].mean() < confidence[60:].mean() - 0.02
    scores = json.loads(command("evaluate", "audit.csv", "--model=m", "--json").stdout)
    predicted = label("m", "audit.csv", verb="predict")[0].ulmus_predicted
    weighted = np.average(predicted == truth[audit.ulmus_row - 1], weights=audit.ulmus_weight)
    assert scores["accuracy"] == pytest.approx(weighted)
    assert holds({"interval": scores["accuracy_interval"]}, is_right[60:].mean())
    assert np.ptp(scores["accuracy_interval"]) < 2 * 1.96 * np.sqrt(weighted * (1 - weighted) / 100)
    audit.assign(ulmus_weight="abc", y="w").to_csv("audit.csv", index=False)
    cause = refused("label", "t.csv", "--labels=audit.csv")
    assert "audit.csv: line 2, column 'ulmus_weight': 'abc' is not a positive number" in cause


def test_a_grids_labels_are_kept_and_change_no_other_row(label, kinds):
    frame, truth = kinds
    save(frame, truth, np.arange(600) < 40)
    before = label("t.csv")[0]
    grid = np.flatnonzero(before.ulmus_predicted == "w")[-150:]
    asked = np.where(truth[grid] == "w", "confirmed", "corrected")
    sheet = pd.DataFrame({"ulmus_row": grid + 1, "ulmus_asked": asked, "y": truth[grid]})
    sheet.to_csv("grid.csv", index=False)
    after = label("t.csv", "--labels=grid.csv")[0]
    pd.testing.assert_frame_equal(after.drop(grid), before.drop(grid))
    assert (after.ulmus_predicted == truth)[grid].all()


def test_counts_are_never_negative(label):
    x = np.linspace(-3, 3, 200)[np.random.default_rng(0).permutation(200)]
    frame = pd.DataFrame({"x": x, "noise": np.random.default_rng(1).normal(0, 100, 200)})
    save(frame, np.maximum(x, 0).round(), np.arange(200) < 40)
    assert label("t.csv", "--task=regress", "--save=m")[0].ulmus_predicted.min() == 0
    assert label("m", "t.csv", verb="predict")[0].ulmus_predicted.min() == 0


def test_a_rare_class_with_a_like_name_is_a_class(command, kinds):
    frame, truth = kinds
    names = np.where((truth == "y") & (np.cumsum(truth == "y") <= 3), "include", "exclude")
    save(frame, names, (names == "include") | (truth != "y") & (np.arange(600) < 100))
    result = command("review", "t.csv")
    assert "did you mean" not in result.stderr
    assert pd.read_csv(StringIO(result.stdout)).ulmus_doubt.max() < 1
