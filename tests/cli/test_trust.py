"""The summary, --accept, --interval, --explain, drift, review and evaluate's measures."""

import json
import re
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics


def table(result):
    return pd.read_csv(StringIO(result.stdout))


def save(frame, labels, count, name="t.csv"):
    frame.assign(y=pd.Series(labels[:count])).to_csv(name, index=False)


@pytest.fixture
def customers(command):
    """1,500 rows. One in six leaves, more often if `calls` is high or `plan` is free."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "calls": random.normal(10, 2, 1500).round(2),
            "plan": random.choice(["free", "paid"], 1500),
            "height": random.normal(170, 9, 1500).round(1),
        }
    )
    odds = 1.5 * (frame.calls - 13.5) + 2 * (frame.plan == "free")
    return frame, np.where(random.logistic(size=1500) < odds, "yes", "no")


@pytest.fixture
def prices(command):
    """Their errors are in proportion to them."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"area": random.lognormal(4, 0.6, 1500), "floor": random.random(1500)})
    return frame, (100 * frame.area * random.lognormal(0, 0.15, 1500)).to_numpy()


def test_the_summary_gives_the_accuracy_beside_the_commonest_class(command, customers):
    frame, truth = customers
    save(frame, truth, 200)
    result = command("label", "t.csv", "--save=m")
    found = re.search(r"([\d.]+)% \(95% interval ([\d.]+) to ([\d.]+)\), from 200", result.stderr)
    estimate, low, high = map(float, found.groups())
    assert low < 100 * (table(result).ulmus_predicted == truth)[200:].mean() < high < low + 12
    baseline = re.search(r"Always answering 'no' would score about ([\d.]+)%", result.stderr)
    assert float(baseline[1]) == pytest.approx(100 * np.mean(truth == "no"), abs=4)
    assert "warning" not in result.stderr and "Stacking" not in result.stderr
    assert "Stacking weights" in command("label", "t.csv", "--verbose").stderr
    assert f"Expected accuracy  {estimate}%" in command("info", "m").stdout


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_labels_get_a_warning_and_no_claim(command, customers, seed):
    frame, truth = customers
    save(frame[:500], np.random.default_rng(seed).permutation(truth), 100)
    said = command("label", "t.csv").stderr
    assert "warning: nothing beats guessing" in said and "unlabelled rows help" not in said


def test_a_class_that_is_never_predicted_gets_a_warning(command, customers):
    frame, truth = customers
    save(frame[:500], np.where(np.arange(1500) % 30 == 0, "odd", truth), 150)
    assert "warning: no row is predicted to be 'odd'" in command("label", "t.csv", "-q").stderr


def test_accepted_rows_are_right_at_the_rate_in_each_class(command, customers):
    frame, truth = customers
    save(frame, truth, 400)
    result = command("label", "t.csv", "--accept=0.9", "--save=m")
    out = table(result).assign(right=lambda written: written.ulmus_predicted == truth)
    assert (out.ulmus_accepted[:400] == "yes").all()
    accepted = out[400:].query("ulmus_accepted == 'yes'")
    assert f"Accepted {len(accepted)} of 1100 predictions" in result.stderr
    assert accepted.groupby("ulmus_predicted").right.mean().min() > 0.89
    # The common class would carry the rare one's misses, if they were pooled.
    rare = out[400:].query("ulmus_predicted == 'yes'")
    assert out.right[400:].mean() > 0.9 > rare.right.mean()
    assert 0 < (rare.ulmus_accepted == "yes").sum() < len(rare) and len(accepted) > 900
    new = table(command("predict", "m", "t.csv", "--accept=0.9"))
    assert (new.ulmus_accepted == out.ulmus_accepted)[400:].mean() > 0.99


def test_too_few_labels_accept_nothing_and_say_how_many_would_do(command, customers):
    save(*customers, 30)
    result = command("label", "t.csv", "--accept=0.95", "-q")
    assert (table(result).ulmus_accepted[30:] == "no").all()
    assert "at least 45 held-out labels, and has 30; label 15 more rows" in result.stderr


