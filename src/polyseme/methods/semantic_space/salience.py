"""Counts the categories around each one-sense word, in one pass over a corpus."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polyseme.language import Language
from polyseme.methods.semantic_space.categories import UNKNOWN, Categories

_BATCH = 50_000


class Salience(NamedTuple):
    occurrences: np.ndarray
    """For each term; zero unless it has one sense."""
    seen: sparse.csr_array
    """(terms, categories): how many of the occurrences have that category in their window."""

    def vectors(self, terms: np.ndarray) -> np.ndarray:
        """Sal(c, w) for each category c and each of those words w."""
        return np.asarray(self.seen[terms].toarray() / self.occurrences[terms, None], np.float32)


def count_salience(
    documents: Iterable[str],
    language: Language,
    categories: Categories,
    window: int,
    ambiguous: bool,
) -> Salience:
    size = len(categories.terms)
    occurrences = np.zeros(size, np.int64)
    seen = sparse.csr_array(categories.shares.shape, dtype=np.int64)
    offsets = np.r_[-window:0, 1 : window + 1]
    numbered = (categories.number(language.terms(text)) for text in documents)
    for batch in _batches(numbered, window):
        places = window + np.flatnonzero(categories.one_sense[batch[window:-window]])
        words, windows = batch[places], batch[places[:, None] + offsets]
        present = categories.tag(windows, np.ones(len(offsets)), ambiguous).astype(bool)
        owners = sparse.csr_array(
            (np.ones_like(places), (words, np.arange(len(words)))), shape=(size, len(words))
        )
        seen += owners @ present
        occurrences += np.bincount(words, minlength=size)
    return Salience(occurrences, seen)


def _batches(documents: Iterable[list[int]], window: int) -> Iterator[np.ndarray]:
    """Term numbers with a margin of `window` on each side, and as wide a gap after a document."""
    gap = [UNKNOWN] * window
    pending = gap.copy()
    for document in documents:
        pending += document + gap
        while len(pending) >= _BATCH + 2 * window:
            yield np.array(pending[: _BATCH + 2 * window])
            del pending[:_BATCH]
    yield np.array(pending + gap)
