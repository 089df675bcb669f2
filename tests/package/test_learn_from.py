"""--learn-from: earlier rows join the fit, and not the output."""

import io
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
from PIL import Image

LEARN = ["--learn-from", "old.csv"]
FEATURES = ["wing", "mass", "site"]


def birds(seed, count, mix=(1, 1, 1)):
    random = np.random.default_rng(seed)
    kinds = random.choice(3, count, p=np.divide(mix, sum(mix)))
    return pd.DataFrame(
        {
            "wing": (60 + 12 * kinds + random.normal(0, 4, count)).round(2),
            "mass": (30 + 15 * (kinds == 1) + random.normal(0, 4, count)).round(2),
            "site": random.choice(["moor", "wood"], count),
            "kind": np.array(["wren", "lark", "dove"])[kinds],
        }
    )


def labelling(frame, count):
    return frame.assign(kind=frame["kind"].where(frame.index < count))


@pytest.fixture
def weeks(run):
    """Both weeks' true rows. old.csv has 60 labels in 150 rows, and new.csv 100 rows without."""
    old, new = birds(0, 150), birds(1, 100)
    labelling(old, 60).to_csv("old.csv", index=False)
    labelling(new, 0).to_csv("new.csv", index=False)
    return old, new


def table(result):
    return pd.read_csv(io.StringIO(result.stdout))


def results(run, *arguments):
    return table(run("label", *arguments)).filter(like="ulmus_")


def fill_in(name, truth):
    sheet = pd.read_csv(name)
    answers = truth["kind"].to_numpy()[sheet["ulmus_row"] - 1]
    sheet.assign(**{sheet.columns[-1]: answers}).to_csv(name, index=False)


@pytest.mark.parametrize("task", ["classify", "regress", "multilabel"])
@pytest.mark.parametrize("n_own", [0, 10])
def test_it_gives_what_the_joined_files_give(run, weeks, task, n_own):
    for frame in weeks:
        if task == "regress":
            frame["kind"] = (frame["wing"] + frame["mass"]).round(1)
        if task == "multilabel":
            frame["kind"] += np.where(frame["site"] == "moor", "|shy", "")
    old, new = labelling(weeks[0], 60), labelling(weeks[1], n_own)
    old[:70].to_csv("old.csv", index=False)
    old[70:].to_csv("older.csv", index=False)
    new.to_csv("new.csv", index=False)
    pd.concat([new, old]).to_csv("joined.csv", index=False)
    line = ["new.csv", *LEARN, "--learn-from=older.csv", f"--task={task}"]
    learned = table(run("label", *line))
    pd.testing.assert_frame_equal(learned[FEATURES], new[FEATURES])
    joined = results(run, "joined.csv", f"--task={task}")
    pd.testing.assert_frame_equal(learned.filter(like="ulmus_"), joined[:100])

    run("train", *line, "-o", "learned.ulmus")
    run("train", "joined.csv", f"--task={task}", "-o", "joined.ulmus")
    predicted = [run("predict", f"{name}.ulmus", "new.csv") for name in ("learned", "joined")]
    assert predicted[0].stdout == predicted[1].stdout


FORMS = {
    "order.csv": lambda old, name: old[old.columns[::-1]].to_csv(name, index=False),
    "upper.csv": lambda old, name: old.rename(columns=str.upper).to_csv(name, index=False),
    "extra.csv": lambda old, name: old.assign(note="seen").to_csv(name, index=False),
    "commas.csv": lambda old, name: old.to_csv(name, index=False, sep=";", decimal=","),
    "old.parquet": lambda old, name: old.to_parquet(name),
    "old.jsonl": lambda old, name: old.to_json(name, orient="records", lines=True),
    "old.xlsx": lambda old, name: old.to_excel(name, index=False),
}


@pytest.mark.parametrize("name", FORMS)
def test_the_earlier_file_may_be_saved_in_another_way(run, weeks, name):
    FORMS[name](labelling(weeks[0], 60), name)
    expected = results(run, "new.csv", *LEARN)
    pd.testing.assert_frame_equal(results(run, "new.csv", "--learn-from", name), expected)


