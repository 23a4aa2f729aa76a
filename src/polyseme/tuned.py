"""WordNet's senses with an encoder that the training recipe made for a user."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.embedded import EMBEDDED
from polyseme.encoder import Encoder
from polyseme.inventory import open_wordnet
from polyseme.methods.encoder import EncoderMethod
from polyseme.model import wordnet_model
from polyseme.sense_vectors import SenseVectors
from polyseme.store import write_folder
from polyseme.tagger import Tagger


class TunedTagger(Tagger):
    """It has its own graph, sense vectors and vote, and the embedded WordNet and spotter."""

    def __init__(
        self, manifest: dict[str, Any], arrays: dict[str, np.ndarray], workers: int | None = None
    ) -> None:
        self._manifest, self._arrays = manifest, arrays
        encoder = Encoder(EMBEDDED / "encoder", graph=arrays["graph"].tobytes())
        senses = SenseVectors(*(arrays[name] for name in SenseVectors._fields))
        method = EncoderMethod(encoder, open_wordnet(), senses)
        super().__init__(wordnet_model(method, manifest["vote"]), workers)

    def save(self, folder: str | PathLike[str]) -> None:
        write_folder(Path(folder), *self._packed())

    def _packed(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return self._manifest, self._arrays
