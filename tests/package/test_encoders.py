import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from onnx import helper, numpy_helper

import ulmus
from ulmus._encoders import DEFAULT_FOR_TEXT, open_encoder

WORDS = ["[UNK]", "billing", "delivery", "login", "please", "invoice", "parcel", "password"]


def make_encoder(folder, seed=0, pooling="mean_tokens", length=16):
    """A table of word vectors, laid out as sentence-transformers lays out a model."""
    table = np.random.default_rng(seed).normal(size=(len(WORDS), 4)).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["last_hidden_state"])],
        "words",
        [helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["n", "t"])],
        [helper.make_tensor_value_info("last_hidden_state", onnx.TensorProto.FLOAT, ["n", "t", 4])],
        [numpy_helper.from_array(table, "table")],
    )
    Path(folder, "1_Pooling").mkdir(parents=True, exist_ok=True)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, f"{folder}/model.onnx")
    vocabulary = {word: k for k, word in enumerate(WORDS)}
    for name, settings in {
        "1_Pooling/config.json": {f"pooling_mode_{pooling}": True},
        "sentence_bert_config.json": {"max_seq_length": length},
        "tokenizer.json": {
            "version": "1.0",
            "added_tokens": [],
            "pre_tokenizer": {"type": "Whitespace"},
            "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
        },
    }.items():
        Path(folder, name).write_text(json.dumps(settings))
    return table


def encode(name, texts, progress=lambda share: None):
    return open_encoder(True, name).encode([text.encode() for text in texts], 2, progress)


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize(
    ("pooling", "pool"),
    [("mean_tokens", np.mean), ("max_tokens", np.max), ("cls_token", lambda x, axis: x[0])],
)
def test_a_models_own_pooling_and_length_are_honoured(pooling, pool):
    table = make_encoder("e", pooling=pooling, length=3)
    values = encode("e", ["login please invoice parcel", "parcel"]).values
    np.testing.assert_allclose(values, [pool(table[3:6], axis=0), table[6]], rtol=1e-6)


def test_the_default_gives_what_the_network_gives_one_text_at_a_time(root):
    texts = pd.read_csv(root / "examples/tickets.csv")["message"].tolist()
    encoder = open_encoder(True, DEFAULT_FOR_TEXT)
    session = onnxruntime.InferenceSession(encoder.files.weights)
    plain = []
    for text_ids in encoder.token_ids(texts):
        ids = np.array([text_ids], np.int64)
        assert (ids[0, 0], ids[0, -1]) == (101, 102)  # BERT's first and last tokens, unpadded.
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        plain.append(session.run(None, inputs)[0][0].mean(axis=0))
    np.testing.assert_allclose(encode(DEFAULT_FOR_TEXT, texts).values, plain, atol=1e-5)


def test_the_example_is_labelled_from_its_labels_or_its_class_names(run, root):
    truth = pd.read_csv(root / "examples/tickets-truth.csv")["topic"]
    tickets = root / "examples/tickets.csv"
    assert "Encoded 64 texts" in run("label", tickets, "-o", "a.csv").stderr
    classes = "--classes=billing,delivery,login,faulty product"
    again = run("label", tickets, "--target=none", "--ignore=topic", classes, "-o", "b.csv")
    assert "took 64 from the cache" in again.stderr
    for name in ("a.csv", "b.csv"):
        assert (pd.read_csv(name)["ulmus_predicted"] == truth).mean() >= 0.85


def test_frames_and_lists_give_what_the_command_gives(run, root):
    frame = pd.read_csv(root / "examples/tickets.csv")
    run("label", root / "examples/tickets.csv", "-o", "out.csv", "--save", "m")
    run("predict", "m", root / "examples/tickets.csv", "-o", "new.csv")
    for x in (frame.iloc[:, :-1], frame["message"], frame["message"].tolist()):
        model = ulmus.SemiSupervisedELMClassifier().fit(x, frame["topic"])
        for shares, name in ((model.label_distributions_, "out"), (model.predict_proba(x), "new")):
            wanted = pd.read_csv(f"{name}.csv")["ulmus_confidence"]
            np.testing.assert_allclose(shares.max(axis=1), wanted, atol=1e-5)
    assert ulmus.load("m").predict(["the courier lost my box"]).tolist() == ["delivery"]
    with pytest.raises(ValueError, match="cannot be exported"):
        ulmus.to_onnx(model)