def test_the_data_may_be_saved_in_another_way(run, weeks):
    expected = results(run, "new.csv", *LEARN)
    weeks[1][FEATURES].to_csv("bare.csv", index=False)
    weeks[1][FEATURES].to_csv("commas.csv", index=False, sep=";", decimal=",")
    weeks[1][FEATURES].to_parquet("new.parquet")
    labelling(weeks[0], 60).to_parquet("old.parquet")
    weeks[1][FEATURES].to_csv("new.txt", index=False, header=False)
    labelling(weeks[0], 60).to_csv("old.txt", index=False, header=False)
    for data, earlier in [
        ("bare.csv", "old.csv"),
        ("commas.csv", "old.csv"),
        ("new.parquet", "old.parquet"),
        ("new.txt", "old.txt"),
    ]:
        run("label", data, "--learn-from", earlier, "-o", f"{data}.parquet")
        found = pd.read_parquet(f"{data}.parquet").filter(like="ulmus_")
        pd.testing.assert_frame_equal(found, expected, check_dtype=False)


@pytest.mark.parametrize("empty", [{}, {"dove": "", "lark": "", "wren": ""}])
def test_tags_may_have_a_column_each(run, weeks, empty):
    old, new = (frame[FEATURES].join(pd.get_dummies(frame["kind"], dtype=int)) for frame in weeks)
    old.to_csv("old.csv", index=False)
    new[FEATURES].assign(**empty).to_csv("new.csv", index=False)
    found = results(run, "new.csv", *LEARN, "--task=multilabel")
    assert (found["ulmus_predicted"] == weeks[1]["kind"]).mean() > 0.85


def test_classes_in_another_case_are_one(run, weeks):
    labelling(weeks[1].assign(kind=weeks[1]["kind"].str.upper()), 9).to_csv("new.csv", index=False)
    assert set(results(run, "new.csv", *LEARN)["ulmus_predicted"]) == {"wren", "lark", "dove"}


def test_a_counter_that_starts_anew_is_no_feature(run, weeks):
    expected = results(run, "new.csv", *LEARN)
    for name in ("old.csv", "new.csv"):
        pd.read_csv(name).to_csv(name, index_label="line")
    pd.testing.assert_frame_equal(results(run, "new.csv", *LEARN), expected)


def test_predictions_are_no_labels(run, weeks):
    run("label", "old.csv", "--accept=0.9", "-o", "done.csv")
    expected = results(run, "new.csv", *LEARN)
    pd.testing.assert_frame_equal(results(run, "new.csv", "--learn-from=done.csv"), expected)
    line = ["label", "new.csv", "--learn-from=done.csv", "--target=ulmus_predicted"]
    assert "Ulmus's own" in run(*line, status=2).stderr
    run("label", "new.csv", *LEARN, "-o", "guessed.csv")
    assert "a prediction is none" in (
        run("label", "old.csv", "--learn-from=guessed.csv", status=1).stderr
    )
    # Without a target column, the last feature must not pass for one.
    for name, week in zip(["bare.csv", "later.csv"], weeks, strict=True):
        week[FEATURES].to_csv(name, index=False)
    run("label", "bare.csv", *LEARN, "-o", "only.csv")
    assert "a prediction is none" in (
        run("label", "later.csv", "--learn-from=only.csv", status=1).stderr
    )


def test_dates_that_became_numbers_are_refused_until_they_are_named(run, weeks):
    for name in ("old.csv", "new.csv"):
        rows = pd.read_csv(name)
        days = rows.index * 7 % 30
        rows.insert(0, "seen", pd.Timestamp("2024-03-01") + pd.to_timedelta(days, "D"))
        rows.to_csv(name, index=False)
        rows.assign(seen=45352 + days).to_csv(f"serial-{name}", index=False)
    line = ["new.csv", "--learn-from=serial-old.csv"]
    assert re.search(r"serial-old.csv.*'seen'.*--date", run("label", *line, status=1).stderr)
    expected = results(run, "new.csv", *LEARN)
    pd.testing.assert_frame_equal(results(run, *line, "--date=seen"), expected)


