"""Turns counts into a network (section 3.1 of the paper)."""

import numpy as np
from scipy import sparse

from polyseme.methods.network.counts import Counts, commonest
from polyseme.methods.network.graph import Network
from polyseme.methods.network.settings import Settings
from polyseme.methods.rows import strongest


def build(counts: Counts, settings: Settings) -> Network:
    frequent = int((counts.frequencies > settings.frequency_cut).sum())
    nodes = commonest(counts, min(frequent, settings.nodes))
    frequencies = counts.frequencies[nodes]
    pairs = counts.pairs[nodes][:, nodes]
    pairs.data[pairs.data <= settings.pair_cut] = 0
    pairs.eliminate_zeros()
    pairs.sort_indices()
    pairs = pairs + pairs.T
    if settings.chance == "words":
        weights = mutual_information(pairs, frequencies, counts.words, settings.smoothing)
    else:
        totals = pairs.sum(axis=1)
        weights = mutual_information(pairs, totals, max(int(totals.sum()), 1), settings.smoothing)
    terms = [counts.terms[node] for node in nodes]
    return Network(counts.words, terms, frequencies, strongest(weights, settings.links))


def mutual_information(
    pairs: sparse.csr_array, frequencies: np.ndarray, size: int, smoothing: float
) -> sparse.csr_array:
    """Equation 1, log2(size f(a, b) / (f(a) f(b))), with zero for what would be negative.

    `smoothing` is added to both the count and what chance would give, so a link needs several
    sightings to be strong.
    """
    frequencies = frequencies.astype(np.float32)
    chance = np.repeat(frequencies / size, np.diff(pairs.indptr)) * frequencies[pairs.indices]
    bits = np.log2((pairs.data.astype(np.float32) + smoothing) / (chance + smoothing))
    return sparse.csr_array(
        (bits.clip(0).astype(np.float32), pairs.indices, pairs.indptr), pairs.shape
    )