def test_intervals_cover_and_widen_with_the_errors(command, prices):
    frame, truth = prices
    dear, covered = truth > np.quantile(truth, 0.8), []
    for block in range(5):  # Coverage is a mean over draws of the labels.
        given = np.arange(1500) // 300 == block
        save(frame, np.where(given, truth, np.nan), 1500)
        out = table(command("label", "t.csv", "--task=regress", "--interval=0.9", "--save=m"))
        inside = (out.ulmus_lower <= truth) & (truth <= out.ulmus_upper)
        covered.append([inside[~given].mean(), inside[~given & dear].mean()])
    assert np.mean(covered, axis=0) == pytest.approx([0.9, 0.9], abs=0.03)
    width = out.ulmus_upper - out.ulmus_lower
    assert (width[given] == 0).all()
    assert width[~given & dear].mean() > 2 * width[~given & ~dear].mean()
    new = table(command("predict", "m", "t.csv", "--interval=0.9"))
    np.testing.assert_allclose(new.ulmus_upper[~given], out.ulmus_upper[~given])


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--accept=95"], "must be from 0.5 to 0.999"),
        (["--accept=nan"], "must be from 0.5 to 0.999"),
        (["--interval=0.9"], "--interval does not work with classes"),
        (["--task=regress", "--interval=1"], "between 0 and 1"),
        (["--task=regress", "--accept=0.9"], "--accept does not work with a regression"),
        (["--explain", "-o", "out.npy"], "name a .csv file"),
        (["--report=r.html"], "its 'page' extra"),
        (["--report=iris.csv"], "is an input"),
        (["--report=a", "--save=a"], "name one file"),
    ],
)
def test_unsuitable_options_are_refused(refused, iris, flags, words):
    assert words in refused("label", "iris.csv", *flags, status=2)


def test_an_interval_needs_enough_labels(refused, prices):
    save(*prices, 12)
    assert "label 7 more rows" in refused("label", "t.csv", "--task=regress", "--interval=0.95")


def test_reasons_name_the_columns_that_matter(command, customers):
    frame, truth = customers
    save(frame, truth, 400)
    result = command("label", "t.csv", "--explain", "--save=m")
    assert re.search(r"count most: calls \d+%, plan [\d.]+%, height", result.stderr)
    out = table(result)
    leaving = out[400:].query("ulmus_predicted == 'yes' and calls > 14")
    first = leaving.ulmus_reason.str.split("; ").str[0]
    assert list(first) == [f"calls = {value:g}" for value in leaving.calls]
    assert (
        leaving.query("plan == 'paid'")
        .ulmus_reason.str.contains("paid (against)", regex=False)
        .any()
    )
    like = out.ulmus_like.str.extractall(r"row (\d+) \((\w+)\)")
    rows, explained = like[0].astype(int).to_numpy() - 1, like.index.get_level_values(0)
    assert len(rows) == 4500 and rows.max() < 400 and (rows != explained).all()
    assert (like[1] == truth[rows]).all()
    assert np.median(abs(frame.calls[rows].to_numpy() - frame.calls[explained].to_numpy())) < 0.3
    new = table(command("predict", "m", "t.csv", "--explain"))
    assert "ulmus_like" not in new and (new.ulmus_reason == out.ulmus_reason)[400:].mean() > 0.99


def test_a_texts_reasons_are_its_words(command, topics):
    topics[0].assign(message=topics[0].message + "!").to_csv("t.csv", index=False)
    first = table(command("label", "t.csv", "--explain")).ulmus_reason.str.split("; ").str[0]
    filler = first.str.contains("please|today|again|help|hello|thanks|urgent|still")
    assert filler.mean() < 0.05 and not first.str.contains("!").any()


@pytest.mark.parametrize("method", ["elm", "pelm", "selm"])
def test_class_names_are_not_held_out(command, topics, method):
    topics[0].to_csv("t.csv", index=False)
    flags = "t.csv", "--classes=billing,delivery,login", "--method", method
    assert "from 9 held-out labels" in command("label", *flags).stderr
    assert sorted(table(command("review", *flags)).ulmus_row) == list(range(1, 10))


def test_predict_warns_of_rows_without_a_text(command, topics):
    topics[0].to_csv("t.csv", index=False)
    command("train", "t.csv", "-o", "m")
    result = command("predict", "m", "-", "--explain", input="id,message\n1,refund\n2,\n")
    assert "for 1 row, nothing known favours any class" in result.stderr
    assert table(result).ulmus_reason.fillna("").tolist() == ["refund", ""]


