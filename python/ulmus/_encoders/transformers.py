"""BERT, RoBERTa, XLM-R, ViT and DINOv2 as ONNX graphs, from their makers' safetensors."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._extras import require
from .layers import INPUT, SHAPE, Layers
from .model_files import ModelFiles

ROBERTAS = ("roberta", "xlm-roberta")


@dataclass
class Transformer:
    graph: bytes  # Its output is sequences x tokens x features.
    port: str  # What other networks call their token ids or pixels.
    # From those to the graph's inputs.
    inputs_of: Callable[[np.ndarray], dict[str, np.ndarray]]


def _layers(files: ModelFiles) -> Layers:
    """A classifier's checkpoint has a prefix, and the first BERTs have other names for norms."""
    extra, weights = files.wanted.extra, {}
    for name, values in require("safetensors.numpy", extra).load_file(files.weights).items():
        name = re.sub(r"^(bert|roberta|vit|dinov2)\.", "", name)
        name = re.sub(r"\.beta$", ".bias", re.sub(r"\.gamma$", ".weight", name))
        weights[name] = values.astype(np.float32, copy=False)
    onnx = require("onnx", extra)
    return Layers(onnx, weights, files.settings("config.json"), int8=not files.is_released_form)


def first_position(config: dict[str, Any]) -> int:
    """RoBERTa counts its positions on from its padding token."""
    return config.get("pad_token_id", 1) + 1 if config.get("model_type") in ROBERTAS else 0


def text_transformer(files: ModelFiles) -> Transformer:
    """Each block adds to its input, and then normalises (Devlin and others 2019)."""
    net = _layers(files)
    x = net.norm(INPUT, "embeddings.LayerNorm")
    for k in range(net.config["num_hidden_layers"]):
        at = f"encoder.layer.{k}"
        mixed = net.dense(net.attention(x, f"{at}.attention.self"), f"{at}.attention.output.dense")
        x = net.norm(net.node("Add", x, mixed), f"{at}.attention.output.LayerNorm")
        fed = net.dense(net.expanded(x, f"{at}.intermediate.dense"), f"{at}.output.dense")
        x = net.norm(net.node("Add", x, fed), f"{at}.output.LayerNorm")

    # The words' table is most of a model, so it stays out of the graph, which would copy it.
    words, positions, segments = (
        net.weights[f"embeddings.{table}_embeddings.weight"]
        for table in ("word", "position", "token_type")
    )
    positions = positions[first_position(net.config) :] + segments[0]

    def inputs_of(ids: np.ndarray) -> dict[str, np.ndarray]:
        tokens = words[ids] + positions[: ids.shape[1]]
        return {INPUT: tokens.reshape(ids.size, -1), SHAPE: np.array(ids.shape, np.int64)}

    return Transformer(net.model(net.as_sequences(x)), "input_ids", inputs_of)


def _patch_tokens(net: Layers, rows: int, columns: int) -> str:
    """The class token, and then a token for each patch."""
    width, patch = net.config["hidden_size"], net.config["patch_size"]
    at = "embeddings.patch_embeddings.projection"
    x = net.node(
        "Conv", INPUT, net.weights[f"{at}.weight"], net.weights[f"{at}.bias"], strides=[patch] * 2
    )
    first, grid = np.split(net.weights["embeddings.position_embeddings"][0], [1])
    side = round(len(grid) ** 0.5)
    size = np.array([1, width, rows, columns], np.int64)
    positions = net.node("Resize", grid.T.reshape(1, -1, side, side), "", "", size, mode="cubic")
    x = net.reshaped(net.node("Add", x, positions), 0, width, -1)
    x = net.node("Pad", net.node("Transpose", x, perm=[0, 2, 1]), np.array([0, 1, 0, 0, 0, 0]))
    start = np.zeros((1 + rows * columns, width), np.float32)
    start[0] = net.weights["embeddings.cls_token"] + first
    return net.as_tokens(net.node("Add", x, start))


def image_transformer(files: ModelFiles, height: int, width: int) -> Transformer:
    """Each block normalises, and then adds to its input (Dosovitskiy and others 2021)."""
    net = _layers(files)
    if "patch_size" not in net.config:
        raise files.refusal("lacks its tokenizer.json")
    rows, columns = height // net.config["patch_size"], width // net.config["patch_size"]
    before, after, up, down = (
        ("norm1", "norm2", "mlp.fc1", "mlp.fc2")
        if net.config["model_type"] == "dinov2"
        else ("layernorm_before", "layernorm_after", "intermediate.dense", "output.dense")
    )
    x = _patch_tokens(net, rows, columns)
    for k in range(net.config["num_hidden_layers"]):
        at = f"encoder.layer.{k}"
        gains = [net.weights.get(f"{at}.layer_scale{n}.lambda1") for n in (1, 2)]
        mixed = net.attention(net.norm(x, f"{at}.{before}"), f"{at}.attention.attention")
        x = net.node("Add", x, net.dense(mixed, f"{at}.attention.output.dense", gains[0]))
        fed = net.expanded(net.norm(x, f"{at}.{after}"), f"{at}.{up}")
        x = net.node("Add", x, net.dense(fed, f"{at}.{down}", gains[1]))
    x = net.norm(x, "layernorm")
    if "pooler.dense.weight" in net.weights:
        x = net.node("Tanh", net.dense(x, "pooler.dense"))

    def inputs_of(pixels: np.ndarray) -> dict[str, np.ndarray]:
        return {INPUT: pixels, SHAPE: np.array([len(pixels), 1 + rows * columns], np.int64)}

    return Transformer(net.model(net.as_sequences(x)), "pixel_values", inputs_of)
