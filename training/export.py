"""Writes a student as an int8 ONNX encoder, and its sense vectors as int8."""

import shutil
from pathlib import Path

import numpy as np

from polyseme.embedded import EMBEDDED
from polyseme.encoder import GRAPHS
from polyseme.sense_vectors import SenseVectors
from training.graph import Graph
from training.student import HEAD_SIZE, NORM_EPSILON, Student

# x86 without VNNI sums pairs of products in 16 bits. Seven-bit weights cannot overflow that, so
# every processor computes the same products.
_WEIGHT_RANGE = 63


def quantize(matrix: np.ndarray, top: int, dither: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Rows of integers within ±`top`, and each row's scale."""
    scale = np.abs(matrix).max(axis=1).clip(1e-12) / top
    steps = matrix / scale[:, None]
    if dither:
        steps = (steps + np.random.default_rng(0).uniform(-0.5, 0.5, steps.shape)).clip(-top, top)
    return np.round(steps).astype(np.int8), scale.astype(np.float32)


def export_senses(senses: np.ndarray, leanings: np.ndarray, out: Path) -> None:
    rows, leans = np.arange(len(senses), dtype=np.int32), leanings.any(axis=1)
    rows[leans] = len(senses) + np.arange(leans.sum())
    vectors, _ = quantize(np.vstack([senses, (senses + leanings)[leans]]), 127)
    table = SenseVectors(vectors, np.linalg.norm(vectors.astype(np.float32), axis=1), rows)
    for name, array in table._asdict().items():
        np.save(out / f"{name}.npy", array)


def export_encoder(student: Student, out: Path, dither: bool = False) -> None:
    """One graph for the CPU, and one that computes in floats from the same file's weights.

    `dither` is for weights that began as these integers. Training moves most of them by less than
    half a step, which rounding to the nearest would undo, and rounding at random keeps on average.
    """
    out.mkdir(exist_ok=True)
    shutil.copyfile(EMBEDDED / "encoder/tokenizer.json", out / "tokenizer.json")
    _Integers(student, dither).save(out / GRAPHS["cpu"])
    _Floats(student, dither).save(out / GRAPHS["cuda"], weights_in=out / GRAPHS["cpu"])


class _Integers:
    """The student for one unpadded sequence, written directly in ONNX Runtime's fused operators.

    Constants have the student's names, so that `training.start` can read them back.
    """

    def __init__(self, student: Student, dither: bool) -> None:
        self._weights = {name: value.numpy() for name, value in student.state_dict().items()}
        self.graph, self._dither = Graph(), dither
        op, stored = self.graph.op, self.stored
        ids, capitals = (self.graph.input(n, np.int64, [1, "pieces"]) for n in ("ids", "capitals"))
        integers, scale = quantize(self._weights["words.weight"], 127, dither)
        x = op("Cast", op("Gather", self.graph.constant(integers, "words.weight"), ids), to=1)
        x = op(
            "Mul", x, op("Gather", self.graph.constant(scale[:, None], "words.weight.scale"), ids)
        )
        x = op("Add", x, op("Gather", stored("capitals.weight"), capitals))
        places = op("Slice", stored("positions.weight"), np.array([0]), op("Shape", ids, start=1))
        x = self.add_and_norm(x, places, "norm")
        light = op("Gather", stored("light"), ids)
        heavy = op("Transpose", op("NonZero", op("Equal", light, np.array(0))))
        for i, layer in enumerate(student.layers):
            name, heads = f"layers.{i}", len(layer.qkv.bias) // (3 * HEAD_SIZE)
            y = self.linear(self.attention(x, f"{name}.qkv", heads), f"{name}.out")
            x = self.add_and_norm(y, x, f"{name}.first_norm")
            y = x if layer.shortcut is None else op("GatherND", x, heavy)
            y = self.linear(op("FastGelu", self.linear(y, f"{name}.up")), f"{name}.down")
            if layer.shortcut is not None:
                y = op("ScatterND", op("Gather", stored(f"{name}.shortcut"), light), heavy, y)
            x = self.add_and_norm(y, x, f"{name}.second_norm")
        head = self.graph.constant(self._weights["head.weight"].T, "head.weight")
        self._output = op("Add", op("MatMul", x, head), stored("head.bias"))

    def save(self, path: Path, weights_in: Path | None = None) -> None:
        self.graph.save(path, self._output, weights_in)

    def stored(self, name: str) -> str:
        return self.graph.constant(self._weights[name], name)

    def packed(self, name: str) -> tuple[str, str, np.ndarray]:
        integers, scale = quantize(self._weights[f"{name}.weight"], _WEIGHT_RANGE, self._dither)
        matrix = self.graph.constant(integers.T, f"{name}.weight")
        return (
            matrix,
            self.graph.constant(scale, f"{name}.weight.scale"),
            np.zeros(len(scale), np.int8),
        )

    def add_and_norm(self, x: str, y: str, name: str) -> str:
        # ONNX Runtime's fused SkipLayerNormalization is five times slower than these two.
        inputs = (
            self.graph.op("Add", x, y),
            self.stored(f"{name}.weight"),
            self.stored(f"{name}.bias"),
        )
        return self.graph.op("LayerNormalization", *inputs, epsilon=NORM_EPSILON)

    def linear(self, x: str, name: str) -> str:
        return self.graph.op(
            "DynamicQuantizeMatMul", x, *self.packed(name), self.stored(f"{name}.bias")
        )

    def attention(self, x: str, name: str, heads: int) -> str:
        matrix, scale, zero = self.packed(name)
        x, x_scale, x_zero = self.graph.multiple("DynamicQuantizeLinear", 3, x)
        inputs = x, matrix, self.stored(f"{name}.bias"), x_scale, scale, "", x_zero, zero
        return self.graph.op("QAttention", *inputs, num_heads=heads)


class _Floats(_Integers):
    """The CUDA provider has no kernels for dynamic quantisation. It folds these weights once."""

    def unpacked(self, name: str) -> str:
        matrix, scale, _ = self.packed(name)
        return self.graph.op("Mul", self.graph.op("Cast", matrix, to=1), scale)

    def linear(self, x: str, name: str) -> str:
        return self.graph.op(
            "Add", self.graph.op("MatMul", x, self.unpacked(name)), self.stored(f"{name}.bias")
        )

    def attention(self, x: str, name: str, heads: int) -> str:
        inputs = x, self.unpacked(name), self.stored(f"{name}.bias")
        return self.graph.op("Attention", *inputs, num_heads=heads)
