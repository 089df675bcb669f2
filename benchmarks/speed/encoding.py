"""Encoding texts, beside ONNX Runtime alone."""

import os
import statistics
import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import onnxruntime
import pandas as pd

from ulmus._encoders import DEFAULT_FOR_TEXT, open_encoder
from ulmus._encoders.text import TextEncoder

from ..report import markdown_table
from .timing import seconds_of

ROWS = 2000
INT8 = f"{DEFAULT_FOR_TEXT}:onnx/model_quantized.onnx"


def _encode(name: str, texts: list[str]) -> None:
    encoder = open_encoder(True, name)
    assert encoder is not None
    threads = len(os.sched_getaffinity(0))
    encoder.encode([text.encode() for text in texts], threads, lambda _share: None)


def _runtime_alone(texts: list[str]) -> float:
    """Only the network's calls, on padded batches of 32 in order of length."""
    encoder = open_encoder(True, DEFAULT_FOR_TEXT)
    assert isinstance(encoder, TextEncoder)
    session = onnxruntime.InferenceSession(encoder.files.weights)
    ids = sorted(encoder.token_ids(texts), key=len)
    batches = []
    for batch_ids in (ids[k : k + 32] for k in range(0, len(ids), 32)):
        x = np.array(
            [np.pad(row, (0, len(batch_ids[-1]) - len(row))) for row in batch_ids], np.int64
        )
        batches.append({"input_ids": x, "attention_mask": np.sign(x), "token_type_ids": 0 * x})
    return seconds_of(lambda: [session.run(None, batch) for batch in batches])


def _turn(texts: list[str]) -> list[float]:
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, ULMUS_CACHE=cache):
        for name in (DEFAULT_FOR_TEXT, INT8):
            open_encoder(True, name)  # Any download is not timed.
        names = (DEFAULT_FOR_TEXT, DEFAULT_FOR_TEXT, INT8)
        return [_runtime_alone(texts), *(seconds_of(partial(_encode, n, texts)) for n in names)]


def run(folder: Path) -> str:
    rows = []
    for name in ("banking77", "news"):
        texts = pd.read_csv(folder / f"texts/{name}.csv.gz", nrows=ROWS)["text"].unique().tolist()
        alone, *in_ulmus = map(
            statistics.median, zip(*(_turn(texts) for _ in range(3)), strict=True)
        )
        rows.append([name, f"{alone:.2f} s", *(f"{seconds / alone:.2f}" for seconds in in_ulmus)])
    return markdown_table(
        ["Texts", "ONNX Runtime alone", "Ulmus", "Again, from the cache", "int8"], rows
    )
