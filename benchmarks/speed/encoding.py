"""Encoding texts, beside ONNX Runtime alone on the same model in float32."""

import os
import statistics
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import onnxruntime
import pandas as pd

from ulmus._encoders import open_encoder
from ulmus._encoders.defaults import ENGLISH
from ulmus._encoders.text import TextEncoder
from ulmus._encoders.transformers import text_transformer

from ..report import markdown_table
from .timing import seconds_of

ROWS = 2000


def _encode(texts: list[str]) -> None:
    cells, threads = [text.encode() for text in texts], len(os.sched_getaffinity(0))
    open_encoder(True, ENGLISH).encode(cells, threads, lambda _share: None)


def _runtime_alone(texts: list[str]) -> float:
    """Only the network's calls, on padded batches of 32 in order of length."""
    encoder = open_encoder(True, ENGLISH)
    assert isinstance(encoder, TextEncoder)
    in_float32 = replace(encoder.files.wanted, is_released_form=True)
    network = text_transformer(replace(encoder.files, wanted=in_float32))
    session = onnxruntime.InferenceSession(network.graph)
    ids = sorted((windows[0] for windows in encoder.token_ids(texts)), key=len)
    batches = [
        network.inputs_of(np.array([np.pad(row, (0, len(part[-1]) - len(row))) for row in part]))
        for part in (ids[k : k + 32] for k in range(0, len(ids), 32))
    ]
    return seconds_of(lambda: [session.run(None, batch) for batch in batches])


def _turn(texts: list[str]) -> list[float]:
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, ULMUS_CACHE=cache):
        # The peer goes first, so any download is not timed.
        return [_runtime_alone(texts), *(seconds_of(partial(_encode, texts)) for _ in range(2))]


def run(folder: Path) -> str:
    rows = []
    for name in ("banking77", "news"):
        texts = pd.read_csv(folder / f"texts/{name}.csv.gz", nrows=ROWS)["text"].unique().tolist()
        alone, *in_ulmus = map(
            statistics.median, zip(*(_turn(texts) for _ in range(3)), strict=True)
        )
        rows.append([name, f"{alone:.2f} s", *(f"{seconds / alone:.2f}" for seconds in in_ulmus)])
    return markdown_table(["Texts", "ONNX Runtime alone", "Ulmus", "Again, from the cache"], rows)
