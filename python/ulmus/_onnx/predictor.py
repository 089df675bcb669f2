"""From a model's inputs to its outputs and probabilities."""

from functools import reduce
from operator import add
from typing import Any

import numpy as np

from .graph import Graph, Value


def hidden(graph: Graph, x: Value, prefix: str, layer: dict[str, Any]) -> Value:
    z = x @ graph.tensors[f"{prefix}.weights"] + graph.tensors[f"{prefix}.bias"]
    if layer["sharpness"]:
        z = z - x.squared_norm() * layer["sharpness"]
    names = {"sine": "Sin", "rbf": "Exp", "normalized-rbf": "Softmax"}
    return graph(names.get(layer["activation"], layer["activation"].title()), z)


def _network(graph: Graph, x: Value, prefix: str, layer: dict[str, Any]) -> Value:
    y = hidden(graph, x, prefix, layer) @ graph.tensors[f"{prefix}.output"]
    return y + graph.tensors[f"{prefix}.output_bias"]


def _matern(graph: Graph, x: Value, prefix: str) -> Value:
    z, centers = x * graph.tensors[f"{prefix}.scale"], graph.tensors[f"{prefix}.centers"]
    r = graph("Sqrt", graph("Abs", z @ (-2 * centers.T) + z.squared_norm() + (centers**2).sum(1)))
    return ((r + 1.0) * graph("Exp", graph("Neg", r))) @ graph.tensors[f"{prefix}.output"]


def _trees(graph: Graph, x: Value, prefix: str) -> Value:
    """All trees descend a level at a time, and a row that has reached a leaf stays there.

    ONNX's own operator for trees would give single precision.
    """
    nodes, roots = graph.tensors[f"{prefix}.nodes"], graph.tensors[f"{prefix}.roots"].astype(int)
    features, nexts = nodes[:, 0].astype(int), nodes[:, 2].astype(int)
    splits = features >= 0
    tested = graph.constant(np.where(splits, features, 0))
    thresholds = graph.constant(np.where(splits, nodes[:, 1], np.inf))
    children = graph.constant(np.where(splits, nexts, np.arange(len(nodes))))
    at = graph("Expand", roots, graph("Shape", x.columns([0])))
    level = roots
    while len(level := level[splits[level]]):
        cells = graph("GatherElements", x, graph("Gather", tested, at), axis=1)
        above = graph("Greater", cells, graph("Gather", thresholds, at))
        at = graph("Gather", children, at) + above.cast(np.int64)
        level = np.concatenate([nexts[level], nexts[level] + 1])
    leaves = graph("Gather", graph.tensors[f"{prefix}.leaves"], graph("Gather", nexts, at))
    return graph("ReduceSum", leaves, [1], keepdims=0)


def _term(graph: Graph, x: Value, prefix: str, term: dict[str, Any]) -> Value:
    bias = graph.tensors[f"{prefix}.bias"]
    f = graph("Expand", bias, graph("Shape", x.columns([0])))
    if f"{prefix}.slopes" in graph.tensors:
        f += x @ graph.tensors[f"{prefix}.slopes"]
    if "neurons" in term:
        f += _matern(graph, x, prefix)
    if "trees" in term:
        f += _trees(graph, x, prefix)
    if term["squared"]:
        f = graph("Max", f, 0.0) * f
    return f * graph.tensors[f"{prefix}.factor"]


def outputs(graph: Graph, x: Value) -> list[Value]:
    """Each network's outputs, or else the one sum of the terms."""
    if terms := graph.model.get("terms"):
        return [reduce(add, (_term(graph, x, f"term.{k}", term) for k, term in enumerate(terms)))]
    for k, layer in enumerate(graph.model.get("layers", [])):
        h = hidden(graph, x, f"layer.{k}", layer)
        x = (h - graph.tensors[f"layer.{k}.mean"]) * float(layer["factor"])
    layers = enumerate(graph.model["networks"])
    return [_network(graph, x, f"network.{k}", layer) for k, layer in layers]


def mean(values: list[Value]) -> Value:
    return reduce(add, values) / float(len(values))


def tag_probabilities(graph: Graph, scores: list[Value]) -> Value:
    logits = mean(scores) * graph.tensors["tags.slopes"] + graph.tensors["tags.biases"]
    return graph("Sigmoid", logits)


def probabilities(graph: Graph, features: Value, scores: list[Value]) -> Value:
    n_classes = len(graph.model["classes"])
    p = graph("Softmax", mean(scores) * graph.model["sharpness"])
    if graph.model["votes"]:
        winners = [graph("ArgMax", y, axis=1) for y in scores]
        votes = [graph("Equal", best, np.arange(n_classes)).cast() for best in winners]
        p = reduce(add, votes, p * 0.99) / (len(votes) + 0.99)
    distance = (features - graph.tensors["support.center"]).squared_norm()
    reach = max(graph.model["support_radius"] ** 2, 1e-300)
    nearness = graph("Div", reach, graph("Max", distance, reach))
    return (p - 1 / n_classes) * graph("Max", nearness * nearness, 1e-6) + 1 / n_classes
