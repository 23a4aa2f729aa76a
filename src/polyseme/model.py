"""What a tagger runs, and how the embedded one is opened."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from polyseme.embedded import EMBEDDED
from polyseme.encoder import Encoder
from polyseme.inventory import open_wordnet
from polyseme.inventory.sense import Sense
from polyseme.inventory.wordnet import WordNet
from polyseme.language import English, Language
from polyseme.methods.encoder import EncoderMethod
from polyseme.methods.protocol import Method
from polyseme.methods.vote import Vote, Weights
from polyseme.occurrences import Occurrences
from polyseme.results import Target
from polyseme.sense_vectors import SenseVectors
from polyseme.spotting.spotter import WordNetSpotter
from polyseme.text.passages import Passage
from polyseme.uses import Use


class Inventory(Protocol):
    def sense(self, sense: int, /) -> Sense: ...

    def lookup(self, word: str) -> list[Sense]: ...


class Spotter(Protocol):
    def passages(self, text: str) -> Iterator[Passage]:
        """The text's, less any in which `find` would surely find nothing."""
        ...

    def find(self, passages: Sequence[Passage]) -> Occurrences | None:
        """The words that the inventory has senses for, in order and without overlaps."""
        ...

    def locate(
        self, targets: Sequence[tuple[Use, Target]]
    ) -> tuple[Occurrences | None, list[Target]]:
        """The occurrences at those `targets` that have candidates, and which targets those are."""
        ...


@dataclass(frozen=True)
class Model:
    language: Language
    inventory: Inventory
    spotter: Spotter
    methods: Sequence[Method]
    vote: Vote


def open_encoder_method(
    wordnet: WordNet, folder: Path = EMBEDDED, device: str = "cpu"
) -> EncoderMethod:
    own = folder / "encoder"
    return EncoderMethod(Encoder(own, device), wordnet, SenseVectors.open(own))


def open_model(device: str = "cpu") -> Model:
    weights = json.loads((EMBEDDED / "vote.json").read_text("utf-8"))
    return wordnet_model(open_encoder_method(open_wordnet(), device=device), weights)


def wordnet_model(method: EncoderMethod, weights: Weights) -> Model:
    wordnet = method.wordnet
    spotter = WordNetSpotter(EMBEDDED / "spotter", wordnet, method)
    return Model(English(wordnet), wordnet, spotter, [method], Vote(weights))
