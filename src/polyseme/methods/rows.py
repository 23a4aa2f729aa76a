"""Operations on each row of a dense or sparse matrix."""

import numpy as np
from scipy import sparse

from polyseme.methods.learner import Rows


def unit(vectors: Rows, slack: float = 0.0) -> Rows:
    """Divides each row by the hypotenuse of its length and `slack`. Zero rows stay zero."""
    divisors = np.hypot(lengths(vectors), slack)
    scaled = vectors * (1 / np.where(divisors > 0, divisors, 1))[:, None]
    return sparse.csr_array(scaled) if sparse.issparse(scaled) else scaled


def lengths(vectors: Rows) -> np.ndarray:
    return np.asarray(np.sqrt((vectors * vectors).sum(axis=1)))


def leads(scores: np.ndarray) -> np.ndarray:
    """How far each row's best score is ahead of its second."""
    return np.asarray(np.ptp(np.sort(scores, axis=1)[:, -2:], axis=1))


def advantage(vectors: np.ndarray, row: int) -> np.ndarray:
    """By how much one row exceeds all the others, and zero, in each column."""
    return np.asarray(vectors[row] - np.delete(vectors, row, axis=0).max(axis=0, initial=0))
