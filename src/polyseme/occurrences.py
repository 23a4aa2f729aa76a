"""Uses of words with their candidate senses: what the methods score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.text.passages import Passage
from polyseme.uses import Use


class Candidates(NamedTuple):
    """The senses that one written word could have, grouped into readings.

    A reading is a way to take the word before its sense is chosen: "saw" as the noun, as the verb
    "saw", or as the verb "see".
    """

    senses: np.ndarray
    reading_sizes: tuple[int, ...]


class Occurrences:
    """A batch in flat arrays: senses lie reading by reading, and readings span by span."""

    def __init__(
        self,
        uses: Sequence[Use],
        candidates: Sequence[Candidates],
        weights: np.ndarray | None = None,
    ) -> None:
        self.uses = uses
        self.offsets: dict[Passage, int] = {}
        """Where each passage starts, when they are laid end to end with a gap of one token."""
        shifts, free = [], 0
        for passage, _ in uses:
            if passage not in self.offsets:
                self.offsets[passage] = free
                free += len(passage.tokens) + 1
            shifts.append(self.offsets[passage])
        self.spans = np.array([span for _, span in uses]) + np.array(shifts)[:, None]
        """(occurrences, 2): first token and end, exclusive, counted in that way."""
        self.candidates = candidates
        self.senses = np.concatenate([each.senses for each in candidates])
        self.by_span = Groups([len(each.senses) for each in candidates])
        self.by_reading = Groups([size for each in candidates for size in each.reading_sizes])
        self.readings_by_span = Groups([len(each.reading_sizes) for each in candidates])
        self.weights = np.ones(len(self.by_reading)) if weights is None else weights
        """Each reading's probability. What a span's readings leave of 1 is for "no sense"."""

    def __len__(self) -> int:
        return len(self.spans)


class Groups:
    """Consecutive, non-empty runs of a flat array."""

    def __init__(self, sizes: Sequence[int] | np.ndarray) -> None:
        self.sizes = np.array(sizes)
        self.starts = self.sizes.cumsum() - self.sizes

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, group: int) -> slice:
        return slice(self.starts[group], self.starts[group] + self.sizes[group])

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Each group's value, once for each of its members."""
        return values.repeat(self.sizes, axis=0)

    def max(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.starts)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts)

    def shares(self, values: np.ndarray) -> np.ndarray:
        result: np.ndarray = values / self.spread(self.sum(values))
        return result

    def softmax(self, logits: np.ndarray) -> np.ndarray:
        return self.shares(np.exp(logits - self.spread(self.max(logits))))

    def ranking(self, values: np.ndarray) -> np.ndarray:
        """The indices that sort each group from its highest value down; ties keep their order."""
        return np.lexsort((-values, self.spread(self.starts)))
