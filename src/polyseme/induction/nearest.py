"""Finds the WordNet sense that a cluster's uses have, if any."""

from collections.abc import Sequence

import numpy as np

from polyseme.embedded import EMBEDDED
from polyseme.encoder import cosines, unit
from polyseme.inventory.sense import Sense
from polyseme.inventory.wordnet import WordNet
from polyseme.methods.prototypes import shared_encoder
from polyseme.sense_vectors import SenseVectors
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
    meanings = SenseVectors.open(EMBEDDED / "encoder").meanings(wordnet.sense_synset[senses])
    found = []
    for uses in clusters:
        vectors = [
            shared_encoder().read(use.passage).vectors(np.array([use.span]))[0]
            for use in uses[:: -(len(uses) // -_USES_READ)]
        ]
        scores = cosines(meanings, unit(np.mean(vectors, axis=0)))
        best = wordnet.sense(int(senses[scores.argmax()]))
        found.append(best if scores.max() >= _LEAST_COSINE else None)
    return found
