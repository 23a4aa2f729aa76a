"""Counts which terms occur together, a shard of the corpus at a time."""

from collections.abc import Iterable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polyseme.language import Language
from polyseme.methods.shards import Mapper, shards

MAX_TERMS = 400_000
MAX_PAIRS = 20_000_000


class Counts(NamedTuple):
    words: int
    """The size of the corpus, function words included."""
    terms: list[str]
    frequencies: np.ndarray
    pairs: sparse.csr_array
    """How often two terms are within a window of each other. Only the upper triangle is filled."""


def count(
    documents: Iterable[str], language: Language, window: int, mapper: Mapper = map
) -> Counts:
    """One pass in bounded memory."""
    counted = mapper(partial(count_shard, language=language, window=window), shards(documents))
    empty = count_shard([], language, window)
    return reduce(lambda total, shard: prune(merge(total, shard)), counted, empty)


def count_shard(documents: Iterable[str], language: Language, window: int) -> Counts:
    """Two different terms are a pair if one document has them at most `window` words apart."""
    numbers = {"": -1}
    stream: list[int] = []
    lengths = []
    for document in documents:
        terms = language.terms(document)
        stream += [numbers.setdefault(term, len(numbers) - 1) for term in terms]
        lengths.append(len(terms))
    size = len(numbers) - 1
    ids = np.array(stream, np.int32)
    # A gap between documents keeps the window from reaching across.
    positions = np.arange(len(ids)) + window * np.repeat(np.arange(len(lengths)), lengths)
    ids, positions = ids[ids >= 0], positions[ids >= 0]
    # Each pair as one number, so that a single sort counts them all.
    numbered, cells = ids.astype(np.min_scalar_type(size * size)), []
    for step in range(1, window + 1):
        left, right = numbered[:-step], numbered[step:]
        near = (positions[step:] - positions[:-step] <= window) & (left != right)
        cells.append((np.minimum(left, right) * size + np.maximum(left, right))[near])
    found, times = np.unique(np.concatenate(cells), return_counts=True)
    rows, columns = np.array(np.divmod(found, max(size, 1)), np.int32)
    pairs = sparse.csr_array((times.astype(np.int32), (rows, columns)), (size, size))
    return Counts(len(stream), list(numbers)[1:], np.bincount(ids, minlength=size), pairs)


def merge(first: Counts, second: Counts) -> Counts:
    """The counts of both texts together, exactly. It is faster with the larger first."""
    terms, frequencies, moved = unite(
        first.terms, first.frequencies, second.terms, second.frequencies
    )
    size = len(terms)
    added = (0, size - len(first.terms))
    old, new = first.pairs, second.pairs.tocoo()
    pairs = sparse.csr_array(
        (old.data, old.indices, np.pad(old.indptr, added, "edge")), (size, size)
    )
    pairs += _triangle(moved[new.row], moved[new.col], new.data, size)
    return Counts(first.words + second.words, terms, frequencies, pairs)


def unite(
    terms: list[str], frequencies: np.ndarray, more: list[str], more_frequencies: np.ndarray
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The terms of both, their summed frequencies, and the new number of each of `more`."""
    numbers = {term: number for number, term in enumerate(terms)}
    moved = np.array([numbers.setdefault(term, len(numbers)) for term in more], np.int32)
    summed = np.pad(frequencies, (0, len(numbers) - len(terms)))
    summed[moved] += more_frequencies
    return list(numbers), summed, moved


def prune(counts: Counts, max_terms: int = MAX_TERMS, max_pairs: int = MAX_PAIRS) -> Counts:
    """Forgets the rarest terms and pairs, if there are too many."""
    if len(counts.terms) > max_terms:
        kept = np.sort(commonest(counts, max_terms // 2))
        terms = [counts.terms[number] for number in kept]
        counts = Counts(counts.words, terms, counts.frequencies[kept], counts.pairs[kept][:, kept])
    pairs = counts.pairs
    if pairs.nnz <= max_pairs:
        return counts
    pairs = pairs.copy()
    pairs.data[pairs.data <= np.partition(pairs.data, -max_pairs - 1)[-max_pairs - 1]] = 0
    pairs.eliminate_zeros()
    return counts._replace(pairs=pairs)


def commonest(counts: Counts, size: int) -> np.ndarray:
    """Term numbers, by frequency and then spelling, so the order of the shards does not matter."""
    return np.lexsort((np.array(counts.terms, str), -counts.frequencies))[:size]


def _triangle(
    left: np.ndarray, right: np.ndarray, values: np.ndarray, size: int
) -> sparse.csr_array:
    cells = np.minimum(left, right), np.maximum(left, right)
    return sparse.csr_array((values, cells), (size, size))
