"""Run the layers of a BERT or DistilBERT model, from its published weights, in ONNX Runtime."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import onnx
import onnxruntime

from lexbuilder.records.arrays import Floats


class Names(NamedTuple):
    """What one family of models calls its sizes and weights."""

    layers: str
    heads: str
    layer: str
    # Query, key, value and output; then a norm, the two feed-forward matrices and a norm.
    parts: tuple[str, ...]
    transform: str
    norm: str
    bias: str


FAMILIES = {
    "bert": Names(
        "num_hidden_layers",
        "num_attention_heads",
        "encoder.layer",
        (
            *(f"attention.self.{part}" for part in ("query", "key", "value")),
            *("attention.output.dense", "attention.output.LayerNorm"),
            *("intermediate.dense", "output.dense", "output.LayerNorm"),
        ),
        "cls.predictions.transform.dense",
        "cls.predictions.transform.LayerNorm",
        "cls.predictions.bias",
    ),
    "distilbert": Names(
        "n_layers",
        "n_heads",
        "transformer.layer",
        (
            *(f"attention.{part}_lin" for part in ("q", "k", "v", "out")),
            *("sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
        ),
        "vocab_transform",
        "vocab_layer_norm",
        "vocab_projector.bias",
    ),
}
_GPU = "CUDAExecutionProvider"
# With all eight bits, the sums of products overflow on processors that lack VNNI.
_STEPS = 63


class Graph:
    """Steps from the rows `x` to others. Each step returns the name of its result."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._on_gpu = _GPU in onnxruntime.get_available_providers()

    def step(self, operator: str, *inputs: str | Floats, **attributes: object) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        result = f"step{len(self._nodes)}"
        self._nodes.append(onnx.helper.make_node(operator, names, [result], **attributes))
        return result

    def product(self, rows: str, matrix: Floats, bias: Floats) -> str:
        if self._on_gpu:
            return self.step("Add", self.step("MatMul", rows, matrix.T), bias)
        scales = np.abs(matrix).max(axis=1).clip(1e-8) / np.float32(_STEPS)
        steps = np.rint(matrix.T / scales).astype(np.int8)
        return self.step(
            "DynamicQuantizeMatMul", rows, steps, scales, "", bias, domain="com.microsoft"
        )

    def dense(self, rows: str, name: str) -> str:
        return self.product(rows, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def norm(self, rows: str, name: str) -> str:
        scale, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self.step("LayerNormalization", rows, scale, bias, epsilon=1e-12)

    def gelu(self, rows: str) -> str:
        return self.step("Gelu", rows, domain="com.microsoft")

    def layer(self, rows: str, parts: list[str], heads: int) -> str:
        *projections, output, first_norm, widen, narrow, second_norm = parts
        asked = (self.dense(rows, name) for name in projections)
        seen = self.step("MultiHeadAttention", *asked, num_heads=heads, domain="com.microsoft")
        rows = self.norm(self.step("Add", rows, self.dense(seen, output)), first_norm)
        change = self.dense(self.gelu(self.dense(rows, widen)), narrow)
        return self.norm(self.step("Add", rows, change), second_norm)

    def function(self, result: str) -> Callable[[Floats], Floats]:
        """It runs in the thread that calls it, and threads may share it."""
        make, kind = onnx.helper, onnx.TensorProto.FLOAT
        ends = (
            [make.make_tensor_value_info(name, kind, [1, None, None])] for name in ("x", result)
        )
        graph = make.make_graph(self._nodes, "encoder", *ends, self._constants)
        versions = [make.make_opsetid("", 17), make.make_opsetid("com.microsoft", 1)]
        model = make.make_model(graph, opset_imports=versions, ir_version=8)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        providers = [_GPU] * self._on_gpu + ["CPUExecutionProvider"]
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers)
        return lambda rows: session.run(None, {"x": rows[None]})[0][0]

    def _constant(self, values: Floats) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(onnx.numpy_helper.from_array(values, name))
        return name
