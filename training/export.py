"""Writes the checkpoint as an int8 ONNX encoder and int8 sense vectors."""

import json
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from training.checkpoint import Weights
from training.graph import Graph

TOKENIZER = "sentence-transformers/all-MiniLM-L6-v2"
# x86 without VNNI sums pairs of products in 16 bits. Seven-bit weights cannot overflow that, so
# every processor computes the same products.
_WEIGHT_RANGE = 63


def quantize(matrix: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows of integers within ±`top`, and each row's scale."""
    scale = np.abs(matrix).max(axis=1) / top
    return np.round(matrix / scale[:, None]).astype(np.int8), scale.astype(np.float32)


def export_tokenizer(out: Path) -> None:
    tokenizer = Tokenizer.from_pretrained(TOKENIZER)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(out / "tokenizer.json"), pretty=False)


def export_senses(weights: Weights, stored: list[str], wanted: list[str], out: Path) -> None:
    """Reorders the sense vectors from the synset ids `stored` to `wanted`."""
    row = {synset: i for i, synset in enumerate(stored)}
    vectors, _ = quantize(weights["senses"][[row[synset] for synset in wanted]], 127)
    np.save(out / "vectors.npy", vectors)
    np.save(out / "lengths.npy", np.linalg.norm(vectors.astype(np.float32), axis=1))


def export_encoder(weights: Weights, config_path: Path, out: Path) -> None:
    """BERT for one unpadded sequence, written directly in ONNX Runtime's fused operators."""
    config = json.loads(config_path.read_text())
    graph = Graph()

    def packed(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        integers, scale = quantize(matrix, _WEIGHT_RANGE)
        return integers.T, scale, np.zeros(len(scale), np.int8)

    def linear(x: str, name: str) -> str:
        matrix, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
        return graph.op("DynamicQuantizeMatMul", x, *packed(matrix), bias)

    def add_and_norm(x: str, y: str, name: str) -> str:
        gain, bias = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        # ONNX Runtime's fused SkipLayerNormalization is five times slower than these two.
        total = graph.op("Add", x, y)
        return graph.op("LayerNormalization", total, gain, bias, epsilon=config["layer_norm_eps"])

    def attention(x: str, name: str) -> str:
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        matrix, scale, zero = packed(np.concatenate([weights[f"{p}.weight"] for p in parts]))
        bias = np.concatenate([weights[f"{p}.bias"] for p in parts])
        x, x_scale, x_zero = graph.multiple("DynamicQuantizeLinear", 3, x)
        inputs = x, matrix, bias, x_scale, scale, "", x_zero, zero
        return graph.op("QAttention", *inputs, num_heads=config["num_attention_heads"])

    ids = graph.input("ids", np.int64, [1, "pieces"])
    capitals = graph.input("capitals", np.int64, [1, "pieces"])
    table = "encoder.embeddings.{}_embeddings.weight".format
    integers, scale = quantize(weights[table("word")], 127)
    x = graph.op("Cast", graph.op("Gather", integers, ids), to=1)
    x = graph.op("Mul", x, graph.op("Gather", scale[:, None], ids))
    x = graph.op("Add", x, graph.op("Gather", weights[table("token_type")], capitals))
    length = graph.op("Shape", ids, start=1)
    places = graph.op(
        "Slice", weights[table("position")][None], np.array([0]), length, np.array([1])
    )
    x = add_and_norm(x, places, "encoder.embeddings")
    for i in range(config["num_hidden_layers"]):
        layer = f"encoder.encoder.layer.{i}"
        y = linear(attention(x, f"{layer}.attention.self"), f"{layer}.attention.output.dense")
        x = add_and_norm(y, x, f"{layer}.attention.output")
        y = graph.op("FastGelu", linear(x, f"{layer}.intermediate.dense"))
        x = add_and_norm(linear(y, f"{layer}.output.dense"), x, f"{layer}.output")

    # Both heads are linear, so they can run on pieces, before a span's mean is taken.
    matrix = np.concatenate([weights["project.weight"], weights["classes.weight"]])
    bias = np.pad(weights["classes.bias"], (len(weights["project.weight"]), 0))
    graph.save(out / "encoder.onnx", graph.op("Add", graph.op("MatMul", x, matrix.T), bias))
