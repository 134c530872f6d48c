"""The first layers of a RoBERTa-shaped transformer, as an ONNX Runtime session."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from corefx.base.arrays import Floats

_OPSET = 20
_IR_VERSION = 9


class Shape(NamedTuple):
    layers: int
    heads: int
    """Attention heads in a layer."""
    width: int
    epsilon: float


def build_session(shape: Shape, weight: Callable[[str], Floats]) -> onnxruntime.InferenceSession:
    """A session from one window's summed embeddings to the fields of its `States`.

    `weight` gives a published tensor by its name. A run takes one thread and no padding, so its
    result depends on nothing but the window.
    """
    graph = _Graph(shape, weight)
    hidden = graph.normalise("embeddings", "embeddings.LayerNorm")
    layers = []
    for number in range(shape.layers):
        hidden, *attention = graph.layer(hidden, f"encoder.layer.{number}")
        layers.append((hidden, *attention))
    states, queries, keys, normalisers = zip(*layers, strict=True)
    middle = shape.layers // 2
    means = graph.add("Mean", *states[:middle]), graph.add("Mean", *states[middle:])
    outputs = [
        graph.add("Cast", graph.add("Concat", *means, axis=1), to=TensorProto.FLOAT16),
        graph.add("Cast", graph.add("Concat", *queries, axis=0), to=TensorProto.FLOAT16),
        graph.add("Cast", graph.add("Concat", *keys, axis=0), to=TensorProto.FLOAT16),
        graph.add("Concat", *normalisers, axis=0),
    ]
    return graph.session(outputs)


class _Graph:
    def __init__(self, shape: Shape, weight: Callable[[str], Floats]) -> None:
        self._shape = shape
        self._weight = weight
        self._nodes: list[Any] = []
        self._tensors: list[Any] = []
        self._weights: dict[str, Floats] = {}

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def layer(self, hidden: str, name: str) -> tuple[str, str, str, str]:
        """Its output, scaled queries and keys, and the logarithms of its softmax's sums."""
        size = self._shape.width // self._shape.heads
        queries, keys, values = (
            self._by_head(self._dense(hidden, f"{name}.attention.self.{part}"))
            for part in ("query", "key", "value")
        )
        queries = self.add("Mul", queries, self._constant(np.float32(size**-0.5)))
        scores = self.add("MatMul", queries, self.add("Transpose", keys, perm=[0, 2, 1]))
        shares = self.add("Softmax", scores, axis=-1)
        # A row's greatest share cannot underflow, and this spares a second pass of exp.
        top_score, top_share = (
            self.add("ReduceMax", each, self._constant(np.array([2])), keepdims=0)
            for each in (scores, shares)
        )
        normalisers = self.add("Sub", top_score, self.add("Log", top_share))
        mixed = self.add("Transpose", self.add("MatMul", shares, values), perm=[1, 0, 2])
        mixed = self.add("Reshape", mixed, self._constant(np.array([-1, self._shape.width])))
        hidden = self._residual(hidden, mixed, f"{name}.attention.output")
        inner = self.add("Gelu", self._dense(hidden, f"{name}.intermediate.dense"))
        return self._residual(hidden, inner, f"{name}.output"), queries, keys, normalisers

    def normalise(self, hidden: str, name: str) -> str:
        parameters = self._parameters(name)
        return self.add("LayerNormalization", hidden, *parameters, epsilon=self._shape.epsilon)

    def session(self, outputs: list[str]) -> onnxruntime.InferenceSession:
        given = helper.make_tensor_value_info(
            "embeddings", TensorProto.FLOAT, ["subwords", self._shape.width]
        )
        wanted = [helper.make_empty_tensor_value_info(name) for name in outputs]
        model = helper.make_model(
            helper.make_graph(self._nodes, "encoder", [given], wanted, self._tensors),
            opset_imports=[helper.make_opsetid("", _OPSET)],
            ir_version=_IR_VERSION,
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # Windows differ in length, and a pattern would be kept for each.
        options.enable_mem_pattern = False
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in self._weights.values()]
        options.add_external_initializers(list(self._weights), values)
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )

    def _residual(self, hidden: str, inner: str, name: str) -> str:
        total = self.add("Add", hidden, self._dense(inner, f"{name}.dense"))
        return self.normalise(total, f"{name}.LayerNorm")

    def _dense(self, hidden: str, name: str) -> str:
        return self.add("Gemm", hidden, *self._parameters(name), transB=1)

    def _by_head(self, hidden: str) -> str:
        heads = self._shape.heads
        split = self._constant(np.array([-1, heads, self._shape.width // heads]))
        return self.add("Transpose", self.add("Reshape", hidden, split), perm=[1, 0, 2])

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._tensors)}"
        self._tensors.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def _parameters(self, module: str) -> list[str]:
        """A module's weight and bias, which reach the session without being serialised."""
        names = [f"{module}.weight", f"{module}.bias"]
        for name in names:
            array = self._weights[name] = self._weight(name)
            tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=array.shape)
            tensor.data_location = TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value="memory")
            self._tensors.append(tensor)
        return names