def test_a_date_and_a_gap_are_spelt_in_a_reason(command):
    day = pd.Series(np.random.default_rng(0).permutation(pd.date_range("2024", periods=200)))
    kind = np.where(day.index % 5 == 0, "none", np.where(day.dt.month > 3, "late", "early"))
    save(day.where(kind != "none").to_frame("=day"), kind, 150)
    reasons = table(command("label", "t.csv", "--explain")).ulmus_reason
    assert list(reasons[150:152]) == ["'=day is missing or new", f"'=day = {day[151].date()}"]


@pytest.mark.parametrize("flags", [[], ["--max-memory=100KB"]])
def test_predict_warns_of_the_column_that_drifted(command, customers, flags):
    frame, truth = customers
    save(frame[:1000], truth, 100)
    command("train", "t.csv", "-o", "m")
    frame[1000:].to_csv("same.csv", index=False)
    assert command("predict", "m", "same.csv", "-q", *flags).stderr == ""
    for rows in (frame, frame[:1]):
        rows.assign(calls=60 * rows.calls).to_csv("new.csv", index=False)
        said = command("predict", "m", "new.csv", "-q", *flags).stderr
        assert said.startswith("warning: column 'calls': 100% of") and said.count("\n") == 1


def test_a_smaller_unit_and_an_emptied_column_are_drift_too(command, prices):
    frame, truth = prices
    save(frame, truth, 100)
    command("train", "t.csv", "--task=regress", "-o", "m")
    save(frame.assign(area=frame.area / 10.8, floor=None), truth, 100, "new.csv")
    for line in (["predict", "m", "new.csv"], ["evaluate", "new.csv", "--model=m"]):
        said = command(*line).stderr
        assert re.search("'area': 9.% of its values lie outside", said)
        assert "'floor': 100% of its cells are missing or new, against 0%" in said


def test_batches_get_the_same_columns(command, customers):
    frame, truth = customers
    save(frame, truth, 100)
    command("train", "t.csv", "-o", "m")
    pd.concat([frame] * 4).to_csv("new.csv", index=False)
    whole, parts = (
        command("predict", "m", "new.csv", "--accept=0.9", "--explain", *flags)
        for flags in ([], ["--max-memory=100KB"])
    )
    assert "in batches" in parts.stderr and parts.stdout == whole.stdout
    assert whole.stderr.splitlines()[1:] == parts.stderr.splitlines()[2:]


@pytest.mark.parametrize("flags", [[], ["--method=elm", "--C=1"]])
def test_a_review_is_corrected_and_passed_back(command, refused, flags):
    random = np.random.default_rng(0)
    truth = random.integers(0, 3, 600)
    labels = np.where(np.arange(600) % 20 == 0, (truth + 1) % 3, truth)
    frame = pd.DataFrame(random.normal(size=(600, 3)) + 6 * np.eye(3)[truth], columns=list("abc"))
    save(frame, labels, 600)
    said = command("review", "t.csv", "-o", "r.csv", *flags).stderr
    sheet = pd.read_csv("r.csv")
    assert list(sheet) == [
        "ulmus_row",
        *"abc",
        "ulmus_asked",
        "ulmus_written",
        "ulmus_suggested",
        "ulmus_doubt",
        "y",
    ]
    assert set(sheet.ulmus_row[:30]) == set(range(1, 600, 20)) and len(sheet) == 600
    assert f"{(sheet.ulmus_doubt > 0.5).sum()} of 600 labels are more likely wrong" in said
    assert sheet.ulmus_doubt[:30].median() > 0.5 > 0.1 > sheet.ulmus_doubt[30:].max()
    assert sheet.ulmus_doubt.is_monotonic_decreasing
    assert (sheet.y == labels[sheet.ulmus_row - 1]).all()
    sheet.assign(y=sheet.ulmus_suggested)[:30].to_csv("r.csv", index=False)
    assert "would be lost" in refused("review", "t.csv", "-o", "r.csv", status=2)
    assert (table(command("label", "t.csv", "--labels=r.csv")).ulmus_predicted == truth).all()


def test_a_review_finds_a_slipped_decimal_point(command, prices):
    frame, truth = prices
    truth = np.where(np.arange(1500) == 7, truth / 10, truth)
    save(frame, truth, 200)
    first = table(command("review", "t.csv", "--task=regress")).iloc[0]
    assert first.ulmus_row == 8 and first.ulmus_doubt > 0.9
    assert first.ulmus_suggested == pytest.approx(10 * truth[7], rel=0.4)


