"""The embedded encoder in PyTorch: a BERT whose layers can each have their own size."""

from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

HEAD_SIZE = 32
NORM_EPSILON = 1e-12
Weights = dict[str, Tensor]


class Pieces(NamedTuple):
    """A batch of sequences. Every tensor but `real` has a row for each piece, without padding."""

    ids: Tensor
    capitals: Tensor
    real: Tensor
    """(sequences, longest): where the pieces would be if they were padded."""


def _linear(weights: Weights, name: str) -> nn.Linear:
    return nn.Linear(*reversed(weights[f"{name}.weight"].shape))


class Layer(nn.Module):
    """`shortcut`, if there is one, stands in for the feed-forward block on function words."""

    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.qkv, self.out, self.up, self.down = (
            _linear(weights, f"{name}.{part}") for part in ("qkv", "out", "up", "down")
        )
        self.first_norm = nn.LayerNorm(self.qkv.in_features, NORM_EPSILON)
        self.second_norm = nn.LayerNorm(self.qkv.in_features, NORM_EPSILON)
        shortcut = weights.get(f"{name}.shortcut")
        self.shortcut = None if shortcut is None else nn.Parameter(torch.empty_like(shortcut))

    def attend(self, x: Tensor, real: Tensor) -> Tensor:
        flat = self.qkv(x)
        padded = flat.new_zeros(*real.shape, flat.shape[1]).index_put((real,), flat)
        query, key, value = padded.unflatten(2, (3, -1, HEAD_SIZE)).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(query, key, value, real[:, None, None])
        return mixed.transpose(1, 2).flatten(2)[real]

    def activate(self, x: Tensor) -> Tensor:
        return functional.gelu(self.up(x), approximate="tanh")

    def feed(self, x: Tensor, light: Tensor) -> Tensor:
        if self.shortcut is None:
            return self.down(self.activate(x))
        heavy = light == 0
        computed = self.down(self.activate(x[heavy])).to(x.dtype)
        return functional.embedding(light, self.shortcut).index_put((heavy,), computed)

    def forward(self, x: Tensor, real: Tensor, light: Tensor) -> Tensor:
        x = self.first_norm(x + self.out(self.attend(x, real)))
        return self.second_norm(x + self.feed(x, light))


class Student(nn.Module):
    def __init__(self, weights: Weights) -> None:
        """Takes its sizes from the weights."""
        super().__init__()
        self.words, self.positions, self.capitals = (
            nn.Embedding(*weights[f"{name}.weight"].shape)
            for name in ("words", "positions", "capitals")
        )
        self.norm = nn.LayerNorm(self.words.embedding_dim, NORM_EPSILON)
        depth = sum(name.endswith(".qkv.weight") for name in weights)
        self.layers = nn.ModuleList(Layer(weights, f"layers.{i}") for i in range(depth))
        self.head = _linear(weights, "head")
        """A piece's vector, then its class logits. It is linear, so a span can take the mean."""
        self.light = nn.Buffer(weights["light"].clone())
        """For each piece of the vocabulary, its row in the shortcuts, or 0 if it has none."""
        self.senses = nn.Buffer(weights["senses"].clone())
        """A unit vector for each synset, in the order of the compiled WordNet."""
        self.load_state_dict(weights)

    def save(self, path: Path) -> None:
        save_file({name: t.contiguous() for name, t in self.state_dict().items()}, path)

    def embed(self, pieces: Pieces) -> Tensor:
        places = pieces.real.nonzero()[:, 1]
        x = self.words(pieces.ids) + self.positions(places) + self.capitals(pieces.capitals)
        return self.norm(x)

    def forward(self, pieces: Pieces) -> Tensor:
        x, light = self.embed(pieces), self.light[pieces.ids]
        for layer in self.layers:
            x = layer(x, pieces.real, light)
        return self.head(x)
