"""The network's parameters, and their published values."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Settings:
    """docs/methods.md explains each. The first group shapes a network, the rest its use."""

    frequency_cut: int = 2
    nodes: int = 30_000
    links: int = 100
    link_window: int = 25
    pair_cut: int = 1
    smoothing: float = 2.0
    chance: Literal["words", "pairs"] = "pairs"

    embedded: Literal["default", "paper"] = "default"
    blend: bool = True

    window: int = 50
    decay: float = 0.6
    damping: float = 1000.0
    equalise: bool = True
    self_link: float = 0.4
    length: int = 400
    sense_length: int = 4000
    example_weight: float = 1.0
    definition_weight: float = 1.0
    unlabelled_weight: float = 12.0
    comparison: Literal["overlap", "cosine", "euclidean"] = "cosine"


PAPER = Settings(
    frequency_cut=60,
    nodes=1845,
    pair_cut=0,
    smoothing=0.0,
    chance="words",
    embedded="paper",
    blend=False,
    decay=0.0,
    damping=0.0,
    equalise=False,
    self_link=0.0,
    sense_length=400,
    definition_weight=0.0,
    unlabelled_weight=0.0,
    comparison="overlap",
)
EARLIER = replace(
    PAPER,
    nodes=1691,
    length=1691,
    sense_length=1691,
    example_weight=0.0,
    definition_weight=1.0,
    comparison="euclidean",
)
"""Hiro, Wu & Furugori's method, as section 2 of the paper describes it."""
PRESETS = {"default": Settings(), "paper": PAPER, "earlier": EARLIER}