def test_faults_are_found_in_their_own_file(run, weeks):
    def refusal(old, *options):
        old.to_csv("old.csv", index=False)
        return run("label", "new.csv", *LEARN, *options, status=1).stderr

    old = weeks[0]
    assert re.search(r"old.csv.*lacks.*'mass'.*--ignore", refusal(old.drop(columns="mass")))
    assert len(results(run, "new.csv", *LEARN, "--ignore=mass")) == 100
    worded = old[["mass", "site", "wing", "kind"]].astype(str)
    worded.loc[4, "wing"] = "long"
    assert re.search(r"old.csv.*line 6, column 'wing'.*'long'", refusal(worded))
    undated = old.assign(mass=old["mass"].where(old.index != 4))
    assert re.search(r"old.csv.*line 6", refusal(undated, "--order=mass"))
    weeks[1][FEATURES].to_csv("new.csv", index=False)
    assert "--target" in refusal(old[["kind", *FEATURES]])
    assert "--target" in refusal(old.assign(checker=old["site"]))
    assert len(results(run, "new.csv", *LEARN, "--target=kind")) == 100
    np.save("old.npy", np.eye(4))
    assert "array" in run("label", "new.csv", "--learn-from=old.npy", status=1).stderr
    assert "twice" in run("label", "old.csv", "--learn-from=./old.csv", status=2).stderr


def test_no_output_replaces_an_earlier_file(run, weeks):
    before = Path("old.csv").read_bytes()
    Path("link.csv").symlink_to("old.csv")
    for command, flag in [
        *[(command, "-o") for command in ("label", "train", "suggest", "review")],
        *[("label", flag) for flag in ("--save", "--report", "--summary")],
        ("serve", "--answers"),
    ]:
        assert "is an input" in run(command, "new.csv", *LEARN, flag, "link.csv", status=2).stderr
    assert Path("old.csv").read_bytes() == before


def test_counts_and_shares_are_of_the_data_alone(run, weeks):
    birds(0, 600, mix=(8, 1, 1)).to_csv("old.csv", index=False)
    new = birds(1, 100, mix=(1, 1, 2))
    labelling(new, 90).to_csv("new.csv", index=False)
    outputs = ["--summary=summary.json", "--report=report.html", "--accept=0.8", "--explain"]
    result = run("label", "new.csv", *LEARN, *outputs)
    assert "Read 100 rows" in result.stderr and "Filled in 10 labels" in result.stderr
    assert "90 of 100 rows and 600 earlier rows have a label" in result.stderr
    shares = json.loads(Path("summary.json").read_text())["shares"]
    for name, share in new["kind"].value_counts(normalize=True).items():
        assert shares[name]["share"] == pytest.approx(share, abs=0.08)
    report = Path("report.html").read_text()
    assert "100 rows, of which 90 came with a label" in report and "600 earlier labels" in report
    likes = "; ".join(table(result)["ulmus_like"].dropna())
    assert "of old.csv" in likes and max(map(int, re.findall(r"row (\d+)", likes))) <= 90


@pytest.mark.parametrize("way", [[], ["--random"], ["--audit"], ["--find=dove"]])
def test_only_the_datas_rows_are_suggested(run, weeks, way):
    result = run("suggest", "new.csv", *LEARN, "-n", 120, *way)
    assert sorted(table(result)["ulmus_row"]) == list(range(1, 101))
    assert way != ["--find=dove"] or "among the 0 read; 100 unread" in result.stderr


def test_only_the_datas_labels_are_reviewed_and_scored(run, weeks):
    for command in ("review", "evaluate"):
        assert "only teach" in run(command, "new.csv", *LEARN, status=1).stderr
    new = labelling(weeks[1], 12)
    new.loc[3] = [60, 30, "moor", "dove"]
    new.to_csv("new.csv", index=False)
    rows = list(table(run("review", "new.csv", *LEARN))["ulmus_row"])
    assert rows[0] == 4 and sorted(rows) == list(range(1, 13))
    scores = json.loads(run("evaluate", "new.csv", *LEARN, "--json").stdout)
    assert scores["n_scored"] == 12 and scores["accuracy"] >= 0.75


