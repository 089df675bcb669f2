import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import pandas as pd
import pytest
from onnx import helper, numpy_helper

import ulmus
from ulmus._encoders import cache, default_encoder, defaults, open_encoder

WORDS = ["[UNK]", "billing", "delivery", "login", "please", "invoice", "parcel", "password"]


def make_encoder(folder, seed=0, pooling="mean_tokens", length=16, output="last_hidden_state"):
    """A table of word vectors, laid out as sentence-transformers lays out a model."""
    table = np.random.default_rng(seed).normal(size=(len(WORDS), 4)).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], [output])],
        "words",
        [helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["n", "t"])],
        [helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, ["n", "t", 4])],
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


@pytest.mark.usefixtures("run")
def test_a_length_that_a_tokenizer_last_used_counts_only_for_a_released_model():
    table = make_encoder("e", length=None)
    Path("e/tokenizer_config.json").write_text('{"model_max_length": 3}')
    tokenizer = json.loads(Path("e/tokenizer.json").read_text())
    Path("e/tokenizer.json").write_text(json.dumps(tokenizer | {"truncation": {"max_length": 2}}))
    for fingerprint, length in (("", 3), ("0" * 32, 2)):
        encoder = open_encoder(True, "e", fingerprint)
        values = encoder.encode([b"login please invoice parcel"], 1, lambda _: None).values
        np.testing.assert_allclose(values[0], table[3 : 3 + length].mean(axis=0), rtol=1e-6)


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize(("includes", "rows"), [(True, [4, 3, 6]), (False, [3, 6])])
def test_a_prompt_is_pooled_unless_the_model_says_not(includes, rows):
    table = make_encoder("e")
    prompts = {"prompts": {"ask": "please "}, "default_prompt_name": "ask"}
    Path("e/config_sentence_transformers.json").write_text(json.dumps(prompts))
    Path("e/1_Pooling/config.json").write_text(json.dumps({"include_prompt": includes}))
    np.testing.assert_allclose(encode("e", ["login parcel"]).values[0], table[rows].mean(0), 1e-6)


def test_a_classifier_and_a_model_without_its_pooling_are_refused(run, topics):
    topics[0].to_csv("t.csv", index=False)
    make_encoder("classifier", output="logits")
    assert "is a classifier" in run("label", "t.csv", "--encoder=classifier", status=1).stderr
    make_encoder("e")
    Path("e/modules.json").write_text('[{"path": "1_Pooling", "type": "models.Pooling"}]')
    shutil.rmtree("e/1_Pooling")
    assert "lacks its 1_Pooling/config" in run("label", "t.csv", "--encoder=e", status=1).stderr


@pytest.mark.usefixtures("run")
def test_external_weights_of_any_name_are_in_the_fingerprint():
    fingerprints = set()
    for seed in range(2):
        make_encoder(f"e{seed}", seed)
        path, outside = f"e{seed}/model.onnx", {"location": "other.bin", "size_threshold": 0}
        onnx.save(onnx.load(path), path, save_as_external_data=True, **outside)
        fingerprints.add(open_encoder(True, f"e{seed}").fingerprint)
    assert Path("e0/model.onnx").read_bytes() == Path("e1/model.onnx").read_bytes()
    assert len(fingerprints) == 2


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize(
    ("foreign", "count", "expected"),
    [
        ("", 0, defaults.ENGLISH),
        ("Meine Rechnung ist falsch, bitte prüfen Sie den Betrag.", 1, defaults.ENGLISH),
        ("Meine Rechnung ist falsch, bitte prüfen Sie den Betrag.", 16, defaults.MULTILINGUAL),
        ("No puedo entrar en mi cuenta", 640, defaults.MULTILINGUAL),
        ("我的包裹还没有到", 640, defaults.MULTILINGUAL),
    ],
)
def test_the_default_goes_by_the_texts_languages(root, foreign, count, expected):
    texts = pd.read_csv(root / "examples/tickets.csv")["message"].tolist() + [foreign] * count
    for _ in ("found", "cached"):
        assert default_encoder(True, [text.encode() for text in texts])[0] == expected


