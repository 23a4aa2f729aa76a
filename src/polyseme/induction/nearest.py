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
_CONTRAST = 0.35  # chosen on MASC


def nearest_senses(
    word: str, clusters: Sequence[Sequence[Use]], wordnet: WordNet
) -> list[Sense | None]:
    """For each cluster, a sense near to the mean of its uses, if there is one.

    A corpus's topic draws all its clusters toward one sense, as finance does with "stock". So a
    sense counts for less the nearer it is to another cluster.
    """
    senses = np.array([sense for entry in wordnet.find(word) for sense in entry.senses])
    if not len(senses):
        return [None] * len(clusters)
    meanings = SenseVectors.open(EMBEDDED / "encoder").meanings(wordnet.sense_synset[senses])
    scores = np.array([cosines(meanings, _centre(uses)) for uses in clusters])
    found = []
    for i, own in enumerate(scores):
        rivals = np.delete(scores, i, axis=0).max(axis=0, initial=0)
        near = np.flatnonzero(own >= _LEAST_COSINE)
        best = max(near, key=(own - _CONTRAST * rivals).__getitem__, default=None)
        found.append(None if best is None else wordnet.sense(int(senses[best])))
    return found


def _centre(uses: Sequence[Use]) -> np.ndarray:
    vectors = [
        shared_encoder().read(use.passage).vectors(np.array([use.span]))[0]
        for use in uses[:: -(len(uses) // -_USES_READ)]
    ]
    return unit(np.mean(vectors, axis=0))