def test_a_sheet_keeps_how_its_labels_were_asked_for(run, weeks):
    labelling(weeks[0], 0).to_csv("old.csv", index=False)
    for name, way in [("chosen.csv", []), ("random.csv", ["--random"])]:
        run("suggest", "old.csv", "-n", 40, *way, "-o", name)
        fill_in(name, weeks[0])
    assert "chosen or picked" in run("label", "new.csv", "--learn-from=chosen.csv").stderr
    assert "from 40 held-out" in run("label", "new.csv", "--learn-from=random.csv").stderr
    # The file and its sheet teach what the file with those labels would.
    old = weeks[0].assign(ulmus_asked="random")
    old.loc[~(old.index + 1).isin(pd.read_csv("random.csv")["ulmus_row"]), "kind"] = ""
    old.to_csv("filled.csv", index=False)
    pd.testing.assert_frame_equal(
        results(run, "new.csv", *LEARN, "--learn-from=random.csv"),
        results(run, "new.csv", "--learn-from=filled.csv"),
    )


def test_a_week_that_differs_has_no_estimate_until_it_is_audited(run, weeks):
    birds(0, 2000).assign(ulmus_asked="random").pipe(labelling, 200).to_csv("old.csv", index=False)
    assert "Expected accuracy" in run("label", "new.csv", *LEARN).stderr
    new = birds(1, 200)
    new["mass"] += 60
    labelling(new, 0).to_csv("new.csv", index=False)
    result = run("label", "new.csv", *LEARN, "--summary=summary.json")
    summary = json.loads(Path("summary.json").read_text())
    assert summary["estimate"] is None and summary["outlier_share"] > 0.9
    run(*re.search(r"run: ulmus (.*)", result.stderr)[1].split())
    fill_in("audit.csv", new)
    assert "from 50 held-out" in run("label", "new.csv", *LEARN, "--labels=audit.csv").stderr


TEXTS = {"bills": "Pay invoice {} by bank transfer", "trips": "Flight {} leaves the airport"}


@pytest.fixture
def folders(run):
    """Two weeks' documents. A name that is a bill in one is a trip in the other."""
    truth = {}
    for shift, week in enumerate(["old", "new"]):
        Path(week).mkdir()
        truth[week] = [list(TEXTS)[(k + shift) % 2] for k in range(8)]
        for k, topic in enumerate(truth[week]):
            Path(week, f"{k}.txt").write_text(TEXTS[topic].format(10 * shift + k))
    return truth


def test_a_folders_sheet_names_that_folders_files(run, folders):
    run("suggest", "old", "--encoder=none", "-n", 6, "-o", "old.answers.csv")
    fill_in("old.answers.csv", pd.DataFrame({"kind": folders["old"]}))
    shutil.copy("old.answers.csv", "sheet.csv")
    line = ["new", "--encoder=none"]
    for earlier in (["old.answers.csv"], ["old", "sheet.csv"]):
        found = results(run, *line, *[f"--learn-from={name}" for name in earlier])
        assert list(found["ulmus_predicted"]) == folders["new"]
    assert "their folder" in run("label", *line, "--learn-from=sheet.csv", status=1).stderr


def test_images_of_one_name_stay_apart(run):
    random = np.random.default_rng(0)
    for shift, week in enumerate(["old", "new"]):
        for k in range(8):
            pixels = random.integers(0, 40, (16, 16), np.uint8)
            pixels[6:10] += 200
            is_pole = (k + shift) % 2
            folder = Path(week, ["bar", "pole"][is_pole] if week == "old" else "")
            folder.mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels.T if is_pole else pixels).save(folder / f"{k}.png")
    Path("old/bar/broken.png").write_text("no picture")
    found = table(run("label", "new", "--learn-from=old", "--encoder=none"))
    assert list(found["ulmus_predicted"]) == ["pole", "bar"] * 4


