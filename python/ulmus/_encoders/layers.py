"""A transformer's layers as nodes of an ONNX graph, from the weights of its checkpoint."""

from typing import Any

import numpy as np

from .._onnx_nodes import FUSED, Nodes

# AVX2 adds two products in 16 bits, which weights of eight bits would overflow.
MAX_WEIGHT_CODE = 63
INPUT, SHAPE, OUTPUT = "input", "shape", "output"


class Layers(Nodes):
    """Each method adds nodes, and returns the name of their result.

    Between layers, values are tokens x features. The input SHAPE is (sequences, tokens in each).
    """

    def __init__(
        self, onnx: Any, weights: dict[str, np.ndarray], config: dict[str, Any], *, int8: bool
    ) -> None:
        super().__init__(onnx)
        self.weights, self.config, self._int8 = weights, config, int8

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
        self.node("Identity", result, output=OUTPUT)
        inputs = [self.port(INPUT, np.float32), self.port(SHAPE, np.int64, [2])]
        return self.as_model(inputs, [self.port(OUTPUT, np.float32)]).SerializeToString()