def test_the_default_knows_tone_and_a_copy_of_it_is_the_same_encoder(run):
    good = ["I love it", "works really well", "an excellent buy", "so happy with this one"]
    bad = ["I hate it", "broke after a day", "a terrible buy", "so disappointed with this one"]
    reviews = [f"The {thing}: {s}." for s in good + bad for thing in ("phone", "soup", "coat")]
    pd.DataFrame({"review": reviews}).to_csv("t.csv", index=False)
    line = ["t.csv", "--classes=positive,negative", "-o", "out.csv", "--save=m"]
    assert "with intfloat/e5-small-v2, the default for English" in run("label", *line).stderr
    assert list(pd.read_csv("out.csv").ulmus_predicted) == ["positive"] * 12 + ["negative"] * 12
    Path("copy").symlink_to(open_encoder(True, defaults.ENGLISH).files.folder)
    wanted = run("predict", "m", "t.csv").stdout
    assert run("predict", "m", "t.csv", "--encoder=copy").stdout == wanted


def test_the_default_reads_the_end_of_a_long_text():
    start = "We walked by the river and talked of the weather. " * 200
    ends = ["My parcel was lost.", "I forgot my password."]
    first, second = open_encoder(True, defaults.ENGLISH).token_ids([start + end for end in ends])
    assert len(first) == 2 and (first[:, :3] == [101, 23032, 1024]).all()  # "[CLS] query :".
    assert (first[0] == second[0]).all() and (first[1] != second[1]).any()


@pytest.mark.usefixtures("run")
def test_the_cache_keeps_to_its_limit_by_dropping_the_oldest(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 1_000_000)
    with closing(cache.Cache("encoder", [])) as store:
        for k in range(2000):
            store.add(b"%d" % k, np.full(384, k))
            if k % 50 == 49:
                store.commit()
        assert store.get(b"0") is None and store.get(b"1900")[0] == 1900
    assert Path("cache/embeddings.sqlite").stat().st_size < 1_200_000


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
                vectors = "SELECT count(*) FROM embeddings WHERE length(vector) > 8"
                return database.execute(vectors).fetchone()[0]
    return 0


def test_ctrl_c_ends_the_command_and_keeps_what_was_encoded(run):
    texts = [f"ticket number {k} " + "with many more words, " * 20 + "thanks" for k in range(5000)]
    pd.DataFrame({"text": texts, "label": None}).to_csv("t.csv", index=False)
    with subprocess.Popen([sys.executable, "-m", "ulmus", "suggest", "t.csv"]) as process:
        while process.poll() is None and not n_cached():
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert 0 < n_cached() < len(texts)
    assert encode(defaults.ENGLISH, texts[:1]).n_cached == 1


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
        for more in ([], ["--encoder", defaults.ENGLISH])
    )
    assert "n-grams alone" in usual.stderr
    assert usual.stdout == run("label", "t.csv", "--encoder=none").stdout
    assert (named.returncode, "cannot be fetched" in named.stderr) == (1, True)


def test_a_hub_that_never_answers_is_given_up(run, topics):
    topics[0].to_csv("t.csv", index=False)
    program = (
        "import ulmus._encoders.hub as h, ulmus.__main__ as m; h.SECONDS_TO_ANSWER=1; m.main()"
    )
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        result = subprocess.run(
            [sys.executable, "-c", program, "label", "t.csv", "-q"],
            env=os.environ | {"HF_ENDPOINT": address, "HF_HUB_CACHE": "empty"},
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert (result.returncode, "timed out" in result.stderr) == (0, True)


def test_a_download_is_announced_first_and_the_hub_is_asked_once(run, topics, monkeypatch):
    make_encoder("hub")
    topics[0].to_csv("t.csv", index=False)
    events = []
    files = [str(path.relative_to("hub")) for path in Path("hub").rglob("*.*")] + ["model.bin"]
    listing = SimpleNamespace(siblings=[SimpleNamespace(rfilename=file) for file in files])

    def download(name, file, revision):
        assert (name, revision) == ("some/model", "v2")
        events.append(file)
        return f"hub/{file}"

    for name, fake in {
        "model_info": lambda *_, **__: listing,
        "get_hf_file_metadata": lambda *_, **__: SimpleNamespace(size=7_100_000),
        "hf_hub_download": download,
    }.items():
        monkeypatch.setattr(f"huggingface_hub.{name}", fake)
    monkeypatch.setattr("ulmus._encoders.hub.say", events.append)
    for _ in range(2):
        run("label", "t.csv", "--encoder=some/model@v2")
    assert events.pop(-2).startswith("Downloading the encoder some/model@v2 (7 MB)")
    assert events[-1] == "model.onnx" and sorted(events) == sorted(files[:-1])