def test_sorted_copies_teach_only_where_a_person_put_them(run, folders):
    for k, topic in enumerate(folders["old"][:4]):
        Path("old", topic).mkdir(exist_ok=True)
        Path("old", f"{k}.txt").rename(Path("old", topic, f"{k}.txt"))
    run("label", "old", "--encoder=none", "-o", "sorted/")
    line = ["label", "new", "--encoder=none", "--learn-from=sorted"]
    result = run(*line)
    assert "8 rows, 4 with a label" in result.stderr
    assert list(table(result)["ulmus_predicted"]) == folders["new"]
    Path("sorted/bills/4.txt").rename("sorted/trips/4.txt")
    assert "8 rows, 5 with a label" in run(*line).stderr
    assert "outside it" in run(*line, "-o", "sorted/", status=2).stderr
    assert "is an input" in run(*line, "-o", "sorted/bills/0.txt", status=2).stderr


def test_colleagues_share_and_dispute_only_this_weeks_rows(run, weeks):
    sheets = []
    for k, name in enumerate("ab", 1):
        who = ["--annotator", name, "--part", f"{k}/2"]
        run("suggest", "new.csv", *LEARN, *who, "-n", "30", "-o", f"{name}.csv")
        fill_in(f"{name}.csv", weeks[1])
        sheets += ["--labels", f"{name}.csv"]
    second = pd.read_csv("b.csv")
    assert len(second) == 30 and second["ulmus_row"].max() <= 100
    second.loc[0, "kind"] = "dove" if second.loc[0, "kind"] != "dove" else "wren"
    second.to_csv("b.csv", index=False)
    review = run("review", "new.csv", *LEARN, *sheets)
    assert "disagree on 1 of the 10" in review.stderr
    rows = table(review)["ulmus_row"]
    assert rows[0] == second.loc[0, "ulmus_row"] and len(rows) == 50 and rows.max() <= 100


def test_last_weeks_colleagues_vote_and_their_review_stands(run, weeks):
    old = weeks[0][:60].assign(ulmus_row=range(1, 61))[["ulmus_row", *FEATURES, "kind"]]
    wrong = old["kind"].map({"wren": "lark", "lark": "dove", "dove": "wren"})

    def write(name, labels, **columns):
        sheet = old.drop(columns="kind").assign(**columns, ulmus_asked="given", kind=labels)
        sheet.to_csv(f"{name}.csv", index=False)
        return ["--learn-from", f"{name}.csv"]

    a, b = (write(name, old["kind"], ulmus_annotator=name) for name in "ab")
    c = write("c", wrong, ulmus_annotator="c")
    review = write("review", old["kind"], ulmus_doubt=0.5)
    expected = results(run, "new.csv", *a)
    assert (expected["ulmus_predicted"] == weeks[1]["kind"]).mean() > 0.9
    for sheets in (a + b + c, review + a + c):
        pd.testing.assert_frame_equal(results(run, "new.csv", *sheets), expected)
    assert "disagree on 60" in run("label", "new.csv", *a, *b, *c).stderr


def colleagues(weeks, **answers):
    """Each person's sheet for last week's first rows, by name. Returns the sheets' names."""
    for name, labels in answers.items():
        sheet = weeks[0][FEATURES][: len(labels)].assign(ulmus_annotator=name, ulmus_asked="random")
        sheet.insert(0, "ulmus_row", sheet.index + 1)
        sheet = sheet.drop(columns="ulmus_annotator") if name == "unnamed" else sheet
        sheet.assign(kind=list(labels)).to_csv(f"{name}.csv", index=False)
    return [f"{name}.csv" for name in answers]


def each(flag, names):
    return [f"{flag}={name}" for name in names]


def mistaken(kinds):
    return kinds.map({"wren": "lark", "lark": "dove", "dove": "wren"})


