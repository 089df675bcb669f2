import json
import re
import subprocess
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
import scipy.io
from scipy.optimize import linprog


def table(result):
    return pd.read_csv(StringIO(result.stdout))


def test_label_keeps_rows_and_given_labels(command, iris):
    out = table(command("label", "iris.csv", "--probabilities"))
    pd.testing.assert_frame_equal(out[iris.columns], iris, check_dtype=False)
    assert (out.ulmus_predicted == iris.kind.ffill()).mean() >= 0.9
    assert (out.ulmus_predicted == iris.kind)[iris.kind.notna()].all()
    shares = out.filter(like="ulmus_probability_")
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_array_equal(shares.max(axis=1), out.ulmus_confidence)


def test_label_on_its_own_output_changes_nothing(command, iris):
    command("label", "iris.csv", "-o", "iris.csv")
    assert command("label", "iris.csv").stdout == Path("iris.csv").read_text()


def test_saved_model_repeats_and_matches_columns_by_name(command, iris):
    command("label", "iris.csv", "--save", "m.ulmus")
    iris.assign(extra="x")[["d", "extra", "b", "a", "c"]].to_csv("new.csv", index=False)
    first = table(command("predict", "m.ulmus", "iris.csv", "--probabilities"))
    second = table(command("predict", "m.ulmus", "new.csv", "--probabilities"))
    pd.testing.assert_frame_equal(first.filter(like="ulmus"), second.filter(like="ulmus"))
    assert json.loads(command("info", "m.ulmus", "--json").stdout)["n_labeled"] == 15
    assert safetensors.numpy.load_file("m.ulmus")["term.1.output"].shape[1] == 3


def test_evaluate_agrees_with_predict(command, iris):
    command("train", "iris.csv", "-o", "m.ulmus")
    iris.ffill().to_csv("all.csv", index=False)
    out = table(command("predict", "m.ulmus", "all.csv"))
    for source in (["all.csv", "--model", "m.ulmus"], ["iris.csv", "--test", "all.csv"]):
        scores = json.loads(command("evaluate", *source, "--json").stdout)
        assert scores["confusion"] == pd.crosstab(out.kind, out.ulmus_predicted).to_numpy().tolist()


def test_saved_graph_gives_the_same_labels(command, iris):
    command("graph", "iris.csv", "-o", "g.mtx")
    assert (
        command("label", "iris.csv", "--graph-file", "g.mtx").stdout
        == command("label", "iris.csv").stdout
    )


@pytest.mark.parametrize("shape", [(30, 5), (8, 20), (12, 12), (130, 200)])
def test_exact_graph_reaches_the_linear_programmes_optimum(command, shape):
    x = np.random.default_rng(0).normal(size=shape) + 1
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    np.save("x.npy", x)
    flags = "--target none --scale none --graph l1 --l1-alpha 0 --graph-weights raw -o g.mtx"
    command("graph", "x.npy", *flags.split())
    codes = scipy.io.mmread("g.mtx").toarray()
    assert not codes.diagonal().any()
    for row, code in list(enumerate(codes))[:: 1 + len(x) // 100 * 20]:
        atoms = np.hstack([np.delete(x, row, axis=0).T, np.eye(shape[1])])
        best = linprog(np.ones(2 * atoms.shape[1]), A_eq=np.hstack([atoms, -atoms]), b_eq=x[row])
        assert abs(code).sum() + abs(x[row] - code @ x).sum() == pytest.approx(best.fun, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,\n2,\n", "column 'y': no row has a label"),
        ("x,y\n1,a\n2,a\n", "only one class, 'a'"),
        ("x,z,y\n1,2,a\n3,b\n4,5,b\n", "line 3: the row has 2 cells"),
        ("x,z,y\n1,2,a\n3,oops,b\n4,5,b\n", "line 3, column 'z': 'oops' is not a number"),
        ("x,z,y\n1,2,a\n3,inf,b\n4,5,b\n", "line 3, column 'z': 'inf' is infinite"),
        ('x,y\n1,"a\n2,b\n', "line 2: a quote"),
        ("x;y\n1,234;a\n2,345;b\n", "--decimal"),
        ("x,y\n1,a\n2,a\n\x1b[2J,b\n", "'\\x1b[2J' is not a number"),
        ("x,y\n" + "".join(f"{i},{i}.5\n" for i in range(30)), "--task regress"),
        ("PK\x03\x04", "its 'files' extra"),
        ("PAR1....PAR1", "Parquet"),
        ("", "empty"),
    ],
)
def test_bad_data_gets_one_line(refused, text, message):
    Path("bad.csv").write_text(text)
    line = refused("label", "bad.csv", "-o", "out.csv", "--save", "m.ulmus")
    assert line.startswith("ulmus: bad.csv: ")
    assert message in line


def test_bad_predictions_get_one_line(command, refused, iris):
    command("train", "iris.csv", "-o", "m.ulmus")
    iris.drop(columns="b").to_csv("new.csv", index=False)
    assert "new.csv: the model needs the column 'b'" in refused(
        "predict", "m.ulmus", "new.csv", "-o", "o"
    )
    Path("m.ulmus").write_bytes(Path("m.ulmus").read_bytes()[:-1])
    assert "m.ulmus: the model is damaged" in refused("predict", "m.ulmus", "iris.csv", "-o", "o")


@pytest.mark.parametrize("flags", ["--C -1", "--nope", "--pretrain", "--save iris.csv"])
def test_bad_usage_exits_with_2(refused, iris, flags):
    assert flags.split()[-1] in refused("label", "iris.csv", *flags.split(), status=2)


def test_a_model_gives_back_either_flag_for_rescaling(command, refused, iris):
    train = ("train", "iris.csv", "-o", "m.ulmus", "--method", "pelm", "--n-hidden", "5")
    flags = ["--rescale-hidden", "--no-rescale-hidden"]
    assert "not both" in refused(*train, *flags, status=2)
    for given in ([], flags[:1], flags[1:]):
        command(*train, *given)
        assert [
            word for word in command("info", "m.ulmus").stdout.split() if word in flags
        ] == given


@pytest.mark.posix
def test_a_failed_write_leaves_the_earlier_file(refused, iris):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    assert "iris.csv: cannot write" in refused(
        "label", "iris.csv", "-o", "iris.csv", preexec_fn=limit
    )


def test_components_are_found_among_equal_eigenvalues(command):
    for n in range(24, 34):
        np.save("x.npy", np.c_[np.vstack([np.eye(n)] * 2), np.arange(2 * n) % n % 2])
        command(
            "train", "x.npy", "--method", "elm", "--n-hidden", 5, "--n-components", 2, "-o", "m"
        )
        assert safetensors.numpy.load_file("m")["projection.directions"].any(axis=0).all()


@pytest.mark.posix
def test_demo_labels_the_digits(root, executable, tmp_path):
    line = [root / "examples/demo.sh", executable, tmp_path]
    printed = re.search(r"1747 hidden labels: (.*)%", subprocess.check_output(line, text=True))
    out = pd.read_csv(tmp_path / "labelled.csv")
    right = out.ulmus_predicted == pd.read_csv(root / "examples/digits-truth.csv").digit
    assert float(printed[1]) == pytest.approx(100 * right[out.digit.isna()].mean(), abs=0.05)
    assert float(printed[1]) > 90
