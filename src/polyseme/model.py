"""What a tagger runs, and how the embedded one is opened."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from polyseme.encoder import Encoder
from polyseme.inventory.definitions import cached_definitions
from polyseme.inventory.wordnet import WordNet
from polyseme.methods.encoder import EncoderMethod
from polyseme.methods.protocol import Method
from polyseme.methods.vote import Vote
from polyseme.spotting.spotter import Spotter

EMBEDDED = Path(__file__).parent / "embedded"


@dataclass(frozen=True)
class Model:
    inventory: WordNet
    spotter: Spotter
    methods: Sequence[Method]
    vote: Vote


def open_wordnet(folder: Path = EMBEDDED) -> WordNet:
    return WordNet(folder / "wordnet", cached_definitions())


def open_encoder_method(wordnet: WordNet, folder: Path = EMBEDDED) -> EncoderMethod:
    return EncoderMethod(Encoder(folder / "encoder"), wordnet, folder / "encoder")


def open_model(folder: Path = EMBEDDED) -> Model:
    wordnet = open_wordnet(folder)
    method = open_encoder_method(wordnet, folder)
    vote = Vote(json.loads((folder / "vote.json").read_text("utf-8")))
    return Model(wordnet, Spotter(folder / "spotter", wordnet, method), [method], vote)
