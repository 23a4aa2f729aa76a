"""Finds how many senses a word's uses have, and which use has which."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.language import Language
from polyseme.methods.clustering import singular_vectors
from polyseme.methods.learner import Learner
from polyseme.methods.rows import unit
from polyseme.uses import Use


class Discovery(NamedTuple):
    labels: np.ndarray
    """Each use's cluster. 0 is the largest, and none is empty."""
    vectors: np.ndarray
    """Dense unit rows: the space that was clustered."""


def discover(
    uses: Sequence[Use], word: str, learner: Learner, language: Language, senses: int | None = None
) -> Discovery:
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    left, values = singular_vectors(learner.describe(learner.study(uses), uses), 50)
    vectors = unit(left * values)
    counts = [senses] if senses else range(2, 6)
    tries = [KMeans(k, n_init=3, random_state=0).fit_predict(vectors) for k in counts]
    labels = tries[0] if senses else max(tries, key=lambda t: silhouette_score(vectors, t))
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return Discovery(np.argsort(np.argsort(-sizes, kind="stable"))[labels], vectors)
