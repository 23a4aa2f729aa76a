"""Turns the methods' opinions into calibrated probabilities."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.methods.protocol import Opinion
from polyseme.occurrences import Groups


class Weight(NamedTuple):
    """A method's scores count `base + slope * confidence` times."""

    base: float
    slope: float


class Vote:
    """A product of experts, whose weights are fitted by likelihood and so also calibrate it."""

    def __init__(self, weights: Mapping[str, Sequence[float]]) -> None:
        self.weights = {name: Weight(*weight) for name, weight in weights.items()}

    def probabilities(
        self, opinions: Mapping[str, Opinion], by_span: Groups, by_reading: Groups
    ) -> np.ndarray:
        """Each sense's probability within its reading; even where every method abstains."""
        logits = np.zeros(by_span.sizes.sum())
        for name, (scores, confidence) in opinions.items():
            base, slope = self.weights[name]
            logits += by_span.spread((base + slope * confidence) * (confidence > 0)) * scores
        return by_reading.softmax(logits)