def test_the_advice_for_last_weeks_ties_settles_them(run, weeks):
    labelling(weeks[0], 0).to_csv("old.csv", index=False)
    truth = weeks[0]["kind"][:60]
    sheets = colleagues(weeks, a=truth, b=truth.mask(truth.index < 2, mistaken(truth)))
    line = ["label", "new.csv", *each("--learn-from", sheets)]
    messages = run(*line).stderr
    assert "agree on 58 of 60" in messages and "58 earlier rows have a label" in messages
    (warning,) = re.findall("disagree on 2 of the 60 earlier rows.*", messages)
    assert "--learn-from" in warning and "--labels" not in warning
    run("review", "old.csv", *each("--labels", sheets), "-o", "review.csv")
    fill_in("review.csv", weeks[0])
    settled = run(*line, "--learn-from=review.csv")
    assert "from 60 held-out" in settled.stderr and "disagree" not in settled.stderr
    assert settled.stdout == run("label", "new.csv", "--learn-from=a.csv").stdout


def test_last_weeks_sheets_count_as_label_files_do(run, weeks):
    labelling(weeks[0], 0).to_csv("old.csv", index=False)
    truth = weeks[0]["kind"][:60]
    wrong = mistaken(truth)
    colleagues(weeks, a=truth, b=truth, c=wrong, unnamed=truth)
    pd.concat(map(pd.read_csv, ["c.csv", "a.csv", "b.csv"])).to_csv("all.csv", index=False)
    for name in "ac":
        run("review", "old.csv", f"--labels={name}.csv", "-o", f"seen-{name}.csv")
    expected = results(run, "new.csv", "--learn-from=a.csv")
    for sheets in (
        ["all.csv"],
        ["a.csv", "unnamed.csv", "c.csv"],
        # A review's untouched rows outvote nobody.
        ["a.csv", "b.csv", "c.csv", "seen-c.csv"],
    ):
        found = results(run, "new.csv", *each("--learn-from", sheets))
        pd.testing.assert_frame_equal(found, expected)
    birds(2, 10).to_csv("other.csv", index=False)
    line = ["label", "new.csv", "--learn-from=other.csv", "--learn-from=seen-a.csv"]
    assert "70 earlier rows have a label" in run(*line).stderr


@pytest.mark.parametrize("task", ["regress", "multilabel"])
def test_last_weeks_values_and_tags_are_voted_on(run, weeks, task):
    old = weeks[0][:60]
    if task == "regress":
        merged = (old["wing"] + old["mass"]).round()
        answers = {"a": merged - 3, "b": merged + 500, "c": merged}
    else:
        merged = old["kind"] + "|shy"
        answers = {"a": old["kind"], "b": mistaken(old["kind"]) + "|shy", "c": merged + "|bold"}
    line = ["new.csv", f"--task={task}"]
    pd.testing.assert_frame_equal(
        results(run, *line, *each("--learn-from", colleagues(weeks, **answers))),
        results(run, *line, *each("--learn-from", colleagues(weeks, merged=merged))),
    )


def test_targets_in_two_units_are_refused(run, weeks):
    def weighed(frame, unit):
        return frame.assign(kind=frame["mass"].astype(str) + unit)

    labelling(weighed(weeks[1], " kg"), 20).to_csv("new.csv", index=False)
    line = ["label", "new.csv", "--task=regress"]
    for unit, status in [(" g", 1), (" kg", 0), ("", 0)]:
        weighed(weeks[0], unit).to_csv("old.csv", index=False)
        Path("sheet.csv").write_text(f"ulmus_row,kind\n50,30{unit}\n")
        for source in (LEARN, ["--labels=sheet.csv"]):
            messages = run(*line, *source, status=status).stderr
            assert ("'kg' in one file, and in 'g' in another" in messages) == (status == 1)


