"""Turns the methods' opinions into calibrated probabilities."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from polyseme.methods.protocol import Opinion
from polyseme.occurrences import Groups

Weights = Mapping[str, ArrayLike]
"""Each method's base and slope: one pair, or one for each sense of the inventory.

The senses of one word have the same pair. A weight is `base + slope * confidence`.
"""


class Vote:
    """A product of experts, whose weights are fitted by likelihood and so also calibrate it."""

    def __init__(self, weights: Weights, doubts: Weights | None = None) -> None:
        self._weights = {name: np.asarray(pairs) for name, pairs in weights.items()}
        self._doubts = {name: np.asarray(pairs) for name, pairs in (doubts or {}).items()}

    def logits(
        self, name: str, opinion: Opinion, senses: np.ndarray, by_span: Groups
    ) -> np.ndarray:
        """One method's part in the vote."""
        confidence = by_span.spread(opinion.confidence)
        weight = _weight(self._weights[name], senses, confidence)
        logits: np.ndarray = weight * (confidence > 0) * opinion.scores
        return logits

    def probabilities(
        self,
        opinions: Mapping[str, Opinion],
        senses: np.ndarray,
        by_span: Groups,
        by_reading: Groups,
    ) -> np.ndarray:
        """Each sense's probability within its reading; even where every method abstains."""
        parts = [self.logits(name, opinion, senses, by_span) for name, opinion in opinions.items()]
        return by_reading.softmax(np.array(parts, np.float64).sum(axis=0))

    def doubt(
        self, opinions: Mapping[str, Opinion], senses: np.ndarray, by_span: Groups
    ) -> np.ndarray:
        """For each span, the probability that none of its senses fits."""
        if not self._doubts:
            return np.zeros(len(by_span))
        logits = [
            _weight(pairs, senses[by_span.starts], opinions[name].confidence)
            for name, pairs in self._doubts.items()
        ]
        doubt: np.ndarray = 1 / (1 + np.exp(-np.sum(logits, axis=0)))
        return doubt


def _weight(pairs: np.ndarray, senses: np.ndarray, confidence: np.ndarray) -> np.ndarray:
    base, slope = pairs if pairs.ndim == 1 else pairs[senses].T
    weight: np.ndarray = base + slope * confidence
    return weight
