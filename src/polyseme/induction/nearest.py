"""Finds the WordNet sense that a cluster's uses have, if any."""

from collections.abc import Sequence

import numpy as np

from polyseme.encoder import cosines, unit
from polyseme.inventory.sense import Sense
from polyseme.inventory.wordnet import WordNet
from polyseme.model import open_encoder_method
from polyseme.uses import Use

_USES_READ = 40
_LEAST_COSINE = 0.55  # chosen on CoarseWSD-20's training part


def nearest_senses(
    word: str, clusters: Sequence[Sequence[Use]], wordnet: WordNet
) -> list[Sense | None]:
    """For each cluster, the sense nearest to the mean of its uses, unless that too is far."""
    senses = np.array([sense for entry in wordnet.find(word) for sense in entry.senses])
    if not len(senses):
        return [None] * len(clusters)
    method = open_encoder_method(wordnet)
    found = []
    for uses in clusters:
        vectors = [
            method.encoder.read(use.passage).vectors(np.array([use.span]))[0]
            for use in uses[:: -(len(uses) // -_USES_READ)]
        ]
        scores = cosines(method.sense_vectors(senses), unit(np.mean(vectors, axis=0)))
        best = wordnet.sense(int(senses[scores.argmax()]))
        found.append(best if scores.max() >= _LEAST_COSINE else None)
    return found
