"""Clusters vectors: by a mixture after an SVD, as Chai & Hsu do, or by cutting and merging."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polyseme.methods.learner import Rows
from polyseme.methods.rows import unit

# Up to here an exact SVD is about as fast as a randomised one, and needs no scikit-learn.
_EXACT_ROWS = 300
_SETTLING_ROUNDS = 5


class Clusters(NamedTuple):
    labels: np.ndarray
    """Each vector's cluster, from 0 to k - 1. No cluster is empty."""
    weights: np.ndarray
    """Each cluster's share of the mixture. They sum to 1."""


def mixture_clusters(
    vectors: Rows, *, dimensions: int = 100, most: int = 20, seed: int = 0
) -> Clusters:
    """At most `most` clusters of dense or CSR rows. That many rows or fewer get one each.

    The model is AutoClass's: Gaussian classes whose dimensions are independent within a class.
    A Dirichlet process prior empties the classes that the data do not need.
    """
    count = vectors.shape[0]
    if count <= most:
        return Clusters(np.arange(count), np.ones(count) / count)
    points = _reduced(vectors, dimensions, seed)
    spread = points.var(axis=0)
    if spread.sum() <= 1e-10 * np.square(points).sum() / count:  # all alike, but for rounding
        return Clusters(np.zeros(count, int), np.ones(1))

    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import BayesianGaussianMixture

    mixture = BayesianGaussianMixture(
        n_components=most,
        covariance_type="diag",
        # A class is expected to have half the variance of the whole. The prior is divided by the
        # number of dimensions, and the default, which ignores that, finds one class in text.
        covariance_prior=(spread + 1e-6 * spread.mean()) * len(spread) / 2,
        reg_covar=1e-6 * spread.mean(),
        max_iter=500,  # a class that is not needed fades slowly
        random_state=seed,
    )
    # Duplicate rows and slow convergence both warn, and both leave usable clusters.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        used, labels = np.unique(mixture.fit_predict(points), return_inverse=True)
    return Clusters(labels, mixture.weights_[used] / mixture.weights_[used].sum())


def agglomerated(points: np.ndarray, count: int, linkage: str) -> np.ndarray:
    """`count` clusters of unit rows, or one for each if they are fewer, with no chance in them."""
    if len(points) <= count:
        return np.arange(len(points))

    from sklearn.cluster import AgglomerativeClustering

    metric = "euclidean" if linkage == "ward" else "cosine"
    return np.asarray(
        AgglomerativeClustering(count, metric=metric, linkage=linkage).fit_predict(points)
    )


def spectral(likeness: np.ndarray, kept: np.ndarray, dimensions: int) -> np.ndarray:
    """Coordinates on the leading axes of a graph of the `kept` items, for those and the rest.

    `likeness` has a row for every item and a column for each kept one.
    """
    from scipy.linalg import eigh

    edges = likeness.astype(float)
    edges[kept, np.arange(len(kept))] = 0
    degrees = edges[kept].sum(axis=1)
    # The mean degree keeps an item with few edges from taking an axis to itself.
    scales = (degrees + 0.1 * degrees.mean() + 1e-9) ** -0.5
    leading = max(len(kept) - dimensions, 0), len(kept) - 1
    values, axes = eigh(edges[kept] * np.outer(scales, scales), subset_by_index=leading)
    return np.asarray(edges @ (scales[:, None] * axes * (values > 0)))


def settled(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A few rounds of spherical k-means, which stop before they would empty a cluster."""
    for _ in range(_SETTLING_ROUNDS):
        moved = (points @ unit(centroids(points, labels)).T).argmax(axis=1)
        if len(np.unique(moved)) <= labels.max():
            break
        labels = moved
    return labels


def merged(
    labels: np.ndarray, apart: Callable[[np.ndarray], np.ndarray], count: int | None = None
) -> np.ndarray:
    """Joins the two clusters least `apart` until `count` are left, or else all are above 0."""
    while labels.max() >= (count or 1):
        first, second = np.triu_indices(labels.max() + 1, 1)
        scores = apart(labels)[first, second]
        pair = scores.argmin()
        if count is None and scores[pair] > 0:
            break
        labels = np.where(labels == second[pair], first[pair], labels - (labels > second[pair]))
    return labels


def by_size(labels: np.ndarray) -> np.ndarray:
    """The same clusters, numbered from the largest."""
    return np.asarray(np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels])


def neighbours(points: np.ndarray, count: int) -> sparse.csr_array:
    """A 1 for each row's `count` nearest other rows. A lone row is its own neighbour."""
    from sklearn.neighbors import kneighbors_graph

    return sparse.csr_array(
        kneighbors_graph(points, count, metric="cosine", include_self=len(points) == 1)
    )


def centroids(vectors: Rows, labels: np.ndarray) -> Rows:
    """The mean row for each label from 0 up: an array for dense rows, CSR for sparse ones."""
    shares = (1 / np.bincount(labels)[labels]).astype(np.float32)
    shape = labels.max(initial=-1) + 1, len(labels)
    return sparse.csr_array((shares, (labels, np.arange(len(labels)))), shape) @ vectors


def singular_vectors(
    vectors: Rows, dimensions: int, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """The strongest left singular vectors, as columns, and their singular values."""
    vectors = vectors.astype(float)
    if vectors.shape[0] > _EXACT_ROWS and vectors.shape[1]:
        from sklearn.utils.extmath import randomized_svd

        left, values, _ = randomized_svd(vectors, dimensions, random_state=seed)
        return left, values
    squares, left = np.linalg.eigh(dense(vectors @ vectors.T))
    return left[:, ::-1][:, :dimensions], np.sqrt(squares[::-1][:dimensions].clip(0))


def dense(vectors: Rows) -> np.ndarray:
    return np.asarray(vectors.toarray() if sparse.issparse(vectors) else vectors)


def _reduced(vectors: Rows, dimensions: int, seed: int) -> np.ndarray:
    if vectors.shape[1] <= dimensions:
        return dense(vectors).astype(float)
    left, values = singular_vectors(vectors, dimensions, seed)
    return np.asarray(left * values)