def test_an_estimator_labels_from_class_names(topics):
    frame, truth = topics
    model = ulmus.SemiSupervisedELMClassifier(classes=sorted(set(truth)), encoder="none")
    assert (model.fit(frame[["message"]]).transduction_ == truth).mean() > 0.95
    assert len(model.suggest(3)) == 3
    as_categories = frame[["message"]].astype("category")
    assert (model.fit(as_categories).transduction_ == truth).mean() > 0.95
    np.testing.assert_allclose(model.predict_proba([None]), 1 / 3)
    assert list(model.fit(["billed", "logins", "deliver"]).transduction_) == [
        "billing",
        "login",
        "delivery",
    ]
    with pytest.raises(ValueError, match="not in classes"):
        model.fit(frame[["message"]], frame["topic"].replace("login", "other"))


def test_only_new_texts_are_encoded_and_a_cached_run_is_the_same(run, topics):
    make_encoder("e")
    frame = topics[0].drop_duplicates("message")
    frame[:100].to_csv("some.csv", index=False)
    frame[:130].to_csv("more.csv", index=False)
    first = run("label", "some.csv", "--encoder=e")
    second = run("label", "some.csv", "--encoder=e")
    assert ("Encoded 100 texts" in first.stderr, "Encoded 0 texts" in second.stderr) == (True, True)
    assert first.stdout == second.stdout
    assert "Encoded 30 texts" in run("suggest", "more.csv", "--encoder=e").stderr
    make_encoder("e", seed=1)
    assert "Encoded 100 texts" in run("label", "some.csv", "--encoder=e").stderr


def test_a_damaged_cache_is_passed_over(run, topics):
    make_encoder("e")
    topics[0].to_csv("t.csv", index=False)
    first = run("label", "t.csv", "--encoder=e")
    next(Path("cache").glob("*.sqlite")).write_bytes(b"not a database" * 100)
    second = run("label", "t.csv", "--encoder=e")
    assert "cannot be used" in second.stderr
    assert first.stdout == second.stdout


def n_cached():
    for path in Path("cache").glob("*.sqlite"):
        with closing(sqlite3.connect(path)) as database:
            if database.execute("SELECT name FROM sqlite_master").fetchone():
                return database.execute("SELECT count(*) FROM embeddings").fetchone()[0]
    return 0


def test_ctrl_c_ends_the_command_and_keeps_what_was_encoded(run):
    texts = [f"ticket number {k} " + "with many more words, " * 20 + "thanks" for k in range(5000)]
    pd.DataFrame({"text": texts, "label": None}).to_csv("t.csv", index=False)
    with subprocess.Popen([sys.executable, "-m", "ulmus", "suggest", "t.csv"]) as process:
        while process.poll() is None and n_cached() == 0:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert 0 < n_cached() < len(texts)
    assert encode(DEFAULT_FOR_TEXT, texts[:1]).n_cached == 1


def test_a_model_refuses_another_encoder_and_takes_a_moved_one(run, topics):
    make_encoder("e")
    topics[0].to_csv("t.csv", index=False)
    run("train", "t.csv", "--encoder=e", "-o", "m")
    wanted = run("predict", "m", "t.csv").stdout
    Path("e").rename("moved")
    assert "neither a folder" in run("predict", "m", "t.csv", status=1).stderr
    assert run("predict", "m", "t.csv", "--encoder=moved").stdout == wanted
    assert "cannot take" in run("predict", "m", "t.csv", "--encoder=none", status=1).stderr
    for change in ({"seed": 1}, {"pooling": "cls_token"}, {"length": 4}):
        make_encoder("e", **change)
        assert "fingerprints differ" in run("predict", "m", "t.csv", status=1).stderr


def test_without_the_hub_the_default_warns_and_a_named_encoder_fails(run, topics):
    topics[0].to_csv("t.csv", index=False)
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": "empty"}
    line = [sys.executable, "-m", "ulmus", "label", "t.csv", "-q"]
    usual, named = (
        subprocess.run(line + more, env=offline, capture_output=True, text=True)
        for more in ([], ["--encoder", DEFAULT_FOR_TEXT])
    )
    assert "n-grams alone" in usual.stderr
    assert usual.stdout == run("label", "t.csv", "--encoder=none").stdout
    assert (named.returncode, "cannot be fetched" in named.stderr) == (1, True)


def test_a_download_is_announced_first_and_the_hub_is_asked_once(run, topics, monkeypatch):
    make_encoder("hub")
    topics[0].to_csv("t.csv", index=False)
    events = []
    files = [str(path.relative_to("hub")) for path in Path("hub").rglob("*.*")] + ["model.bin"]
    monkeypatch.setattr("huggingface_hub.list_repo_files", lambda name: files)
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_download", lambda name, file: events.append(file) or f"hub/{file}"
    )
    monkeypatch.setattr("ulmus._encoders.model_files.say", events.append)
    for _ in range(2):
        run("label", "t.csv", "--encoder=some/model")
    assert events[0].startswith("Downloading the encoder some/model")
    assert sorted(events[1:]) == sorted(files[:-1])
