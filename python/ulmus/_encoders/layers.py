"""A transformer's layers as nodes of an ONNX graph, from the weights of its checkpoint."""

from typing import Any

import numpy as np

# ONNX Runtime's own operators, each of which does the work of several standard ones.
FUSED = "com.microsoft"
# AVX2 adds two products in 16 bits, which weights of eight bits would overflow.
MAX_WEIGHT_CODE = 63
INPUT, SHAPE, OUTPUT = "input", "shape", "output"


class Layers:
    """Each method adds nodes, and returns the name of their result.

    Between layers, values are tokens x features. The input SHAPE is (sequences, tokens in each).
    """

    def __init__(
        self, onnx: Any, weights: dict[str, np.ndarray], config: dict[str, Any], *, int8: bool
    ) -> None:
        self._onnx, self.weights, self.config, self._int8 = onnx, weights, config, int8
        self._nodes: list[Any] = []
        self._constants: dict[str, np.ndarray] = {}

    def _named(self, value: str | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        name = f"constant {len(self._constants)}"
        self._constants[name] = value
        return name

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        output = f"node {len(self._nodes)}"
        names = [self._named(value) for value in inputs]
        self._nodes.append(self._onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def reshaped(self, x: str, *shape: int) -> str:
        return self.node("Reshape", x, np.array(shape, np.int64))

    def as_tokens(self, x: str) -> str:
        return self.reshaped(x, -1, self.config["hidden_size"])

    def as_sequences(self, x: str) -> str:
        return self.node("Reshape", x, self.node("Concat", SHAPE, np.array([-1]), axis=0))

    def _product(self, x: str, weight: np.ndarray) -> str:
        """x weight'. In int8, each token has its own scale, and so does not depend on its batch."""
        if not self._int8:
            return self.node("MatMul", x, weight.T)
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        scales = np.abs(weight).max(axis=1) / MAX_WEIGHT_CODE + np.float32(1e-12)
        weight_codes = np.rint(weight / scales[:, None]).astype(np.int8).T
        largest = self.node("ReduceMax", self.node("Abs", x), axes=[1])
        codes = self.node("QuantizeLinear", self.node("Div", x, largest), step, zero)
        product = self.node(
            "MatMulIntegerToFloat", codes, weight_codes, step, scales, zero, domain=FUSED
        )
        return self.node("Mul", product, largest)

    def dense(self, x: str, name: str, gain: np.ndarray | None = None) -> str:
        """`gain` scales each output."""
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        if gain is not None:
            weight, bias = weight * gain[:, None], bias * gain
        return self.node("Add", self._product(x, weight), bias)

    def expanded(self, x: str, name: str) -> str:
        """A dense layer, and then GELU."""
        product = self._product(x, self.weights[f"{name}.weight"])
        return self.node("BiasGelu", product, self.weights[f"{name}.bias"], domain=FUSED)

    def attention(self, x: str, name: str) -> str:
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        inputs = [self.as_sequences(self._product(x, self.weights[f"{p}.weight"])) for p in parts]
        bias = np.concatenate([self.weights[f"{part}.bias"] for part in parts])
        n_heads = self.config["num_attention_heads"]
        return self.as_tokens(
            self.node("MultiHeadAttention", *inputs, bias, domain=FUSED, num_heads=n_heads)
        )

    def norm(self, x: str, name: str) -> str:
        gain, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        epsilon = self.config["layer_norm_eps"]
        return self.node("LayerNormalization", x, gain, bias, epsilon=epsilon)

    def model(self, result: str) -> bytes:
        onnx, helper = self._onnx, self._onnx.helper
        floats, integers = onnx.TensorProto.FLOAT, onnx.TensorProto.INT64
        graph = helper.make_graph(
            [*self._nodes, helper.make_node("Identity", [result], [OUTPUT])],
            "encoder",
            [
                helper.make_tensor_value_info(INPUT, floats, None),
                helper.make_tensor_value_info(SHAPE, integers, [2]),
            ],
            [helper.make_tensor_value_info(OUTPUT, floats, None)],
            [onnx.numpy_helper.from_array(v, name) for name, v in self._constants.items()],
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
