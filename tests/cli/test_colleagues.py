"""Several people label one file: their parts, their agreement, the vote and its review."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

KINDS = np.array(["wren", "lark", "dove"])


@pytest.fixture
def truth(command):
    """Writes t.csv, 300 rows without a label, and returns their kinds."""
    random = np.random.default_rng(0)
    kinds = random.integers(3, size=300)
    frame = pd.DataFrame(4 * np.eye(3)[kinds] + random.normal(size=(300, 3)), columns=list("xyz"))
    frame.round(4).assign(kind="").to_csv("t.csv", index=False)
    return KINDS[kinds]


def read(path):
    return pd.read_csv(path, keep_default_na=False)


def write(path, name, answers, asked="chosen"):
    """A sheet with these answers, by row from 0. Returns the options that name it."""
    rows = pd.Series(answers)
    sheet = {"ulmus_row": rows.index + 1, "ulmus_annotator": name, "ulmus_asked": asked}
    pd.DataFrame({**sheet, "kind": rows.to_numpy()}).dropna(axis=1).to_csv(path, index=False)
    return ["--labels", path]


def fill(path, truth):
    sheet = read(path)
    sheet.assign(kind=truth[sheet.ulmus_row - 1]).to_csv(path, index=False)
    return ["--labels", path]


def review(command, *arguments):
    """The merged labels as a review has them, by row from 0, and the messages."""
    Path("review.csv").unlink(missing_ok=True)
    messages = command("review", "t.csv", *arguments, "-o", "review.csv").stderr
    sheet = read("review.csv")
    return sheet.set_index(sheet.ulmus_row.to_numpy() - 1), messages


def suggest(command, part, *arguments, data="t.csv"):
    command("suggest", data, "--part", f"{part}/3", *arguments, "-o", f"{part}.csv")
    return read(f"{part}.csv")


def test_the_vote_beats_each_of_three_people(command, truth):
    random = np.random.default_rng(1)
    answers, sheets = {}, []
    for name, error_rate in {"a": 0.12, "b": 0.12, "c": 0.35}.items():
        slips = (random.random(300) < error_rate) * random.integers(1, 3, 300)
        answers[name] = KINDS[(pd.Index(KINDS).get_indexer(truth) + slips) % 3]
        sheets += write(f"{name}.csv", name, answers[name])
    merged, messages = review(command, *sheets)
    # A tie has no label, and so counts as wrong here.
    accuracy = (merged.kind.sort_index() == truth).mean()
    accuracies = {name: (own == truth).mean() for name, own in answers.items()}
    print(*(f"{name}: {share:.1%}" for name, share in (accuracies | {"merged": accuracy}).items()))
    assert accuracy > max(accuracies.values()) + 0.02
    for a, b in combinations(answers, 2):
        n_same = (answers[a] == answers[b]).sum()
        kappa = cohen_kappa_score(answers[a], answers[b])
        line = f"'{a}' and '{b}' agree on {n_same} of 300 shared rows: Cohen's kappa {kappa:.2f}."
        assert line in messages
    n_answers = pd.DataFrame(answers).nunique(axis=1)
    assert f"people disagree on {(n_answers > 1).sum()} of the 300 rows" in messages
    assert n_answers[merged.index].is_monotonic_decreasing
    assert ((merged.kind == "") == (n_answers[merged.index] == 3)).all()
    assert review(command, *sheets[4:], *sheets[:4])[0].equals(merged)


@pytest.mark.parametrize("selection", [[], ["--random"]])
def test_parts_share_only_the_overlap(command, truth, selection):
    sheets = [suggest(command, part, "-n", 30, *selection) for part in (1, 2, 3)]
    assert list(sheets[0])[-3:] == ["ulmus_annotator", "ulmus_asked", "kind"]
    assert [set(sheet.ulmus_annotator) for sheet in sheets] == [{f"part-{k}"} for k in (1, 2, 3)]
    for a, b in combinations(sheets, 2):
        assert set(a.ulmus_row) & set(b.ulmus_row) == set(a.ulmus_row[:10])
        assert len(set(a.ulmus_row)) == 30 and set(a.ulmus_asked[:10]) == {"random"}
    labels = [word for part in (1, 2, 3) for word in fill(f"{part}.csv", truth)]
    result = command("label", "t.csv", *labels, "-o", "out.csv")
    assert result.stderr.count("agree on 10 of 10 shared rows: Cohen's kappa 1.00") == 3
    assert "disagree" not in result.stderr


def test_parts_cover_the_rows_and_outlast_a_sort(command, truth):
    read("t.csv").sort_values("x").to_csv("sorted.csv", index=False, sep=";", decimal=",")
    parts = [suggest(command, part, "-n", 300, "--random") for part in (1, 2, 3)]
    counts = pd.concat(parts).ulmus_row.value_counts()
    assert counts.value_counts().to_dict() == {1: 280, 3: 20}
    deviation = np.sqrt(280 * (1 / 3) * (2 / 3))  # Of a binomial count.
    assert all(abs(len(part) - 20 - 280 / 3) < 3 * deviation for part in parts)
    command("suggest", "sorted.csv", "--part", "2/3", "-n", 300, "--random", "-o", "again.csv")
    again = pd.read_csv("again.csv", sep=";", decimal=",")
    assert sorted(again.x) == sorted(parts[1].x) and again.x[:20].equals(parts[1].x[:20])


def test_copies_of_a_common_row_are_dealt_to_all(command, truth):
    read("t.csv").iloc[[0] * 300 + list(range(300))].to_csv("t.csv", index=False)
    for part in (1, 2, 3):
        assert 0.4 < (suggest(command, part, "-n", 600, "--random").ulmus_row <= 301).mean() < 0.6


def test_shared_rows_are_asked_of_each_person_once(command, truth):
    first = suggest(command, 1, "-n", 30, "--annotator", "a")
    labels = fill("1.csv", truth)
    for selection in ([], ["--audit"]):
        colleague = suggest(command, 2, "-n", 30, "--annotator", "b", *labels, *selection)
        assert list(colleague.ulmus_row[:10]) == list(first.ulmus_row[:10])
        assert set(colleague.kind) == {""} and len(colleague) == 30
    command(
        "suggest", "t.csv", "--part", "1/3", "--annotator", "A", *labels, "-n", 60, "-o", "n.csv"
    )
    second = read("n.csv")
    assert not set(second.ulmus_row) & set(first.ulmus_row)
    assert (second.ulmus_asked == "random").sum() == 10


def test_a_review_shows_who_said_what_and_settles_it(command, truth):
    agreed = dict(enumerate(truth[:40]))
    sheets = [
        *write("a.csv", "a", agreed | {50: "wren", 51: "wren", 52: "wren", 53: "wren"}),
        *write("b.csv", "b", agreed | {50: "lark", 51: "Wren", 52: "wren", 53: "dove"}),
        *write("c.csv", "=c", {51: "dove", 52: "lark"}),
    ]
    sheet, messages = review(command, *sheets)
    assert "(the majority decides 2, 2 ties left unlabelled)" in messages
    assert "agree on 0 of 2 shared rows: too few" in messages
    assert list(sheet.index[:2]) == [50, 53] and set(sheet.index[2:4]) == {51, 52}
    assert list(sheet.kind[:4]) == ["", "", "wren", "wren"]
    assert sheet.ulmus_answers[50] == "a: wren; b: lark"
    assert sheet.ulmus_answers[52] == "'=c: lark; a: wren; b: wren"
    assert set(sheet.ulmus_answers[4:]) == {""}

    sheet.loc[[50, 51], "kind"] = "dove"
    sheet.to_csv("settled.csv", index=False)
    for order in ([*sheets, "--labels", "settled.csv"], ["--labels", "settled.csv", *sheets]):
        after, messages = review(command, *order)
        assert list(after.kind[[50, 51, 52, 53]]) == ["dove", "dove", "wren", ""]
        assert list(after.index[after.ulmus_answers != ""]) == [53]
        assert "settles 3 disputed rows" in messages and "disagree on 1 of" in messages
    # The review did not see these answers, and its untouched row does not outvote them.
    later = [*write("d.csv", "d", {52: "lark"}), *write("e.csv", "e", {52: "lark"})]
    after, _ = review(command, *sheets, *later, "--labels", "settled.csv")
    assert after.kind[52] == "lark" and "e: lark" in after.ulmus_answers[52]


def test_a_review_may_show_labels_of_both_the_data_and_the_sheets(command, truth):
    frame = read("t.csv").assign(kind=pd.Series(truth[:40]))
    frame.to_csv("t.csv", index=False)
    sheets = write("a.csv", "a", {50: "wren"})
    review(command, *sheets)
    line = ["label", "t.csv", *sheets, "--labels", "review.csv", "-o", "out.csv"]
    assert "left untouched" not in command(*line).stderr
    frame.loc[3, "kind"] = ""
    frame.to_csv("t.csv", index=False)
    assert "other labels than the data for row 4;" in command(*line).stderr


def test_each_person_has_one_vote(command, truth):
    base = write("base.csv", None, dict(enumerate(truth[:40])))
    unnamed = [*write("1.csv", None, {50: "wren"}), *write("2.csv", None, {50: "lark"})]
    named = [*write("a1.csv", "a", {50: "wren"}), *write("a2.csv", " A", {50: "lark"})]
    for sheets in (unnamed, named):
        merged, messages = review(command, *base, *sheets)
        assert merged.kind[50] == "lark" and "ulmus_answers" not in merged
        assert "row 51 replace other labels" in messages and "agree" not in messages
    merged, _ = review(command, *base, *unnamed, *write("b.csv", "b", {50: "dove"}))
    assert (merged.kind[50], merged.ulmus_answers[50]) == ("", "unnamed: lark; b: dove")

    pd.concat(map(read, ["a2.csv", "b.csv"])).to_csv("joined.csv", index=False)
    merged, _ = review(command, *base, "--labels", "joined.csv")
    assert merged.ulmus_answers[50] == "A: lark; b: dove"


def test_ties_do_not_flatter_the_estimate(command, refused, truth):
    def estimate(*sheets):
        command("label", "t.csv", *sheets, "--summary", "s.json", "-o", "out.csv")
        return json.loads(Path("s.json").read_text())["estimate"]

    # On every third row people differ, and neither says what its cells suggest.
    rows = np.arange(90)
    positions = pd.Index(KINDS).get_indexer(truth[rows])
    a, b = (KINDS[(positions + shift * (rows % 3 == 0)) % 3] for shift in (1, 2))
    sheets = [*write("a.csv", "a", a, "random"), *write("b.csv", "b", b, "random")]
    assert estimate(*sheets) is None
    command("train", "t.csv", *sheets, "-o", "m")
    assert "tied" in refused("evaluate", "t.csv", *sheets, "--model", "m")

    own = write("own.csv", "a", dict(zip(range(100, 140), truth[100:140], strict=True)), "random")
    assert "40 held-out" in command("label", "t.csv", *sheets, *own, "-o", "out.csv").stderr

    sheet, _ = review(command, *sheets)
    sheet.assign(kind=a[sheet.index]).to_csv("settled.csv", index=False)
    settled = estimate(*sheets, "--labels", "settled.csv")
    assert settled == estimate("--labels", "a.csv") and settled["score"] < 0.8


def test_the_steps_for_a_tie_bring_the_estimate_back(command, truth):
    sheets = []
    for part in (1, 2):
        command("suggest", "t.csv", "--part", f"{part}/2", "-n", 60, "-o", f"{part}.csv")
        sheets += fill(f"{part}.csv", truth)
    second = read("2.csv")
    second.loc[:1, "kind"] = "owl"
    second.to_csv("2.csv", index=False)
    line = ["label", "t.csv", *sheets, "-o", "out.csv"]
    messages = command(*line).stderr
    assert "not estimated" in messages and "its first 2 rows, and add --labels review" in messages
    sheet, _ = review(command, *sheets)
    sheet.loc[sheet.index[:2], "kind"] = truth[sheet.index[:2]]
    sheet.to_csv("review.csv", index=False)
    assert "from 20 held-out" in command(*line, "--labels", "review.csv").stderr


@pytest.mark.parametrize(
    "reword",
    [
        lambda name: name.replace("_", " ").title(),
        lambda name: name.replace("_", "-").upper() + " ",
        lambda name: {"ulmus_annotator": "Who"}.get(name, name),
        lambda name: {"ulmus_annotator": "Wer", "ulmus_asked": "Wie"}.get(name, name),
    ],
)
def test_a_sheet_with_reworded_headers_votes_as_before(command, truth, reword):
    sheets = [*write("a.csv", "a", truth[:40]), *write("b.csv", "b", ["owl", *truth[1:40]])]
    expected, _ = review(command, *sheets)
    for name in ("a.csv", "b.csv"):
        read(name).rename(columns=reword).to_csv(name, index=False)
    merged, messages = review(command, *sheets)
    assert list(merged.columns[:-1]) == list(expected.columns[:-1])
    assert (merged.to_numpy() == expected.to_numpy()).all()
    assert "'a' and 'b' agree on 39 of 40" in messages


def test_only_a_column_of_one_name_is_taken_for_the_annotator(command, truth):
    read("t.csv").rename(columns={"z": "nest_site"}).assign(nest_site="moor").to_csv(
        "t.csv", index=False
    )
    base = write("base.csv", None, truth[:40])
    for header, cells in [("Nest Site", ["moor", "moor"]), ("Remark", ["odd", ""])]:
        sheet = {"ulmus_row": [1, 2], header: cells, "ulmus_asked": "picked", "kind": "owl"}
        pd.DataFrame(sheet).to_csv("s.csv", index=False)
        merged, messages = review(command, *base, "--labels", "s.csv")
        assert list(merged.kind[[0, 1]]) == ["owl", "owl"]
        assert "different people's, name those in a column ulmus_annotator" in messages


def test_a_remark_is_not_taken_for_how_a_label_was_asked_for(command, truth):
    sheet = pd.DataFrame({"ulmus_row": range(1, 41), "status": "confirmed", "kind": truth[:40]})
    sheet.to_csv("s.csv", index=False)
    assert "from 40 held-out" in command("label", "t.csv", "--labels=s.csv", "-o", "o.csv").stderr


@pytest.mark.parametrize("task", ["regress", "multilabel"])
def test_values_and_tags_go_from_parts_to_labels(command, truth, task):
    values = read("t.csv").x.round().to_numpy()
    answers = [values - 1, values + 1] if task == "regress" else [truth, np.char.add(truth, "|shy")]
    sheets = []
    for part in (1, 2, 3):
        first = suggest(command, part, "-n", 30, "--task", task).ulmus_row[:10] - 1
        sheets += fill(f"{part}.csv", answers[part > 1])
    command("label", "t.csv", *sheets, "--task", task, "-o", "out.csv")
    expected = (values + 1) if task == "regress" else [{kind, "shy"} for kind in truth]
    for row, label in read("out.csv").ulmus_predicted[first].items():
        assert (label if task == "regress" else set(label.split("|"))) == expected[row]


def test_a_tie_after_a_second_look_leaves_no_test(command, truth):
    def is_estimated(*sheets):
        return "not estimated" not in command("label", "t.csv", *sheets, "-o", "out.csv").stderr

    drawn = write("a.csv", "a", truth[:60], "random")
    assert is_estimated(*drawn)
    assert not is_estimated(*drawn, *write("b.csv", "b", {0: "owl"}, "picked"))

    read("t.csv").assign(kind=pd.Series(truth[:60])).to_csv("t.csv", index=False)
    sheets = [*write("a.csv", "a", {0: "owl"}), *write("b.csv", "b", {0: "crow"})]
    assert is_estimated() and not is_estimated(*sheets)
    assert review(command, *sheets)[0].kind[0] == ""


def test_kappa_needs_more_than_one_class(command, truth):
    base = write("base.csv", None, dict(enumerate(truth[:40])))
    same = dict.fromkeys(range(50, 80), "wren") | {80: "lark"}
    _, messages = review(command, *base, *write("a.csv", "a", same), *write("b.csv", "b", same))
    assert "31 of 31 shared rows: the answers vary too little" in messages


def test_values_take_the_median(command, truth):
    a = read("t.csv").x[:30].round(1)
    b = (a + np.random.default_rng(0).normal(1, 1, 30)).round(1)
    sheets = [*write("a.csv", "a", a), *write("b.csv", "b", b), *write("c.csv", "c", {0: 1000})]
    merged, messages = review(command, *sheets, "--task", "regress")
    assert np.allclose(merged.kind.sort_index(), [max(a[0], b[0]), *((a + b) / 2)[1:]])
    lin = 2 * a.cov(b, ddof=0) / (a.var(ddof=0) + b.var(ddof=0) + (a.mean() - b.mean()) ** 2)
    gap = (a - b).abs().mean()
    assert f"mean of {gap:.3g} on 30 shared rows: concordance correlation {lin:.2f}." in messages


def test_each_tag_has_its_own_vote(command, truth):
    agreed = dict(enumerate(truth[:30]))
    a = agreed | {50: "wren|lark", 51: "wren|lark", 52: "wren", 53: "none", 54: "wren|lark"}
    b = agreed | {50: "lark|dove", 51: "wren", 52: "lark", 53: "none", 54: "lark|wren"}
    c = {50: "wren|dove", 52: "dove", 53: "wren"}
    sheets = [*write("a.csv", "a", a), *write("b.csv", "b", b), *write("c.csv", "c", c)]
    merged, messages = review(command, *sheets, "--task", "multilabel")
    assert list(merged.kind[range(50, 55)]) == ["dove|lark|wren", "", "", "none", "lark|wren"]
    first, second = (pd.Series(own).str.get_dummies()[KINDS] for own in (a, b))
    by_chance = first.mean() * (1 - second.mean()) + second.mean() * (1 - first.mean())
    kappa = 1 - (first != second).mean().sum() / by_chance.sum()
    assert f"32 of 35 shared rows: kappa over all tags {kappa:.2f}." in messages


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--part", "4/3"], "K from 1 to N"),
        (["--part", "0/0"], "K from 1 to N"),
        (["--part", "2"], "must be K/N"),
        (["--part", "1/3x"], "must be K/N"),
        (["--part", "1/3", "--find", "wren"], "excludes"),
        (["--annotator", ""], "give a name"),
        (["--annotator", " "], "one line"),
        (["--annotator", "a\nb"], "one line"),
        (["--annotator", "=1+1", "--verbatim"], "formula"),
        (["--annotator", "007"], "start --annotator with a word"),
    ],
)
def test_bad_names_and_parts(refused, truth, arguments, words):
    assert words in refused("suggest", "t.csv", *arguments, "-o", "s.csv", status=2)
