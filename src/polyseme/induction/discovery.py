"""Finds how many senses a word's uses have, and which use has which.

The uses are cut into more pieces than there can be senses, and pieces are merged until the
evidence says that all that are left differ in sense.
"""

import json
import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from polyseme.embedded import EMBEDDED
from polyseme.induction.spaces import space_of
from polyseme.language import Language
from polyseme.methods.clustering import by_size, merged, settled
from polyseme.methods.learner import Learner
from polyseme.uses import Use

WEIGHTS = EMBEDDED / "discovery.json"
"""Of the signs of separation in each kind of space, from `training.discovery`."""

_COPIED_TOKENS = 6


class Discovery(NamedTuple):
    labels: np.ndarray
    """Each use's cluster. 0 is the largest, and none is empty."""
    vectors: np.ndarray
    """Dense unit rows: the space that was clustered."""


def discover(
    uses: Sequence[Use], word: str, learner: Learner, language: Language, senses: int | None = None
) -> Discovery:
    """`senses`, which is at most the number of uses, fixes the number of clusters."""
    kept = originals(uses)
    if len(kept) < (senses or 1):
        kept = np.arange(len(uses))
    kind, vectors, pieces, separation = space_of(uses, kept, word, learner, language, senses or 1)
    weights = json.loads(WEIGHTS.read_text("utf-8"))[kind]
    found = merged(pieces, partial(separation.odds, weights=weights), senses)
    if kind == "word-space":  # its pieces are rough, and the encoder's are best left as they are
        found = settled(vectors[kept], found)
    labels = found[(vectors @ vectors[kept].T).argmax(axis=1)]  # a copy goes with its like
    labels[kept] = found
    return Discovery(by_size(labels), vectors)


def originals(uses: Sequence[Use]) -> np.ndarray:
    """The uses that do not repeat an earlier one's wording around the word, numbers aside."""
    seen: set[tuple[str, ...]] = set()
    kept = []
    for number, (passage, (first, end)) in enumerate(uses):
        start, stop = passage.clause(first, end, None, None)
        reach = _COPIED_TOKENS - 1
        before = passage.tokens[max(start, first - reach) : first]
        after = passage.tokens[end : min(stop, end + reach)]
        forms = [re.sub(r"\d+", "0", token.form) for token in (*before, *after)]
        forms.insert(len(before), "")
        runs = {tuple(forms[i : i + _COPIED_TOKENS]) for i in range(max(len(forms) - reach, 1))}
        if seen.isdisjoint(runs):
            kept.append(number)
            seen |= runs
    return np.array(kept)
