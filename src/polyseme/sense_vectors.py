"""Where each WordNet synset lies among the encoder's vectors."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from polyseme.inventory.tables import mapped


class SenseVectors(NamedTuple):
    """A row for each synset, and then a second for each that has tagged uses."""

    vectors: np.ndarray
    """int8."""
    lengths: np.ndarray
    leaning_rows: np.ndarray
    """Each synset's second row, or else its first."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        return cls(*(mapped(folder / f"{name}.npy") for name in cls._fields))

    def meanings(self, synsets: np.ndarray) -> np.ndarray:
        """Unit vectors that compare fairly with each other, and across words."""
        # In these steps it is three times as fast as dividing the integers.
        vectors: np.ndarray = self.vectors.take(synsets, axis=0).astype(np.float32)
        vectors *= (1 / self.lengths[synsets])[:, None]
        return vectors

    def leaning(self, synsets: np.ndarray) -> np.ndarray:
        """Those moved toward the synsets' tagged uses, which tell one word's senses apart best."""
        return self.meanings(self.leaning_rows[synsets])
