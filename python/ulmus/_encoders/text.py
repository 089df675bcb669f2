"""Sentence embeddings, with the model's own pooling and length."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from .._extras import RefusalError, require
from .encoder import Batch, Encoder
from .model_files import ModelFiles
from .networks import Network, load_network

# A batch's activations then stay in the core's cache.
TOKENS_PER_BATCH = 512
# No tokenizer gets more characters than this into one token, on average.
CHARACTERS_PER_TOKEN = 32

# From texts x tokens x features. A batch's texts are equally long, so there is no padding to mask.
POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "cls": lambda tokens: tokens[:, 0],
    "max": lambda tokens: tokens.max(axis=1),
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len": lambda tokens: tokens.sum(axis=1) / np.sqrt(tokens.shape[1]),
    "weightedmean": lambda tokens: np.average(tokens, 1, np.arange(tokens.shape[1]) + 1),
    "lasttoken": lambda tokens: tokens[:, -1],
}


def _poolings(files: ModelFiles) -> list[str]:
    """sentence-transformers states the poolings by a switch for each, or by name."""
    modules = files.settings("modules.json")
    path = next((m["path"] for m in modules if m["type"].endswith("Pooling")), "1_Pooling")
    stated = files.settings(f"{path}/config.json")
    named = stated.get("pooling_mode") or [
        key[13:]
        for key, is_on in stated.items()
        if is_on is True and key.startswith("pooling_mode_")
    ]
    names = {name.removesuffix("_tokens").removesuffix("_token") for name in np.atleast_1d(named)}
    if unknown := names - set(POOLINGS):
        raise RefusalError(f"the encoder {files.name!r} has the unknown pooling {min(unknown)}")
    return [name for name in POOLINGS if name in names] or ["mean"]


def _max_tokens(files: ModelFiles, truncation: dict[str, int] | None) -> int:
    if stated := files.settings("sentence_bert_config.json").get("max_seq_length"):
        return stated
    limits = [
        (truncation or {}).get("max_length"),
        files.settings("tokenizer_config.json").get("model_max_length"),
        files.settings("config.json").get("max_position_embeddings"),
    ]
    return min((limit for limit in limits if limit and limit < 10**6), default=512)


class TextEncoder(Encoder):
    is_text = True

    def __init__(self, files: ModelFiles) -> None:
        self.name, self.files = files.name, files
        self.tokenizer = files.settings("tokenizer.json")
        self.poolings = _poolings(files)
        self.max_tokens = _max_tokens(files, self.tokenizer.get("truncation"))
        self.lowers = bool(files.settings("sentence_bert_config.json").get("do_lower_case"))
        config = files.settings("config_sentence_transformers.json")
        self.prompt = (config.get("prompts") or {}).get(config.get("default_prompt_name"), "")
        # Set in the file, as tokenizers 0.x and 1.x have different calls for it.
        self.tokenizer["padding"] = None
        self.tokenizer["truncation"] = {
            "direction": "Right",
            "max_length": self.max_tokens,
            "strategy": "LongestFirst",
            "stride": 0,
        }
        self.fingerprint = files.fingerprint(
            [self.tokenizer, self.poolings, self.lowers, self.prompt]
        )

    def token_ids(self, texts: list[str]) -> list[np.ndarray]:
        tokenizer = require("tokenizers", "text").Tokenizer.from_str(json.dumps(self.tokenizer))
        if hasattr(tokenizer, "compile"):
            tokenizer = tokenizer.compile()
        texts = [self.prompt + text[: CHARACTERS_PER_TOKEN * self.max_tokens] for text in texts]
        texts = [text.lower() for text in texts] if self.lowers else texts
        parts = (tokenizer.encode_batch(texts[k : k + 4096]) for k in range(0, len(texts), 4096))
        return [np.array(text.ids or [0], np.int32) for part in parts for text in part]

    def _embed(self, network: Network, texts: list[np.ndarray]) -> list[np.ndarray | str]:
        ids = np.array(texts, np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape)[1],
        }
        outputs = network.run({name: inputs[name] for name in network.inputs})
        values = outputs.get("sentence_embedding", next(iter(outputs.values())))
        if values.ndim == 3:
            if any(m["type"].endswith("Dense") for m in self.files.settings("modules.json")):
                raise RefusalError(
                    f"the encoder {self.name!r} has a dense layer after its pooling; export it to "
                    "ONNX with a sentence_embedding output"
                )
            values = np.hstack([POOLINGS[name](values) for name in self.poolings])
        return list(values.astype(np.float32))

    @contextmanager
    def batches(self, cells: dict[int, bytes], white: float) -> Iterator[list[Batch]]:
        texts = [cell.decode(errors="replace") for cell in cells.values()]
        ids = dict(zip(cells, self.token_ids(texts), strict=True))
        by_length = defaultdict(list)
        for position, tokens in ids.items():
            by_length[len(tokens)].append(position)
        batches = [
            positions[k : k + size]
            for length, positions in by_length.items()
            for size in [max(TOKENS_PER_BATCH // length, 1)]
            for k in range(0, len(positions), size)
        ]
        with load_network(self.files, "text") as network:
            yield [
                (batch, partial(self._embed, network, [ids[k] for k in batch])) for batch in batches
            ]
