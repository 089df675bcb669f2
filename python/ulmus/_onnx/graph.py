"""An ONNX graph under construction, beside the contents of the model file that it follows."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._onnx_nodes import Nodes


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


@dataclass(frozen=True)
class Value:
    """An input, or a node's output. Arithmetic on it adds nodes."""

    graph: "Graph"
    name: str

    def __add__(self, other: Any) -> "Value":
        return self.graph("Add", self, other)

    def __sub__(self, other: Any) -> "Value":
        return self.graph("Sub", self, other)

    def __mul__(self, other: Any) -> "Value":
        return self.graph("Mul", self, other)

    def __truediv__(self, other: Any) -> "Value":
        return self.graph("Div", self, other)

    def __floordiv__(self, other: float) -> "Value":
        return self.graph("Floor", self / other)

    def __mod__(self, other: float) -> "Value":
        return self - self // other * other

    def __matmul__(self, other: Any) -> "Value":
        return self.graph("MatMul", self, other)

    def cast(self, dtype: Any = np.float64) -> "Value":
        return self.graph("Cast", self, to=self.graph.element_type(dtype))

    def columns(self, positions: Any) -> "Value":
        return self.graph("Gather", self, np.array(positions, np.int64), axis=1)

    def squared_norm(self) -> "Value":
        return self.graph("ReduceSum", self * self, [1])


class Graph(Nodes):
    """Calling it adds a node, whose inputs are values or constants."""

    def __init__(self, onnx: Any, file: bytes) -> None:
        super().__init__(onnx)
        self.model, self.tensors = _read(file)
        self._inputs: list[Any] = []
        self._outputs: list[Any] = []

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> Value:
        names = [self.constant(value).name for value in inputs]
        return Value(self, self.node(operator, *names, **attributes))

    def constant(self, value: Any) -> Value:
        """Adds a constant, unless `value` is in the graph already."""
        if isinstance(value, Value):
            return value
        return Value(self, self.add_constant(np.asarray(value)))

    def add_input(self, name: str, dtype: Any, width: int) -> Value:
        self._inputs.append(self.port(name, dtype, ["rows", width]))
        return Value(self, name)

    def add_output(self, name: str, value: Value, dtype: Any, *width: int) -> None:
        self("Identity", value, output=name)
        self._outputs.append(self.port(name, dtype, ["rows", *width]))

    def finished(self) -> Any:
        return self.as_model(self._inputs, self._outputs)
