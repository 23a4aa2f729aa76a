"""Reads the distilled checkpoint, and runs it in PyTorch as the reference for the ONNX export."""

from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file
from transformers import BertConfig, BertModel

Weights = dict[str, np.ndarray]


def read_weights(folder: Path) -> Weights:
    """Every tensor as float32; the file stores large ones as groups of int8 with a scale."""
    stored = load_file(folder / "student.safetensors")
    weights = {}
    for name, tensor in stored.items():
        if name.endswith(".int8"):
            name = name.removesuffix(".int8")
            scale = stored[f"{name}.scale"].astype(np.float32)
            weights[name] = (tensor * scale).reshape(len(tensor), -1)
        elif not name.endswith(".scale"):
            weights[name] = tensor.astype(np.float32)
    return weights


def reference_outputs(
    weights: Weights, config: Path, ids: np.ndarray, capitals: np.ndarray
) -> np.ndarray:
    """Each piece's projected vector and class logits, side by side, in full precision."""
    model = BertModel(BertConfig.from_json_file(config), add_pooling_layer=False).eval()
    model.load_state_dict(
        {
            name.removeprefix("encoder."): torch.from_numpy(tensor)
            for name, tensor in weights.items()
            if name.startswith("encoder.")
        }
    )
    with torch.inference_mode():
        output = model(torch.tensor(ids)[None], token_type_ids=torch.tensor(capitals)[None])
    states = output.last_hidden_state[0].numpy()
    classes = states @ weights["classes.weight"].T + weights["classes.bias"]
    return np.hstack([states @ weights["project.weight"].T, classes])
