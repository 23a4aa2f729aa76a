"""Spreads a text's words over a network, and compares the patterns (section 3.2 of the paper)."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from polyseme.methods.network.graph import Network
from polyseme.methods.network.settings import Settings
from polyseme.methods.rows import lengths, scaled, unit

Context = Iterable[tuple[int, str]]
"""Terms, each after its distance in words from the ambiguous word."""


class Spreader:
    def __init__(self, network: Network, settings: Settings) -> None:
        self.terms = network.terms
        self.numbers = {term: number for number, term in enumerate(network.terms)}
        self._decay = settings.decay
        self._strengths = 1 / (1 + settings.damping * network.frequencies / network.words)
        links = unit(network.links) if settings.equalise else network.links
        self._links = links + settings.self_link * sparse.identity(len(self.terms), np.float32)

    def inputs(self, contexts: Sequence[Context]) -> sparse.csr_array:
        """How strongly each context fires each node: in the paper, once for each occurrence."""
        found = [
            (row, self.numbers[term], distance)
            for row, context in enumerate(contexts)
            for distance, term in context
            if term in self.numbers
        ]
        rows, nodes, distances = np.array(found, np.int32).reshape(-1, 3).T
        values = (self._strengths[nodes] / distances**self._decay).astype(np.float32)
        return sparse.csr_array((values, (rows, nodes)), (len(contexts), len(self.terms)))

    def activate(self, inputs: sparse.csr_array) -> sparse.csr_array:
        """Equations 2 to 4: each word adds the weights of its links to its neighbours."""
        return inputs @ self._links


def similarity(contexts: sparse.csr_array, senses: sparse.csr_array, comparison: str) -> np.ndarray:
    """Of shape (contexts, senses); higher is more alike."""
    if comparison == "overlap":
        # Equations 8, 10 and 11: the share of the context's activation on the sense's nodes.
        shares = scaled(contexts, 1 / contexts.sum(axis=1).clip(1e-30))
        return np.asarray(shares @ (senses.toarray() > 0).T)
    cosines = np.asarray((senses @ unit(contexts).T).toarray().T / lengths(senses).clip(1e-30))
    if comparison == "cosine":
        return cosines
    # The distance between unit vectors. In this form an empty vector is far from all others.
    return np.asarray(-np.sqrt((2 - 2 * cosines).clip(0)))
