"""An ONNX graph under construction, beside the contents of the model file that it follows."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np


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


class Graph:
    """Calling it adds a node, whose inputs are values or constants."""

    def __init__(self, onnx: Any, file: bytes) -> None:
        self.onnx = onnx
        self.model, self.tensors = _read(file)
        self._nodes: list[Any] = []
        self._inputs: list[Any] = []
        self._outputs: list[Any] = []

    def __call__(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> Value:
        names = [self.constant(value).name for value in inputs]
        output = output or f"ulmus/{len(self._nodes)}"
        self._nodes.append(self.onnx.helper.make_node(operator, names, [output], **attributes))
        return Value(self, output)

    def constant(self, value: Any) -> Value:
        """Adds a constant, unless `value` is in the graph already."""
        if isinstance(value, Value):
            return value
        return self("Constant", value=self.onnx.numpy_helper.from_array(np.asarray(value)))

    def element_type(self, dtype: Any) -> int:
        return self.onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype))

    def _described(self, name: str, dtype: Any, *width: int) -> Any:
        shape = ["rows", *width]
        return self.onnx.helper.make_tensor_value_info(name, self.element_type(dtype), shape)

    def add_input(self, name: str, dtype: Any, width: int) -> Value:
        self._inputs.append(self._described(name, dtype, width))
        return Value(self, name)

    def add_output(self, name: str, value: Value, dtype: Any, *width: int) -> None:
        self("Identity", value, output=name)
        self._outputs.append(self._described(name, dtype, *width))

    def finished(self) -> Any:
        helper = self.onnx.helper
        whole = helper.make_graph(self._nodes, "ulmus", self._inputs, self._outputs)
        opsets = [helper.make_opsetid("", 17)]
        if any(node.domain for node in self._nodes):
            opsets.append(helper.make_opsetid("ai.onnx.ml", 2))
        return helper.make_model(whole, opset_imports=opsets, ir_version=8, producer_name="ulmus")
