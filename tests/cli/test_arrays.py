"""LIBSVM text, MATLAB files, and arrays with three axes."""

import os
import struct
import threading
from contextlib import suppress
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
from sklearn.datasets import dump_svmlight_file


@pytest.fixture
def rows(iris):
    """Iris behind a column of zeros, and its classes."""
    return np.c_[np.zeros(150), iris[list("abcd")]], np.arange(150) // 50


def predicted(command, *arguments):
    command("predict", "m", *arguments, "--probabilities", "-o", "out.npy")
    return np.load("out.npy")


@pytest.mark.parametrize("source", ["xy.npy", "xy.csv"])
def test_libsvm_columns_are_never_shifted(command, refused, rows, source):
    np.save("xy.npy", np.c_[rows])
    pd.DataFrame(np.c_[rows]).to_csv("xy.csv", index=False, header=[*"abcde", "y"])
    command("train", source, "-o", "m")
    expected = predicted(command, source)
    dump_svmlight_file(*rows, "zero.svm")
    dump_svmlight_file(*rows, "one.svm", zero_based=False)
    assert "use --index-base 0" in refused("predict", "m", "zero.svm")
    np.testing.assert_allclose(
        predicted(command, "zero.svm", "--index-base", 0), expected, atol=1e-6
    )
    np.testing.assert_allclose(predicted(command, "one.svm"), expected, atol=1e-6)


def test_index_base_at_training_gives_the_arrays_width(command, refused, rows):
    dump_svmlight_file(*rows, "zero.svm")
    np.save("x.npy", rows[0])
    command("train", "zero.svm", "--index-base", 0, "-o", "m")
    np.testing.assert_allclose(
        predicted(command, "x.npy"), predicted(command, "zero.svm"), atol=1e-6
    )
    Path("t.svm").write_text("1 0:1 2:1\n")
    assert "index 0" in refused("predict", "m", "t.svm", "--index-base", 1)
    assert "0 or 1" in refused("predict", "m", "t.svm", "--index-base", 2, status=2)


@pytest.mark.parametrize("first", [[1, 1, 0], [0, 1, 0], [0, 0, 0]])
def test_several_labels_on_a_row_are_refused(refused, rows, first):
    tags = np.array([first, *[[1, 0, 1]] * 149])
    dump_svmlight_file(rows[0], tags, "tags.svm", multilabel=True)
    assert "multi-label LIBSVM" in refused("label", "tags.svm")


@pytest.mark.matio
def test_a_cubes_labels_must_have_its_shape(command, refused, rows):
    cube, classes = rows[0].reshape(10, 15, 5), rows[1].reshape(10, 15)
    scipy.io.savemat("turned.mat", {"X": cube, "y": classes.T})
    assert "the labels are 15 x 10, but the image is 10 x 15" in refused("label", "turned.mat")
    scipy.io.savemat("flat.mat", {"X": cube, "y": classes.ravel(order="F")})
    assert "column by column" in command("label", "flat.mat", "-q").stderr
    scipy.io.savemat("right.mat", {"X": cube, "y": classes})
    assert command("label", "right.mat", "-q").stderr == ""


def element(kind, data):
    return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)


def byte_matrix(name, rows, cols):
    parts = [(6, struct.pack("<II", 9, 0)), (5, struct.pack("<ii", rows, cols)), (1, name)]
    return element(14, b"".join(element(*part) for part in [*parts, (2, bytes(rows * cols))]))


@pytest.mark.parametrize("variables", [{}, {"X": np.eye(8)}])
@pytest.mark.matio
def test_matlab_objects_are_not_read_as_data(refused, variables):
    """A string is an opaque matrix, whose contents are in a nameless one at the file's end."""
    scipy.io.savemat("s.mat", variables)
    parts = [(6, struct.pack("<II", 17, 0)), (1, b"y"), (1, b"MCOS"), (1, b"string")]
    opaque = element(14, b"".join(element(*part) for part in parts) + byte_matrix(b"", 6, 1))
    start = Path("s.mat").read_bytes() + opaque
    start = start[:116] + struct.pack("<Q", len(start)) + start[124:]
    Path("s.mat").write_bytes(start + byte_matrix(b"", 1, 800))
    assert "MATLAB string" in refused("suggest", "s.mat", "--target", "none")


def pipe(name, content):
    def feed():
        with suppress(BrokenPipeError):
            Path(name).write_bytes(content)

    os.mkfifo(name)
    threading.Thread(target=feed, daemon=True).start()


@pytest.mark.posix
def test_a_matlab_file_from_a_pipe_is_refused_at_once(command, rows):
    scipy.io.savemat("x.mat", {"X": rows[0], "y": rows[1]})
    pipe("pipe.mat", Path("x.mat").read_bytes())
    assert "file on disk" in command("label", "pipe.mat", status=1, timeout=20).stderr


def test_a_stack_of_images_has_a_row_for_each(command):
    np.save("stack.npy", np.random.default_rng(0).random((30, 6, 6)))
    sheet = command("suggest", "stack.npy", "--target", "none", "-n", 99).stdout
    assert sorted(pd.read_csv(StringIO(sheet)).ulmus_row) == list(range(1, 31))
    give = pipe if hasattr(os, "mkfifo") else lambda name, content: Path(name).write_bytes(content)
    give("labels", b"ulmus_row,label\n1,p\n2,q\n")
    command("label", "stack.npy", "--labels", "labels", "-o", "out.npy", timeout=20)
    assert np.load("out.npy").shape == (30,)


@pytest.mark.parametrize(("shape", "warns"), [((8, 8, 3), False), ((30, 6, 5), True)])
def test_three_axes_that_may_be_a_stack_get_a_warning(command, shape, warns):
    np.save("x.npy", np.random.default_rng(0).random(shape))
    said = command("suggest", "x.npy", "--target", "none", "-q").stderr
    assert ("if it is 30 images, save it as 30 x 30" in said) == warns == bool(said)
