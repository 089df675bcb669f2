"""Input past the limits."""

import gzip
from pathlib import Path

import numpy as np
import pytest
import scipy.io


def test_an_array_that_claims_a_huge_size_is_refused(refused):
    with Path("huge.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**12, 10**5)}
        np.lib.format.write_array_header_1_0(file, header)
    assert "huge.npy: the array" in refused("label", "huge.npy", timeout=10)


@pytest.mark.parametrize("claim", [[2**30, 2**16], [7000, 9]])
@pytest.mark.matio
def test_a_matlab_file_that_claims_a_huge_size_is_refused(refused, claim):
    scipy.io.savemat("huge.mat", {"X": np.ones((7, 9))})
    true, claimed = (np.array(shape, "<i4").tobytes() for shape in ([7, 9], claim))
    Path("huge.mat").write_bytes(Path("huge.mat").read_bytes().replace(true, claimed))
    line = refused("label", "huge.mat", timeout=10)
    assert "huge.mat: the MATLAB file is damaged" in line or "huge.mat: the array would" in line


@pytest.mark.matio
def test_a_matlab_file_may_be_packed_as_tightly_as_deflate_can(command):
    scipy.io.savemat("zeros.mat", {"X": np.zeros((2000, 1000), "u1")}, do_compression=True)
    assert (
        "Read 2000 rows" in command("suggest", "zeros.mat", "--target", "none", "--random").stderr
    )


def test_an_endless_record_is_refused_before_it_is_unpacked(refused):
    Path("bomb.csv.gz").write_bytes(gzip.compress(b"1," * 2**24) * 1000)
    assert "64 MiB" in refused("label", "bomb.csv.gz", timeout=10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2," * 50_001 + "a\n" + "2,1," * 50_001 + "b\n", "100000"),
        ("x,y\n" + "".join(f"{i % 7},c{i % 10_001}\n" for i in range(40_000)), "10000"),
        ("1 1:1\n2 2000000000:1\n", "100000"),
    ],
    ids=["columns", "classes", "index"],
)
def test_limits_are_named(refused, text, message):
    Path("t.csv").write_text(text)
    assert message in refused("label", "t.csv", timeout=10).replace(",", "")


@pytest.mark.parametrize("line", [["label"], ["train", "-o", "m"]])
def test_vectors_keep_to_the_memory_limit(refused, line):
    vector = f"[{' '.join('1' * 2000)}]"
    Path("t.csv").write_text("v,x,kind\n" + f"{vector},1,a\n" * 2 + ",2,b\n" * 20_000)
    said = refused(*line, "t.csv", "--max-memory=100MB")
    assert "the vectors would need 320 MB of memory, and the limit is 100 MB" in said


def test_sparse_arff_keeps_to_the_memory_limit(refused):
    attributes = "".join(f"@attribute a{k} numeric\n" for k in range(2000))
    Path("t.arff").write_text(f"@relation r\n{attributes}@data\n" + "{1 1}\n" * 20_000)
    assert "the limit is 100 MB" in refused("label", "t.arff", "--max-memory=100MB")
