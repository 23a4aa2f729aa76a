"""Weighs the evidence that two clusters of a word's uses are different senses.

Any set of contexts can be cut into topics, so how well clusters fit says little. Senses lie far
apart, are seldom each other's neighbours, and keep company with different words.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from polyseme.methods.clustering import centroids, dense, neighbours
from polyseme.methods.learner import Rows

_FEWEST_USES = 3  # fewer are strays, however far out they lie
_STRAY = -1000.0


class Weights(NamedTuple):
    """Of each sign, in the log odds that two clusters are different senses."""

    distance: float
    """Log squared distance between the centres."""
    spread: float
    """Log variance of all the uses. Where it cancels `distance`, the scale does not matter."""
    share: float
    """Log share of the uses that the smaller cluster has."""
    size: float
    """Log number of them."""
    links: float
    """Log share of the smaller cluster's neighbours that are in the other."""
    company: float
    """Cosine between the words of their contexts."""
    bias: float


class Separation:
    """`rows` are the method's vectors and `bags` the contexts' terms, both of unit length."""

    def __init__(self, rows: np.ndarray, bags: Rows, near: int, weights: Weights) -> None:
        self._rows, self._bags, self._weights = rows, bags, weights
        links = neighbours(rows, near)
        self._links = links + links.T

    def __call__(self, labels: np.ndarray) -> np.ndarray:
        """The log odds for each pair of clusters."""
        sizes, centres = np.bincount(labels), centroids(self._rows, labels)
        strays = np.minimum.outer(sizes, sizes) < _FEWEST_USES
        odds = self.signs(labels) @ np.array(self._weights)
        return np.asarray(np.where(strays, _STRAY + _distances(centres @ centres.T), odds))

    def signs(self, labels: np.ndarray) -> np.ndarray:
        """Of shape (clusters, clusters, weights)."""
        sizes = np.bincount(labels)
        smaller = np.minimum.outer(sizes, sizes)
        spread = self._rows.var(axis=0, ddof=1).sum() + 1e-6
        distances = _distances(_mean_products(self._rows, labels)).clip(0)
        members = sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))
        links = dense(members @ self._links @ members.T)
        degrees = links.sum(axis=1)
        shared = _mean_products(self._bags, labels)
        own = np.sqrt(shared.diagonal().clip(1e-3))
        signs = np.broadcast_arrays(
            np.log(distances + 0.01 * spread),
            np.log(spread),
            np.log(smaller / len(labels)),
            np.log(smaller),
            np.log(links / np.minimum.outer(degrees, degrees) + 0.01),
            (shared / np.outer(own, own)).clip(0, 1),
            1,
        )
        return np.stack(signs, axis=-1)


def _mean_products(rows: Rows, labels: np.ndarray) -> np.ndarray:
    """The mean dot product of two different rows, for each pair of clusters.

    Leaving out each row's product with itself keeps noise from pushing small clusters apart.
    """
    centres, sizes = centroids(rows, labels), np.bincount(labels)
    products = dense(centres @ centres.T).astype(float)
    selves = np.bincount(labels, (rows * rows).sum(axis=1)) / sizes
    np.fill_diagonal(products, (sizes * products.diagonal() - selves) / (sizes - 1).clip(1))
    return products


def _distances(products: np.ndarray) -> np.ndarray:
    return np.asarray(np.add.outer(products.diagonal(), products.diagonal()) - 2 * products)
