"""The nodes and constants of an ONNX graph, for exported models and for encoders."""

from typing import Any

import numpy as np

STANDARD_OPSET = 17
# ONNX Runtime's own operators, each of which does the work of several standard ones.
FUSED = "com.microsoft"
OTHER_OPSETS = {"ai.onnx.ml": 2, FUSED: 1}


class Nodes:
    """Values go by their names."""

    def __init__(self, onnx: Any) -> None:
        self.onnx = onnx
        self._nodes: list[Any] = []
        self._constants: dict[str, np.ndarray] = {}

    def add_constant(self, value: np.ndarray) -> str:
        name = f"ulmus/constant/{len(self._constants)}"
        self._constants[name] = value
        return name

    def node(
        self, operator: str, *inputs: str | np.ndarray, output: str = "", **attributes: Any
    ) -> str:
        names = [v if isinstance(v, str) else self.add_constant(v) for v in inputs]
        output = output or f"ulmus/{len(self._nodes)}"
        self._nodes.append(self.onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def element_type(self, dtype: Any) -> int:
        return self.onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype))

    def port(self, name: str, dtype: Any, shape: list[int | str] | None = None) -> Any:
        """Describes an input or an output."""
        return self.onnx.helper.make_tensor_value_info(name, self.element_type(dtype), shape)

    def as_model(self, inputs: list[Any], outputs: list[Any]) -> Any:
        helper, as_tensor = self.onnx.helper, self.onnx.numpy_helper.from_array
        constants = [as_tensor(value, name) for name, value in self._constants.items()]
        graph = helper.make_graph(self._nodes, "ulmus", inputs, outputs, constants)
        opsets = [helper.make_opsetid("", STANDARD_OPSET)]
        for domain in sorted({node.domain for node in self._nodes} - {""}):
            opsets.append(helper.make_opsetid(domain, OTHER_OPSETS[domain]))
        return helper.make_model(graph, opset_imports=opsets, ir_version=8, producer_name="ulmus")
