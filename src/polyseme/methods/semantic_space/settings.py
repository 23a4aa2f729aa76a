"""The parameters of Semantic Space. docs/methods.md explains each."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Settings:
    # Building the space
    salience_window: int = 15
    min_occurrences: int = 10
    clustering: Literal["tree", "ward", "mixture"] = "ward"
    clusters: int = 400
    background: bool = True
    # Reading a context
    window: int = 80
    ambiguous: bool = True
    vectors: Literal["boolean", "frequency", "fading"] = "fading"
    rarity: bool = True
    # Choosing a sense
    threshold: float | None = field(default=None, metadata={"most": 1})
    choice: Literal["nearest", "pooled"] = "pooled"
    direct: float = field(default=0.6, metadata={"most": 1})
    unlabelled: float = field(default=0.5, metadata={"most": 1})
    confidence: Literal["distance", "margin"] = "margin"


PRESETS = {
    "default": Settings(),
    "paper": Settings(
        salience_window=80,
        clustering="mixture",
        clusters=100,
        background=False,
        ambiguous=False,
        vectors="boolean",
        rarity=False,
        threshold=0.8,
        choice="nearest",
        direct=0.0,
        unlabelled=0.0,
        confidence="distance",
    ),
}