def test_the_demo_accuses_none_of_its_labels(command, root):
    assert "contradict" not in command("label", root / "examples/digits.csv").stderr
    assert "0 of 50 labels" in command("review", root / "examples/digits.csv").stderr


def test_a_misspelt_class_gets_a_did_you_mean(command, refused, iris):
    iris.loc[[1, 51], "kind"] = "setsoa", "only"
    iris.to_csv("t.csv", index=False)
    result = command("review", "t.csv")
    assert "'setsoa' is a class of its own, with 1 row; did you mean 'setosa'" in result.stderr
    sheet = table(result)
    assert list(sheet.iloc[0, [0, -3, -2]]) == [2, "setosa", 1]
    assert sheet.kind.iloc[-1] == "only" and sheet.iloc[-1, -3:-1].isna().all()
    classes = "--classes=setosa,versicolor,virginica,only"
    assert "did you mean 'setosa'?" in refused("label", "t.csv", classes)


def test_a_rare_class_that_the_data_bear_out_is_not_doubted(command, iris):
    iris["kind"] = ["atypical"] * 3 + [None] * 47 + ["typical"] * 40 + [None] * 60
    iris.to_csv("t.csv", index=False)
    result = command("review", "t.csv")
    assert "did you mean" in result.stderr and table(result).ulmus_doubt.max() < 0.5


@pytest.mark.parametrize("names", [("A", "B"), ("level 1", "level 2"), ("1.5", "15"), ("ja", "je")])
def test_short_or_numbered_classes_are_no_misspellings(command, iris, names):
    iris["kind"] = [names[1]] + [names[0]] * 20 + [None] * 129
    iris.to_csv("t.csv", index=False)
    assert "did you mean" not in command("label", "t.csv").stderr


def test_evaluate_agrees_with_scikit_learn(command, customers):
    frame, truth = customers
    truth = np.where(frame.height > 180, "tall", truth)
    save(frame, truth, 60)
    save(frame, truth, 1500, "all.csv")
    command("train", "t.csv", "-o", "m")
    command("predict", "m", "all.csv", "--probabilities", "-o", "p.npy")
    scores = json.loads(command("evaluate", "all.csv", "--model=m", "--json").stdout)
    shares, codes = np.load("p.npy"), np.unique(truth, return_inverse=True)[1]
    assert scores["auc"] == pytest.approx(metrics.roc_auc_score(codes, shares, multi_class="ovr"))
    assert scores["f1_macro"] == pytest.approx(
        metrics.f1_score(codes, shares.argmax(axis=1), average="macro")
    )
    of_truth = shares[np.arange(1500), codes]
    assert scores["log_loss"] == pytest.approx(-np.log(of_truth.clip(0.001)).mean())
    assert scores["baseline_accuracy"] == pytest.approx(np.mean(truth == "no"))


def test_a_regressions_intervals_agree_with_the_bootstrap(command, prices):
    frame, truth = prices
    truth = frame.floor.to_numpy() + np.random.default_rng(1).normal(0, 0.2, 1500)
    save(frame, truth, 100)
    save(frame, truth, 1500, "all.csv")
    command("train", "t.csv", "--task=regress", "-o", "m")
    errors = table(command("predict", "m", "all.csv")).ulmus_predicted.to_numpy() - truth
    scores = json.loads(command("evaluate", "all.csv", "--model=m", "--json").stdout)
    draws = np.random.default_rng(0).integers(1500, size=(2000, 1500))
    squares = (errors[draws] ** 2).mean(axis=1)
    for name, values in {
        "rmse": squares**0.5,
        "r2": 1 - squares / truth[draws].var(axis=1),
    }.items():
        wanted = np.quantile(values, [0.025, 0.975])
        np.testing.assert_allclose(scores[f"{name}_interval"], wanted, atol=np.ptp(wanted) / 12)
    assert scores["baseline_rmse"] == pytest.approx(truth.std())


def test_a_model_of_the_first_release_says_what_it_lacks(command, refused, root):
    folder = root / "tests/releases/format-1"
    model, rows = folder / "auto.ulmus", folder / "table.csv"
    assert "fit it again" in refused("predict", model, rows, "--explain")
    result = command("predict", model, rows, "--accept=0.9")
    assert "keeps none; fit it again" in result.stderr and set(table(result).ulmus_accepted) == {
        "no"
    }
