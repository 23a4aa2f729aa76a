"""Builds the sense clusters, whose dimensions are a thesaurus's categories."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from polyseme.language import Language
from polyseme.methods.clustering import centroids, mixture_clusters
from polyseme.methods.rows import unit
from polyseme.methods.semantic_space.categories import Categories
from polyseme.methods.semantic_space.salience import Salience, count_salience
from polyseme.methods.semantic_space.settings import Settings
from polyseme.methods.shards import Mapper, shards

# Tree merging takes memory that grows with the square of this.
_MOST_WORDS = 6000
_WORDS_A_CLUSTER = 5
_LEAST_RATE = 1e-4


class Space(NamedTuple):
    centroids: np.ndarray
    """(clusters, categories), of unit length."""
    members: np.ndarray
    """A few words to name each cluster by."""
    weights: np.ndarray
    """What each category of a context is multiplied by."""

    def extended(self, other: "Space") -> "Space":
        return self._replace(
            centroids=np.vstack([self.centroids, other.centroids]),
            members=np.append(self.members, other.members),
        )


def corpus_space(
    documents: Iterable[str],
    language: Language,
    categories: Categories,
    settings: Settings,
    mapper: Mapper = map,
) -> Space | None:
    """Clusters the commonest one-sense words. None if there are too few to make two clusters."""
    count = partial(
        count_salience,
        language=language,
        categories=categories,
        window=settings.salience_window,
        ambiguous=settings.ambiguous,
    )
    salience = count([])
    for more in mapper(count, shards(documents)):
        salience = Salience(salience.occurrences + more.occurrences, salience.seen + more.seen)
    counts = salience.occurrences
    words = np.flatnonzero((counts >= settings.min_occurrences) & (salience.seen.sum(axis=1) > 0))
    words = words[np.argsort(-counts[words], kind="stable")[:_MOST_WORDS]]
    if len(words) < 2 * _WORDS_A_CLUSTER:
        return None
    vectors = salience.vectors(words)
    rates = (salience.seen.sum(axis=0) / counts.sum()).astype(np.float32)
    most = min(settings.clusters, len(words) // _WORDS_A_CLUSTER)
    labels = cluster(_points(vectors, rates, settings), settings.clustering, most)
    members = [
        ", ".join(categories.terms[word] for word in words[labels == label][:3])
        for label in range(labels.max() + 1)
    ]
    return _space(centroids(vectors, labels), members, rates, settings)


def thesaurus_space(categories: Categories, settings: Settings) -> Space:
    """With no corpus, each category is a cluster, placed by where else its words are listed."""
    listed = categories.shares.astype(bool).astype(np.float32)
    sizes = listed.sum(axis=0)
    vectors = (listed.T @ categories.shares).toarray() / sizes.clip(1)[:, None]
    return _space(vectors, categories.names, sizes / sizes.sum(), settings)


def cluster(points: np.ndarray, method: str, most: int) -> np.ndarray:
    """Numbers the clusters of unit vectors from 0."""
    if method == "mixture":
        return mixture_clusters(points, most=most).labels

    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    distances = (1 - squareform(points @ points.T, checks=False)).clip(0)
    # Ward's criterion needs Euclidean distance, whose square is twice the cosine distance.
    tree = linkage(distances**0.5, "ward") if method == "ward" else linkage(distances, "average")
    return np.asarray(fcluster(tree, most, "maxclust") - 1)


def _space(vectors: np.ndarray, members: list[str], rates: np.ndarray, settings: Settings) -> Space:
    weights = np.log1p(1 / (rates + _LEAST_RATE)) if settings.rarity else np.ones_like(rates)
    return Space(_points(vectors, rates, settings).astype(np.float16), np.array(members), weights)


def _points(vectors: np.ndarray, rates: np.ndarray, settings: Settings) -> np.ndarray:
    """Raw salience is mostly the categories that are common everywhere. Rarity keeps the excess."""
    if settings.rarity:
        vectors = np.log((1 + vectors / (rates + _LEAST_RATE)) / 2).clip(0)
    return np.asarray(unit(vectors))
