"""Weighs the evidence that two clusters of a word's uses are different senses.

Any set of contexts can be cut into topics, so how well clusters fit says little. Senses lie far
apart, are seldom each other's neighbours, and keep company with different words.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from polyseme.methods.clustering import centroids

FEWEST_USES = 3  # fewer are strays, however far out they lie
_ENOUGH_USES = 50  # more add no evidence, or every topic of a large sample would be a sense
_STRAY = -1000.0


class Separation(NamedTuple):
    """How alike each two uses are, in several ways. Each is of shape (uses, uses)."""

    rows: np.ndarray
    """The cosine between the method's vectors."""
    points: np.ndarray
    """The same, after each vector has moved towards its neighbours."""
    links: np.ndarray
    """How many of the two have the other among their nearest."""
    company: np.ndarray
    """The cosine between the words of their contexts."""

    def odds(self, labels: np.ndarray, weights: Mapping[str, float]) -> np.ndarray:
        """The log odds, for each pair of clusters, that they are different senses."""
        signs, sizes = self.signs(labels), np.bincount(labels)
        odds = sum(weight * signs[name] for name, weight in weights.items())
        strays = np.minimum.outer(sizes, sizes) < FEWEST_USES
        return np.asarray(np.where(strays, _STRAY + signs["gap"], odds))

    def signs(self, labels: np.ndarray) -> dict[str, np.ndarray]:
        """Each of shape (clusters, clusters)."""
        rows, points, links, company = (_means(each, labels) for each in self)
        sizes = np.bincount(labels)
        smaller, ones = np.minimum.outer(sizes, sizes), np.ones_like(rows)
        crossing = links * (np.outer(sizes, sizes) - np.diag(sizes))
        degrees = crossing.sum(axis=1)
        own = np.sqrt(company.diagonal().clip(1e-3))
        return {
            # The mean distance between a use of one cluster and a use of the other.
            "gap": _log(1 - points, 0.02),
            "distance": _log(_distances(rows), 0.003),
            # Of all the uses, which sets the scale.
            "spread": _log(1 - _means(self.rows, np.zeros_like(labels)), 0.003) * ones,
            # How often they are neighbours, as against chance.
            "mixing": _log(crossing * degrees.sum() / np.outer(degrees, degrees), 0.02),
            "company": (company / np.outer(own, own)).clip(0, 1),
            "share": np.log(smaller / len(labels)),
            "size": np.log(smaller.clip(max=_ENOUGH_USES)),
            "bias": ones,
        }


def _means(likeness: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The mean for two different uses, for each pair of clusters.

    Leaving out each use's likeness to itself keeps noise from pushing small clusters apart.
    """
    means = centroids(centroids(likeness, labels).T, labels).astype(float)
    sizes = np.bincount(labels)
    selves = np.bincount(labels, likeness.diagonal()) / sizes
    np.fill_diagonal(means, (sizes * means.diagonal() - selves) / (sizes - 1).clip(1))
    return np.asarray(means)


def _distances(products: np.ndarray) -> np.ndarray:
    """Squared, between the centres."""
    return np.asarray(np.add.outer(products.diagonal(), products.diagonal()) - 2 * products)


def _log(values: np.ndarray, floor: float) -> np.ndarray:
    return np.asarray(np.log(values.clip(0) + floor))
