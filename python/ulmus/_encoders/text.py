"""Sentence embeddings: tokens, batches of equally long texts, and pooling."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property, partial
from typing import Any

import numpy as np

from .._extras import failing_as, require
from .cache import Cache
from .encoder import Batch, Encoder, Plan
from .model_files import ModelFiles
from .networks import Network, load_network
from .text_settings import POOLINGS, text_settings
from .transformers import text_transformer

# A batch's activations then stay in the core's cache.
TOKENS_PER_BATCH = 256
# No tokenizer gets more characters than this into one token, on average.
CHARACTERS_PER_TOKEN = 32
# Of a longer text, windows take this many tokens: half from its start, and half from its end.
MAX_WINDOWED_TOKENS = 1000
TEXTS_PER_TOKENIZING = 4096


def _both_ends(sequence: Any, count: int) -> Any:
    return sequence if len(sequence) <= count else sequence[: count // 2] + sequence[-count // 2 :]


def _windows(ids: list[int], n_opening: int, max_tokens: int) -> list[list[int]]:
    """The fewest equally long ones that hold the text. Each has its opening and closing tokens."""
    if len(ids) <= max_tokens:
        return [ids]
    body = _both_ends(ids[n_opening:-1], MAX_WINDOWED_TOKENS)
    count = -(-len(body) // (max_tokens - n_opening - 1))
    length = -(-len(body) // count)
    starts = np.linspace(0, len(body) - length, count).round().astype(int)
    return [[*ids[:n_opening], *body[start : start + length], ids[-1]] for start in starts]


class TextEncoder(Encoder):
    is_text = True
    _kept_network: Network | None = None

    def __init__(self, files: ModelFiles) -> None:
        self.name, self.files = files.wanted.name, files
        self._description = description = files.settings("tokenizer.json")
        self.settings = settings = text_settings(files, description)
        # Set in the file, as tokenizers 0.x and 1.x have different calls for it.
        cut = {"direction": "Right", "strategy": "LongestFirst", "stride": 0}
        description["padding"] = None
        description["truncation"] = (
            None if settings.has_windows else cut | {"max_length": settings.max_tokens}
        )
        self.fingerprint = files.fingerprint(
            [description, settings.poolings, settings.lowers, settings.prompt]
            if files.is_released_form
            else [description, asdict(settings)]
        )

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizer = require("tokenizers", "text").Tokenizer.from_str(json.dumps(self._description))
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    def _tokenized(self, texts: list[str]) -> Iterator[list[int]]:
        for first in range(0, len(texts), TEXTS_PER_TOKENIZING):
            part = [self.settings.prompt + t for t in texts[first : first + TEXTS_PER_TOKENIZING]]
            part = [text.lower() for text in part] if self.settings.lowers else part
            yield from (list(text.ids) or [0] for text in self._tokenizer.encode_batch(part))

    @cached_property
    def _n_opening(self) -> int:
        """The special tokens and the prompt's, before a text's own."""
        empty, word = self._tokenized(["", "a"])
        return next(
            (k for k, (a, b) in enumerate(zip(empty, word, strict=False)) if a != b), len(empty)
        )

    def token_ids(self, texts: list[str]) -> list[np.ndarray]:
        """Windows x tokens, for each text."""
        max_tokens = self.settings.max_tokens
        if not self.settings.has_windows:
            starts = [text[: CHARACTERS_PER_TOKEN * max_tokens] for text in texts]
            return [np.array([ids], np.int32) for ids in self._tokenized(starts)]
        ends = [_both_ends(text, CHARACTERS_PER_TOKEN * MAX_WINDOWED_TOKENS) for text in texts]
        return [
            np.array(_windows(ids, self._n_opening, max_tokens), np.int32)
            for ids in self._tokenized(ends)
        ]

    def _pooled(self, tokens: np.ndarray) -> np.ndarray:
        settings = self.settings
        if settings.has_dense_layer:
            raise self.files.refusal(
                "has a dense layer after its pooling; export it to ONNX with a sentence_embedding "
                "output"
            )
        if settings.prompt and not settings.pools_prompt:
            tokens = tokens[:, min(self._n_opening, tokens.shape[1] - 1) :]
        return np.hstack([POOLINGS[name](tokens) for name in settings.poolings])

    def _embed(self, network: Network, texts: list[np.ndarray]) -> list[np.ndarray | str]:
        ids = np.vstack(texts).astype(np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape)[1],
        }
        outputs = network.run({name: inputs[name] for name in network.inputs})
        values = outputs.get("sentence_embedding", next(iter(outputs.values())))
        values = (self._pooled(values) if values.ndim == 3 else values).astype(np.float32)
        return list(values.reshape(len(texts), -1, values.shape[1]).mean(axis=1))

    @contextmanager
    def _batches(self, cells: list[bytes], positions: list[int]) -> Iterator[list[Batch]]:
        texts = [cells[position].decode(errors="replace") for position in positions]
        ids = dict(zip(positions, self.token_ids(texts), strict=True))
        by_shape = defaultdict(list)
        for position, windows in ids.items():
            by_shape[windows.shape].append(position)
        batches = [
            alike[k : k + size]
            for (n_windows, length), alike in by_shape.items()
            for size in [max(TOKENS_PER_BATCH // (n_windows * length), 1)]
            for k in range(0, len(alike), size)
        ]
        network = self._kept_network or load_network(self.files, text_transformer)
        with network.running():
            yield [
                (batch, partial(self._embed, network, [ids[k] for k in batch])) for batch in batches
            ]

    def keep_loaded(self) -> None:
        """For texts that come one at a time, as loading takes far longer than any of them."""
        with failing_as(f"the encoder {self.name!r} failed"):
            self._kept_network = self._kept_network or load_network(self.files, text_transformer)
            self.token_ids(["a"])

    def plan(self, cells: list[bytes], white: float | None, cache: Cache) -> Plan:
        keys = (hashlib.sha256(cell).digest() for cell in cells)
        return Plan(keys, partial(self._batches, cells))
