"""Operations on each row of a sparse matrix."""

from itertools import pairwise

import numpy as np
from scipy import sparse


def strongest(rows: sparse.csr_array, length: int) -> sparse.csr_array:
    """Keeps the `length` largest values in each row. None may be negative."""
    rows = rows.copy()
    for start, end in pairwise(rows.indptr):
        if end - start > length:
            values = rows.data[start:end]
            values[np.argpartition(values, -length)[:-length]] = 0
    rows.eliminate_zeros()
    return rows


def divide(rows: sparse.csr_array, divisors: np.ndarray) -> sparse.csr_array:
    values = rows.data / np.repeat(divisors, np.diff(rows.indptr))
    return sparse.csr_array((values, rows.indices.copy(), rows.indptr), rows.shape)
