"""A small builder for ONNX graphs."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.external_data_helper import set_external_data

Value = str | np.ndarray
"""The name of a tensor in the graph, or a constant."""

_CONTRIB = {"Attention", "DynamicQuantizeMatMul", "FastGelu", "QAttention"}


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
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        domain = "com.microsoft" if kind in _CONTRIB else ""
        self._nodes.append(helper.make_node(kind, names, outputs, domain=domain, **attributes))
        return outputs

    def save(self, path: Path, output: str, weights_in: Path | None = None) -> None:
        """`weights_in` is a graph beside it whose large constants this one shares."""
        stored = weights_in.read_bytes() if weights_in else b""
        for constant in self._constants:
            if len(constant.raw_data) > 1000 and (offset := stored.find(constant.raw_data)) > 0:
                set_external_data(constant, weights_in.name, offset, len(constant.raw_data))
                constant.ClearField("raw_data")
        values = [helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, values, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)

    def constant(self, array: np.ndarray, name: str | None = None) -> str:
        name = name or f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
