"""The steps of docs/model-format.md as an ONNX graph, in double precision."""

import json
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._base import Estimator
from ._labels import classes_of


def _read(file: bytes) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    start = 8 + int.from_bytes(file[:8], "little")
    header = json.loads(file[8:start])
    description = json.loads(header.pop("__metadata__")["model"])
    tensors = {}
    for name, entry in header.items():
        begin, end = (start + offset for offset in entry["data_offsets"])
        values = np.frombuffer(file[begin:end], {"F32": "<f4", "F64": "<f8"}[entry["dtype"]])
        tensors[name] = values.reshape(entry["shape"]).astype(np.float64)
    return description, tensors


class _Graph:
    """Calling it adds a node. Inputs are earlier nodes' names, or constants."""

    def __init__(self, onnx: Any, model: _core.Model) -> None:
        self.onnx = onnx
        self.nodes: list[Any] = []
        self.model, self.tensors = _read(model.__getstate__())

    def __call__(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [
            value
            if isinstance(value, str)
            else self("Constant", value=self.onnx.numpy_helper.from_array(np.asarray(value)))
            for value in inputs
        ]
        output = output or f"t{len(self.nodes)}"
        self.nodes.append(self.onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def double(self, x: str) -> str:
        return self("Cast", x, to=self.onnx.TensorProto.DOUBLE)

    def squared_norm(self, x: str) -> str:
        return self("ReduceSum", self("Mul", x, x), [1])

    def features(self) -> str:
        used = [j for j, column in enumerate(self.model["columns"]) if column["kind"] == "number"]
        x = self("Gather", self.double("X"), used, axis=1)
        if self.model["roots"]:
            x = self("Mul", self("Sign", x), self("Sqrt", self("Abs", x)))
        x = self("Where", self("IsNaN", x), self.tensors["scaling.fill"], x)
        if self.model["unit_norm"]:
            return self("Div", x, self("Max", self("Sqrt", self.squared_norm(x)), 1e-300))
        x = self("Sub", x, self.tensors["scaling.offset"])
        return self("Clip", self("Mul", x, self.tensors["scaling.factor"]), -1e15, 1e15)

    def inputs(self, features: str) -> str:
        if "projection.offset" not in self.tensors:
            return features
        projected = self("MatMul", features, self.tensors["projection.directions"])
        return self("Sub", projected, self.tensors["projection.offset"])

    def hidden(self, x: str, prefix: str, layer: dict[str, Any]) -> str:
        z = self("MatMul", x, self.tensors[f"{prefix}.weights"])
        z = self("Add", z, self.tensors[f"{prefix}.bias"])
        if layer["sharpness"]:
            z = self("Sub", z, self("Mul", self.squared_norm(x), layer["sharpness"]))
        names = {"sine": "Sin", "rbf": "Exp", "normalized-rbf": "Softmax"}
        return self(names.get(layer["activation"], layer["activation"].title()), z)

    def outputs(self, x: str) -> list[str]:
        outputs = []
        for k, network in enumerate(self.model["networks"]):
            y = self(
                "MatMul",
                self.hidden(x, f"network.{k}", network),
                self.tensors[f"network.{k}.output"],
            )
            outputs.append(self("Add", y, self.tensors[f"network.{k}.output_bias"]))
        return outputs

    def mean(self, values: list[str]) -> str:
        return self("Div", self("Sum", *values), float(len(values)))

    def probabilities(self, features: str, outputs: list[str]) -> str:
        n_classes = len(self.model["classes"])
        p = self("Softmax", self("Mul", self.mean(outputs), self.model["sharpness"]))
        if self.model["votes"]:
            winners = [self("ArgMax", y, axis=1) for y in outputs]
            votes = [self.double(self("Equal", best, np.arange(n_classes))) for best in winners]
            p = self("Div", self("Sum", *votes, self("Mul", p, 0.99)), len(votes) + 0.99)
        distance = self.squared_norm(self("Sub", features, self.tensors["support.center"]))
        reach = max(self.model["support_radius"] ** 2, 1e-300)
        nearness = self("Div", reach, self("Max", distance, reach))
        shrinkage = self("Max", self("Mul", nearness, nearness), 1e-6)
        shrunk = self("Mul", self("Sub", p, 1 / n_classes), shrinkage)
        return self("Add", shrunk, 1 / n_classes, output="probabilities")


def to_onnx(model: Estimator, *, dtype: Any = np.float32) -> Any:
    """Export a model on numeric columns. Needs the `onnx` package.

    Parameters
    ----------
    model : fitted estimator
    dtype : {numpy.float32, numpy.float64}, default=numpy.float32
        The type of the input `X`, which has the training data's columns.

    Returns
    -------
    onnx.ModelProto
        Its outputs are `label` and `probabilities` for a classifier, `values` for a regressor, and
        `hidden` and `values` for an autoencoder.
    """
    import onnx

    check_is_fitted(model)
    core = model._model
    for column in core.columns:
        if column.kind not in (_core.ColumnKind.number, _core.ColumnKind.ignored):
            raise ValueError(f"to_onnx needs numeric columns, but {column.name!r} has categories")

    def tensor(name: str, kind: Any, *width: int) -> Any:
        element = onnx.helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        return onnx.helper.make_tensor_value_info(name, element, ["rows", *width])

    graph = _Graph(onnx, core)
    features = graph.features()
    inputs = graph.inputs(features)
    outputs = graph.outputs(inputs)
    width = len(graph.tensors["network.0.output_bias"])
    if core.classes:
        classes = classes_of(core)
        best = graph("ArgMax", graph.probabilities(features, outputs), axis=1, keepdims=0)
        graph("Gather", classes, best, output="label")
        results = [tensor("label", classes.dtype), tensor("probabilities", float, width)]
    else:
        results = [tensor(graph("Identity", graph.mean(outputs), output="values"), float, width)]
    if core.is_autoencoder:
        graph("Identity", graph.hidden(inputs, "encoder", graph.model["encoder"]), output="hidden")
        results.insert(0, tensor("hidden", float, core.n_hidden))
    whole = onnx.helper.make_graph(
        graph.nodes, "ulmus", [tensor("X", dtype, len(core.columns))], results
    )
    opset = onnx.helper.make_opsetid("", 17)
    return onnx.helper.make_model(whole, opset_imports=[opset], ir_version=8, producer_name="ulmus")
