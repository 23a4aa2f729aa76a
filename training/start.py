"""Opens the weights that a student starts from."""

from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import load_file
from torch.nn import functional

from polyseme.embedded import EMBEDDED
from polyseme.encoder import CLASSES, DIMENSIONS
from polyseme.errors import InputError
from polyseme.inventory.database import POS_FILES
from polyseme.sense_vectors import SenseVectors
from training.student import HEAD_SIZE, Student, Weights

_BERT_NAMES = {
    "embeddings.word_embeddings": "words",
    "embeddings.position_embeddings": "positions",
    "embeddings.token_type_embeddings": "capitals",
    "embeddings.LayerNorm": "norm",
    "encoder.layer": "layers",
    "attention.output.dense": "out",
    "attention.output.LayerNorm": "first_norm",
    "intermediate.dense": "up",
    "output.dense": "down",
    "output.LayerNorm": "second_norm",
}


def open_start(start: str) -> Student:
    if start == "embedded":
        return Student(_from_export(EMBEDDED / "encoder"))
    if not start.endswith(".safetensors"):
        return Student(_from_hub(start))
    weights = load_file(start)
    return Student(weights if "light" in weights else _from_first_checkpoint(weights, Path(start)))


def _from_export(folder: Path) -> Weights:
    stored = {
        each.name: torch.tensor(onnx.numpy_helper.to_array(each))
        for each in onnx.load(folder / "encoder.onnx").graph.initializer
    }
    senses = SenseVectors.open(folder)
    weights = {"senses": torch.tensor(senses.meanings(np.arange(len(senses.leaning_rows))))}
    for name, value in stored.items():
        if f"{name}.scale" in stored:
            value = value * stored[f"{name}.scale"]
        if not name.endswith(".scale") and not name.startswith("constant"):
            # ONNX multiplies from the other side.
            multiplied = (
                value.ndim == 2 and name.endswith(".weight") and name.startswith(("layers", "head"))
            )
            weights[name] = value.T if multiplied else value
    return weights


def _from_hub(name: str) -> Weights:
    from transformers import AutoModel

    bert = AutoModel.from_pretrained(name)
    config = bert.config
    if (config.model_type, config.vocab_size, config.hidden_size / config.num_attention_heads) != (
        "bert",
        30522,
        HEAD_SIZE,
    ):
        raise InputError(f"{name} is not like MiniLM: a BERT with its vocabulary and heads of 32")
    weights = _renamed(bert.state_dict())
    weights["capitals.weight"][1] = weights["capitals.weight"][0]
    outputs = DIMENSIONS + len(CLASSES)
    return weights | {
        "head.weight": torch.nn.init.orthogonal_(torch.empty(outputs, config.hidden_size)),
        "head.bias": torch.zeros(outputs),
        "senses": torch.zeros(0, DIMENSIONS),
    }


def _from_first_checkpoint(stored: Weights, path: Path) -> Weights:
    """It has BERT's names, large tensors as int8 groups, and `synsets.txt` beside it."""
    full = {
        name: value.float()
        for name, value in stored.items()
        if not name.endswith((".int8", ".scale"))
    }
    for name in (name.removesuffix(".int8") for name in stored if name.endswith(".int8")):
        full[name] = (stored[f"{name}.int8"] * stored[f"{name}.scale"].float()).flatten(1)
    synsets = [line.split("-") for line in path.with_name("synsets.txt").read_text().split()]
    order = sorted(
        range(len(synsets)), key=lambda i: ([*POS_FILES].index(synsets[i][1]), synsets[i][0])
    )
    bert = {k.removeprefix("encoder."): v for k, v in full.items() if k.startswith("encoder.")}
    return _renamed(bert) | {
        "head.weight": torch.cat([full["project.weight"], full["classes.weight"]]),
        "head.bias": functional.pad(full["classes.bias"], (DIMENSIONS, 0)),
        "senses": functional.normalize(full["senses"][order]),
    }


def _renamed(bert: Weights) -> Weights:
    weights = {}
    for name, tensor in bert.items():
        if ".query." in name:
            tensor = torch.cat([bert[name.replace("query", p)] for p in ("query", "key", "value")])
            name = name.replace("attention.self.query", "qkv")
        for theirs, ours in _BERT_NAMES.items():
            name = name.replace(theirs, ours)
        if not name.startswith("pooler") and ".self." not in name:
            weights[name] = tensor.float()
    return weights | {"light": torch.zeros(len(weights["words.weight"]), dtype=torch.long)}
