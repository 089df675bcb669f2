"""The steps of docs/model-format.md as an ONNX graph, in double precision."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._base import Estimator
from .._labels import classes_of, spell_numbers
from .._samples import CONTENT_KINDS
from . import features, predictor
from .graph import Graph


def _spelt_categories(model: Estimator, X: Any) -> list[list[str]]:
    """For each column. ONNX cannot hash a string, so its graph needs every category's name."""
    given = [] if X is None else model._new_samples(X).columns
    names = {_core.hashed_category(name): name for column in given for name in column.categories}
    columns = model._model.columns
    spelt = [[names.get(name, name) for name in column.categories] for column in columns]
    lacking = [
        column.name or j
        for j, column in enumerate(columns)
        if any(name.startswith("#hash:") for name in spelt[j])
    ]
    if lacking:
        raise ValueError(
            f"a saved model has only hashes of the rare categories in {lacking}"
            f"{'' if X is None else ', and X lacks some of those'}; give all of the training rows "
            "as a frame, as in to_onnx(model, X)"
        )
    return spelt


def to_onnx(model: Estimator, X: Any = None, *, dtype: Any = np.float32) -> Any:
    """Export a model. Needs the `onnx` package.

    Parameters
    ----------
    model : fitted estimator
    X : frame, optional
        The training rows. A loaded or unpickled model needs them if it has rare categories, whose
        names its file does not hold.
    dtype : {numpy.float32, numpy.float64}, default=numpy.float32
        The type of the numbers that go in. Durations are seconds, and dates are seconds since
        1970, which need float64 to be exact.

    Returns
    -------
    onnx.ModelProto
        Without categories, its one input `X` has all the training data's columns. With them, each
        column that the model uses is an input of shape (rows, 1) under its own name; a category is
        a string, and one that the model has not seen counts as missing. The graph spells out every
        category, rare ones too.

        Its outputs are `label` and `probabilities` for a classifier, `values` for a regressor, and
        `hidden` and `values` for an autoencoder. With tags, `label` has 0 and 1 for each.
    """
    import onnx

    check_is_fitted(model)
    core = model._model
    if any(column.kind in CONTENT_KINDS for column in core.columns):
        raise ValueError("a model of texts or images cannot be exported; fit one to embeddings")
    if core.is_clustering:
        raise ValueError("a model of clusters cannot be exported; fit a classifier to its labels_")
    graph = Graph(onnx, core.__getstate__())
    for stored, names in zip(graph.model["columns"], _spelt_categories(model, X), strict=True):
        stored["categories"] = names
    cells = features.add_cells(graph, dtype)
    scaled = features.scaled(graph, cells)
    inputs = features.inputs(graph, cells, scaled)
    outputs = predictor.outputs(graph, inputs)
    width = len(graph.tensors["term.0.bias" if "terms" in graph.model else "network.0.output_bias"])
    if core.is_autoencoder:
        hidden = predictor.hidden(graph, inputs, "encoder", graph.model["encoder"])
        graph.add_output("hidden", hidden, float, core.n_hidden)
    if core.thresholds:
        chances = predictor.tag_probabilities(graph, outputs)
        reached = graph("GreaterOrEqual", chances, graph.tensors["tags.thresholds"])
        graph.add_output("label", reached.cast(np.int64), np.int64, width)
        graph.add_output("probabilities", chances, float, width)
    elif core.classes:
        classes = classes_of(core)
        probabilities = predictor.probabilities(graph, scaled, outputs)
        best = graph("ArgMax", probabilities, axis=1, keepdims=0)
        graph.add_output("label", graph("Gather", classes, best), classes.dtype)
        if spell_numbers(classes):
            probabilities = probabilities.columns(np.argsort(classes).tolist())
        graph.add_output("probabilities", probabilities, float, width)
    else:
        values = predictor.mean(outputs)
        if graph.model.get("nonnegative"):
            values = graph("Max", values, np.zeros(1))
        graph.add_output("values", values, float, width)
    return graph.finished()
