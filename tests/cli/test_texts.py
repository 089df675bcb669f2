"""Free text in the native command, which has n-grams and no encoder."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

CLASSES = "--classes=billing,delivery,login"


def table(result):
    return pd.read_csv(io.StringIO(result.stdout))


def kinds(command, model):
    columns = json.loads(command("info", model, "--json").stdout)["columns"]
    return {column["name"]: column["kind"] for column in columns}


@pytest.mark.parametrize("first", [None, 0x430, 0x4E00, 0xE01])
def test_texts_in_any_script_are_labelled_and_the_model_predicts_them(command, topics, first):
    frame, truth = topics
    if first:
        letters = {ord("a") + k: first + k for k in range(26)}
        blanks = {} if first == 0x430 else {ord(" "): None}
        frame["message"] = frame["message"].str.translate(letters | blanks)
    frame.insert(0, "ticket", [f"T-{k}" for k in range(len(frame))])
    frame[:120].to_csv("old.csv", index=False)
    frame[120:].to_csv("new.csv", index=False)
    result = command("label", "old.csv", "--save", "m")
    assert "1 text column ('message')" in result.stderr
    assert "warning" not in result.stderr
    assert (table(result)["ulmus_predicted"] == truth[:120]).mean() > 0.95
    assert (
        table(command("predict", "m", "new.csv"))["ulmus_predicted"] == truth[120:]
    ).mean() > 0.9
    assert kinds(command, "m") == {"ticket": "ignored", "message": "text"}
    assert frame["message"][0].encode() not in Path("m").read_bytes()


def test_useless_columns_change_nothing(command, topics):
    frame, _ = topics
    frame.to_csv("alone.csv", index=False)
    frame.insert(0, "noise", np.random.default_rng(0).normal(size=len(frame)))
    frame.to_csv("noisy.csv", index=False)
    result = command("label", "noisy.csv", "--save", "m")
    assert "Left out 'noise'" in result.stderr
    pd.testing.assert_frame_equal(table(result).iloc[:, 1:], table(command("label", "alone.csv")))
    assert kinds(command, "m")["noise"] == "ignored"


def test_a_useless_text_changes_nothing(command, iris, topics):
    iris.insert(0, "note", topics[0]["message"])
    iris.to_csv("noted.csv", index=False)
    result = command("label", "noted.csv")
    assert "Left out 'note'" in result.stderr
    pd.testing.assert_frame_equal(table(result).iloc[:, 1:], table(command("label", "iris.csv")))


@pytest.mark.parametrize("task", ["classify", "regress"])
def test_a_target_may_depend_on_a_text_and_a_number_at_once(command, topics, task):
    frame, topic = topics
    is_large = np.arange(len(frame)) % 2
    frame.insert(0, "size", 10 * is_large + np.random.default_rng(0).normal(size=len(frame)))
    truth = 2 * pd.factorize(topic)[0] + is_large * (1 if task == "classify" else 3)
    frame["topic"] = np.where(frame.index < 60, truth, np.nan)
    frame.to_csv("both.csv", index=False)
    result = command("label", "both.csv", "--task", task, "--save", "m")
    assert kinds(command, "m") == {"size": "number", "message": "text"}
    for rows in (table(result), table(command("predict", "m", "both.csv"))):
        assert (abs(rows["ulmus_predicted"] - truth)[60:] < 0.9).mean() > 0.85


def test_two_witnesses_are_fused_and_the_saved_model_keeps_both(command):
    random = np.random.default_rng(0)
    truth = np.arange(600) % 2
    said = random.random((600, 4)) < 0.3 + 0.4 * truth[:, None]
    texts = [" ".join(np.where(row, "splendid", "dreadful")) for row in said]
    texts = [f"{text} {random.integers(1000)}" for text in texts]
    frame = pd.DataFrame(random.normal(size=(600, 12))).add_prefix("x")
    # Its sign says nothing, so all columns together do badly.
    size = (frame["x0"] + 2 + 1.6 * truth) * random.choice([-1, 1], 600)
    frame = frame.assign(x0=size, text=texts, y=pd.Series(truth[:300]))
    accuracy = {}
    for name, columns in {
        "text": ["text", "y"],
        "number": ["x0", "y"],
        "both": frame.columns,
    }.items():
        frame[columns].to_csv("t.csv", index=False)
        result = command("label", "t.csv", "--save=m", "--verbose")
        accuracy[name] = (table(result)["ulmus_predicted"] == truth)[300:].mean()
    assert result.stderr.count("of the weight") == 2
    saved = (table(command("predict", "m", "t.csv"))["ulmus_predicted"] == truth)[300:].mean()
    assert min(saved, accuracy["both"]) > max(accuracy["text"], accuracy["number"]) + 0.03


def test_class_names_alone_label_a_table_without_a_target(command, topics):
    frame, truth = topics
    frame[["message"]].to_csv("bare.csv", index=False)
    result = command("label", "bare.csv", CLASSES)
    assert "0 of 150 rows have a label, in 3 classes" in result.stderr
    assert (table(result)["ulmus_predicted"] == truth).mean() > 0.95
    assert len(table(command("suggest", "bare.csv", CLASSES, "-n", 4))) == 4


def test_labels_outweigh_names(command, topics):
    frame, truth = topics
    swapped = pd.Series(truth).replace({"billing": "login", "login": "billing"})
    frame.assign(topic=swapped[:15]).to_csv("swapped.csv", index=False)
    result = command("label", "swapped.csv", CLASSES)
    assert "from 15 held-out labels" in result.stderr
    assert (table(result)["ulmus_predicted"] == swapped).mean() > 0.9


def test_classes_are_the_only_ones_allowed(command, refused, iris):
    assert "'virginica', which --classes" in refused(
        "label", "iris.csv", "--classes=setosa,versicolor"
    )
    assert "two classes" in refused("label", "iris.csv", "--classes=setosa", status=2)
    assert "regress" in refused("train", "iris.csv", "-om", "--task=regress", CLASSES, status=2)
    result = command("label", "iris.csv", "--classes=Setosa,versicolor,virginica,other")
    assert "no row is labelled 'other'" in result.stderr
    assert set(table(result)["ulmus_predicted"]) == {"Setosa", "versicolor", "virginica"}


def test_an_empty_text_gets_no_confidence(command, topics):
    frame, _ = topics
    frame.insert(0, "id", frame.index)
    frame.loc[140:, "message"] = None
    frame.to_csv("gaps.csv", index=False)
    labelled = command("label", "gaps.csv", "--save=m")
    assert "10 unlabelled rows have no known text" in labelled.stderr
    for result in labelled, command("predict", "m", "gaps.csv"):
        np.testing.assert_allclose(table(result)["ulmus_confidence"][140:], 1 / 3, atol=1e-6)


def test_free_text_is_not_the_target_by_default(command, refused, topics):
    topics[0][["topic", "message"]].to_csv("turned.csv", index=False)
    assert "--target" in refused("label", "turned.csv")
    assert "1 text column" in command("label", "turned.csv", "--target=topic").stderr
    assert "9 of 150 rows" in command("label", "turned.csv", CLASSES).stderr


def test_class_names_may_be_padded_and_other_spellings_are_not_passed_over(
    command, refused, topics
):
    frame, _ = topics
    frame.to_csv("t.csv", index=False)
    padded = command("label", "t.csv", CLASSES.replace(",", ", "))
    assert (padded.stdout, "3 classes count" in padded.stderr) == (
        command("label", "t.csv", CLASSES).stdout,
        True,
    )
    assert "which --classes lacks" in refused("label", "t.csv", "--classes=money,post,access")


def test_short_texts_need_the_option(command, topics):
    frame, _ = topics
    frame["message"] = [f"{text.split()[0]} {k}" for k, text in enumerate(frame["message"])]
    frame.insert(0, "size", frame.index % 7)
    frame.to_csv("short.csv", index=False)
    assert "--text" in command("label", "short.csv").stderr
    assert "1 text column" in command("label", "short.csv", "--text=message").stderr


@pytest.mark.parametrize(
    "options", [[], ["--method=elm"], ["--method=selm"], ["--transductive", "--labels-per-class=3"]]
)
def test_evaluate_takes_raw_text(command, topics, options):
    frame, truth = topics
    frame.assign(topic=truth).to_csv("all.csv", index=False)
    splits = [] if "--transductive" in options else ["--folds=2"]
    report = json.loads(command("evaluate", "all.csv", "--json", *splits, *options).stdout)
    assert report["accuracy"] > 0.9


def test_batches_predict_as_the_whole_file_does(command, topics):
    topics[0].to_csv("few.csv", index=False)
    pd.concat([topics[0]] * 30).to_csv("many.csv", index=False)
    command("train", "few.csv", "-o", "m")
    batched = command("predict", "m", "many.csv", "--max-memory=1MB")
    assert "batches" in batched.stderr
    whole = table(command("predict", "m", "many.csv"))
    pd.testing.assert_frame_equal(table(batched), whole, atol=1e-4)


def test_the_native_command_says_what_to_install(command, topics):
    topics[0].to_csv("t.csv", index=False)
    Path("photos").mkdir()
    Path("photos/a.png").touch()
    for extra, *line in (
        ("text", "t.csv", "--encoder=some/model"),
        ("files", "t.csv", "-o", "t.xlsx"),
        ("images", "photos"),
    ):
        assert f"its '{extra}' extra" in command("label", *line, status=1).stderr
