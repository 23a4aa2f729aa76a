"""Gives clusters their senses from labelled examples (Chai & Hsu, sections 3.1 and 6.1)."""

import numpy as np

# Stands in for the logarithm of zero, as scores must be finite.
FLOOR = -5.0


def tally(clusters: np.ndarray, labels: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The number of examples in each cluster (row) with each sense (column)."""
    counts = np.zeros(shape)
    np.add.at(counts, (clusters, labels), 1)
    return counts


def log_representativeness(counts: np.ndarray, smoothing: float = 0.0) -> np.ndarray:
    """ln R(c, s), where R(c, s) = (s_c / n_c) / (s_t / n_t), for a tally.

    `smoothing` adds that many examples to each cluster, divided as the senses are overall.
    A cluster or a sense without examples is neutral: 0.
    """
    overall = counts.sum(axis=0) / max(counts.sum(), 1)
    observed = counts + smoothing * overall
    expected = observed.sum(axis=1, keepdims=True) * overall
    ratios = np.divide(observed, expected, out=np.ones(counts.shape), where=expected > 0)
    return np.asarray(np.log(ratios.clip(np.exp(FLOOR))).round(12))  # so that neutral is exactly 0


def strengths(representativeness: np.ndarray) -> np.ndarray:
    """Each cluster's characteristic value: its largest positive log representativeness."""
    return np.asarray(representativeness.max(axis=1, initial=0))


def best_drop(similarities: np.ndarray, senses: np.ndarray, labels: np.ndarray) -> int:
    """How many clusters to drop so that most examples are nearest to one of their own sense.

    `similarities` has a row for each example and a column for each cluster, weakest first, and
    `senses` holds each cluster's sense. Of equally good numbers, the smallest is returned.
    """
    right = [
        np.sum(senses[drop + similarities[:, drop:].argmax(axis=1)] == labels)
        for drop in range(len(senses))
    ]
    return int(np.argmax(right)) if right else 0


def kept_clusters(
    similarities: np.ndarray,
    labels: np.ndarray,
    senses: int,
    *,
    smoothing: float = 0.0,
    drop: int | None = 0,
) -> tuple[np.ndarray, np.ndarray]:
    """The clusters worth keeping, weakest first, and their log representativeness of each sense.

    `similarities` has a row for each example and a column for each cluster. Clusters that are
    nearest to no example go, and then the `drop` weakest, though never the last.
    With `drop=None` the examples choose how many.
    """
    if not similarities.size:
        return np.zeros(0, int), np.zeros((0, senses))
    counts = tally(similarities.argmax(axis=1), labels, (similarities.shape[1], senses))
    values = log_representativeness(counts, smoothing)
    order = np.argsort(strengths(values), kind="stable")
    order = order[counts[order].any(axis=1)]
    if drop is None:
        drop = best_drop(similarities[:, order], values[order].argmax(axis=1), labels)
    kept = order[min(drop, len(order) - 1) :]
    return kept, values[kept]
