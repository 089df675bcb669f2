"""The public data sets; docs/papers.md says where the files come from."""

import gzip
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse
from sklearn.datasets import load_breast_cancer, load_digits

TABULAR = {"Iris": "iris.csv", "Wine": "wine.csv", "Breast Cancer": "", "Segment": "segment.csv"}
IMAGES = {
    "Digits": "",
    "ORL": "ORL_32x32.mat",
    "Yale": "Yale_32x32.mat",
    "COIL-20": "COIL20.mat",
    "USPS": "USPS.mat",
    "MNIST": "MNIST_70k.mat",
    "Fashion-MNIST": "",
}
FILES = TABULAR | IMAGES
FASHION = Path("/usr/share/datasets/fashion-mnist")  # Debian's dataset-fashion-mnist.


@dataclass
class Rows:
    x: np.ndarray
    y: np.ndarray  # Classes, counted from 0.


def _rows(x: np.ndarray, y: np.ndarray) -> Rows:
    return Rows(np.ascontiguousarray(x, np.float32), np.unique(np.ravel(y), return_inverse=True)[1])


def _fashion(part: str, header_bytes: int) -> np.ndarray:
    files = [FASHION / f"{split}-{part}-ubyte.gz" for split in ("train", "t10k")]
    values = b"".join(gzip.decompress(file.read_bytes())[header_bytes:] for file in files)
    return np.frombuffer(values, np.uint8).reshape(70_000, -1)


def read(path: Path) -> Rows:
    if path.suffix == ".csv":
        frame = pd.read_csv(path)
        return _rows(frame.iloc[:, :-1].to_numpy(), frame.iloc[:, -1].to_numpy())
    variables = scipy.io.loadmat(path)
    x, y = (
        next(variables[n] for n in names if n in variables)
        for names in (["fea", "X"], ["gnd", "Y", "y"])
    )
    return _rows(x.toarray() if scipy.sparse.issparse(x) else x, y)


@cache
def load(folder: Path, name: str) -> Rows:
    """MNIST and Fashion-MNIST have their 60,000 training images first."""
    if FILES[name]:
        return read(folder / FILES[name])
    if name == "Fashion-MNIST":
        return _rows(_fashion("images-idx3", 16), _fashion("labels-idx1", 8))
    return _rows(
        *{"Digits": load_digits, "Breast Cancer": load_breast_cancer}[name](return_X_y=True)
    )
