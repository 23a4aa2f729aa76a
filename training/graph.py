"""A small builder for ONNX graphs."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

Value = str | np.ndarray
"""The name of a tensor in the graph, or a constant."""

_CONTRIB = {"DynamicQuantizeMatMul", "FastGelu", "QAttention"}


class Graph:
    def __init__(self) -> None:
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def input(self, name: str, dtype: type, shape: list[int | str]) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> str:
        return self.multiple(kind, 1, *inputs, **attributes)[0]

    def multiple(self, kind: str, count: int, *inputs: Value, **attributes: Any) -> list[str]:
        """An operator with `count` outputs."""
        outputs = [f"{kind}_{len(self._nodes)}_{i}" for i in range(count)]
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = "com.microsoft" if kind in _CONTRIB else ""
        self._nodes.append(helper.make_node(kind, names, outputs, domain=domain, **attributes))
        return outputs

    def save(self, path: Path, *outputs: str) -> None:
        values = [helper.make_tensor_value_info(o, onnx.TensorProto.FLOAT, None) for o in outputs]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, values, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name