@pytest.mark.parametrize("command", ["train", "evaluate", "review"])
def test_an_extra_last_column_is_not_taken_for_the_target_of_labelled_data(run, weeks, command):
    old, new = weeks

    def outcome(*options, status=0):
        Path("out").unlink(missing_ok=True)
        output = ["--json"] if command == "evaluate" else ["-o", "out"]
        result = run(command, "new.csv", *LEARN, *output, *options, status=status)
        if command == "evaluate" or status:
            return result.stderr if status else json.loads(result.stdout)["accuracy"]
        return (
            run("predict", "out", "new.csv").stdout
            if command == "train"
            else Path("out").read_text()
        )

    new.to_csv("new.csv", index=False)
    old.to_csv("old.csv", index=False)
    expected = outcome()
    old.assign(checker=np.resize(["a", "b"], 150)).to_csv("old.csv", index=False)
    assert re.search(r"'kind', or in 'checker'.*--target", outcome(status=1))
    assert outcome("--target=kind") == expected

    # A sheet's header shows that the data has no target of its own.
    old.to_csv("old.csv", index=False)
    new[FEATURES].to_csv("new.csv", index=False)
    assert re.search(r"'site', or in 'kind'.*--target", outcome(status=1))
    new[["kind"]].set_axis(new.index + 1).to_csv("sheet.csv", index_label="ulmus_row")
    assert outcome("--labels=sheet.csv") == outcome("--labels=sheet.csv", "--target=kind")


def test_marks_for_no_label_show_the_target_as_gaps_do(run, weeks):
    expected = results(run, "new.csv", *LEARN)
    weeks[1].assign(kind="todo").to_csv("new.csv", index=False)
    labelling(weeks[0], 60).assign(checker="a").to_csv("old.csv", index=False)
    pd.testing.assert_frame_equal(results(run, "new.csv", *LEARN, "--unlabeled=todo"), expected)


@pytest.mark.parametrize(
    ("columns", "status"),
    [([*FEATURES, "kind"], 1), (FEATURES, 0), (["site", "wing", "mass"], 1)],
)
def test_a_file_without_labels_is_told_of_earlier_ones(run, weeks, columns, status):
    labelling(weeks[1], 0)[columns].to_csv("new.csv", index=False)
    assert "--learn-from" in run("label", "new.csv", status=status).stderr
    assert (results(run, "new.csv", *LEARN)["ulmus_predicted"] == weeks[1]["kind"]).mean() > 0.9


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_arrays_are_joined_by_position(run, weeks, dtype):
    old, new = (
        np.column_stack([week[["wing", "mass"]], week["kind"].factorize(sort=True)[0]]).astype(
            dtype
        )
        for week in weeks
    )
    truth = new[:, 2].copy()
    old[60:, 2] = new[:, 2] = np.nan
    arrays = {"old": old, "new": new, "bare": new[:, :2], "joined": np.vstack([new, old])}
    for name, array in arrays.items():
        np.save(name, array)
    scipy.io.savemat("old.mat", {"X": old[:, :2], "y": old[:, 2]})
    expected = results(run, "joined.npy")[:100]
    assert (expected["ulmus_predicted"] == truth).mean() > 0.9
    for data in ("new.npy", "bare.npy"):
        for earlier in ("old.npy", "old.mat"):
            pd.testing.assert_frame_equal(results(run, data, "--learn-from", earlier), expected)

    def refusal(*line):
        return run("label", *line, status=1).stderr

    np.save("first.npy", old[:, ::-1])
    assert "by position" in refusal("bare.npy", "--learn-from=first.npy", "--target=1")
    old[7, 1] = np.inf
    np.save("old.npy", old)
    assert "old.npy: row 8, column 2" in refusal("new.npy", "--learn-from=old.npy")
    assert "the data an array" in refusal("new.npy", *LEARN)
    Path("old.svm").write_text("1 1:3 2:4\n2 1:5 2:6\n")
    assert re.search(r"old.svm.*sparse", refusal("new.npy", "--learn-from=old.svm"))


def test_an_earlier_array_shows_three_axes_to_be_images(run):
    kinds = np.arange(60) % 2
    images = np.random.default_rng(0).random((60, 4, 6)) + kinds[:, None, None] * np.eye(4, 6)
    np.save("new.npy", images[:30])
    np.save("old.npy", np.column_stack([images.reshape(60, -1), kinds])[30:])
    scipy.io.savemat("old.mat", {"X": images[30:], "y": kinds[30:]})
    for earlier in ("old.npy", "old.mat"):
        found = results(run, "new.npy", "--learn-from", earlier)
        assert list(found["ulmus_predicted"]) == list(kinds[:30])
