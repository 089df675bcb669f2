"""How a text encoder's files say that it is to be used, as sentence-transformers reads them."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from .defaults import ENGLISH_DIGEST
from .model_files import ModelFiles
from .transformers import first_position

# From texts x tokens x features. A batch's texts are equally long, so there is no padding to mask.
POOLINGS = {
    "cls": lambda tokens: tokens[:, 0],
    "max": lambda tokens: tokens.max(axis=1),
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len": lambda tokens: tokens.sum(axis=1) / np.sqrt(tokens.shape[1]),
    "weightedmean": lambda tokens: np.average(tokens, 1, np.arange(tokens.shape[1]) + 1),
    "lasttoken": lambda tokens: tokens[:, -1],
}


@dataclass(frozen=True)
class TextSettings:
    poolings: list[str]
    max_tokens: int
    lowers: bool
    prompt: str
    pools_prompt: bool
    has_windows: bool  # Whether a text over `max_tokens` is read in windows, or else cut.
    has_dense_layer: bool


def _module_path(files: ModelFiles, kind: str) -> str | None:
    return next(
        (m["path"] for m in files.settings("modules.json") if m["type"].endswith(kind)), None
    )


def _pooling_settings(files: ModelFiles) -> dict[str, Any]:
    listed = _module_path(files, "Pooling")
    file = f"{listed or '1_Pooling'}/config.json"
    if listed and not files.has(file) and not files.is_released_form:
        raise files.refusal(f"lacks its {file}; copy that from the model too")
    return files.settings(file)


def _poolings(files: ModelFiles, stated: dict[str, Any]) -> list[str]:
    """They are stated by a switch for each, or by name."""
    named = stated.get("pooling_mode") or [
        key.removeprefix("pooling_mode_")
        for key, is_on in stated.items()
        if is_on is True and key.startswith("pooling_mode_")
    ]
    names = {name.removesuffix("_tokens").removesuffix("_token") for name in np.atleast_1d(named)}
    if unknown := names - set(POOLINGS):
        raise files.refusal(f"has the unknown pooling {min(unknown)}")
    return [name for name in POOLINGS if name in names] or ["mean"]


def _max_tokens(files: ModelFiles, tokenizer: dict[str, Any]) -> int:
    """The length in tokenizer.json is that of its last use, so it counts only if none is stated."""
    if stated := files.settings("sentence_bert_config.json").get("max_seq_length"):
        return stated
    config = files.settings("config.json")
    positions = config.get("max_position_embeddings")
    last_used = (tokenizer.get("truncation") or {}).get("max_length")
    limits = [
        files.settings("tokenizer_config.json").get("model_max_length"),
        positions and positions - first_position(config),
        last_used if files.is_released_form else None,
    ]
    return min((limit for limit in limits if limit and limit < 10**6), default=last_used or 512)


def _unstated_prompt(files: ModelFiles) -> str:
    """E5's makers ask for its prompt in words only."""
    is_named = re.search(r"\be5-(small|base|large)(-v2)?(?![\w-])", files.wanted.name)
    is_e5 = is_named or files.weights_digest.hex() == ENGLISH_DIGEST
    return "query: " if is_e5 and not files.is_released_form else ""


def text_settings(files: ModelFiles, tokenizer: dict[str, Any]) -> TextSettings:
    pooling = _pooling_settings(files)
    config = files.settings("config_sentence_transformers.json")
    prompts = config.get("prompts") or {}
    return TextSettings(
        poolings=_poolings(files, pooling),
        max_tokens=_max_tokens(files, tokenizer),
        lowers=bool(files.settings("sentence_bert_config.json").get("do_lower_case")),
        prompt=prompts.get(config.get("default_prompt_name"), _unstated_prompt(files)),
        pools_prompt=files.is_released_form or pooling.get("include_prompt", True),
        has_windows=files.is_default,
        has_dense_layer=_module_path(files, "Dense") is not None,
    )
