"""Operations on each row of a dense or sparse matrix."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from polyseme.methods.learner import Rows


def unit(vectors: Rows, slack: float = 0.0) -> Rows:
    """Divides each row by the hypotenuse of its length and `slack`. Zero rows stay zero."""
    divisors = np.hypot(lengths(vectors), slack)
    return scaled(vectors, 1 / np.where(divisors > 0, divisors, 1))


# These two work on a sparse matrix's own arrays: on a few rows, SciPy's checks cost ten times more.
def scaled(vectors: Rows, factors: np.ndarray) -> Rows:
    """Multiplies each row by its factor."""
    if not sparse.issparse(vectors):
        return vectors * factors[:, None]
    values = vectors.data * factors.repeat(np.diff(vectors.indptr))
    rows = sparse.csr_array((values, vectors.indices.copy(), vectors.indptr.copy()), vectors.shape)
    rows.sort_indices()
    return rows


def lengths(vectors: Rows) -> np.ndarray:
    if not sparse.issparse(vectors):
        return np.asarray(np.sqrt((vectors * vectors).sum(axis=1)))
    sums, filled = np.zeros(vectors.shape[0], vectors.dtype), np.diff(vectors.indptr) > 0
    sums[filled] = np.add.reduceat(vectors.data**2, vectors.indptr[:-1][filled])
    return np.asarray(np.sqrt(sums))


def strongest(rows: sparse.csr_array, length: int) -> sparse.csr_array:
    """Keeps the `length` largest values in each row. None may be negative."""
    rows = rows.copy()
    for start, end in pairwise(rows.indptr):
        if end - start > length:
            values = rows.data[start:end]
            values[np.argpartition(values, -length)[:-length]] = 0
    rows.eliminate_zeros()
    return rows


def leads(scores: np.ndarray) -> np.ndarray:
    """How far each row's best score is ahead of its second."""
    return np.asarray(np.ptp(np.sort(scores, axis=1)[:, -2:], axis=1))


def advantage(vectors: np.ndarray, row: int) -> np.ndarray:
    """By how much one row exceeds all the others, and zero, in each column."""
    return np.asarray(vectors[row] - np.delete(vectors, row, axis=0).max(axis=0, initial=0))
