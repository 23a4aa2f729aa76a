"""Finds how many senses a word's uses have, and which use has which.

The uses are cut into more pieces than there can be senses, and pieces are merged until the
evidence says that all that are left differ in sense.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.induction.separation import Separation, Weights
from polyseme.language import English, Language
from polyseme.methods import word_space
from polyseme.methods.clustering import by_size, merged, neighbours, settled, ward_clusters
from polyseme.methods.context_vectors import (
    context_bag,
    first_order,
    second_order,
    vocabulary,
    word_vectors,
)
from polyseme.methods.learner import Learner, Rows
from polyseme.methods.prototypes import EncoderLearner
from polyseme.methods.rows import unit
from polyseme.uses import Use, use_at

# From logistic regressions on pairs of clusters in the development sets of benchmarks.induction.
# Only the embedded encoder was trained to give a sense a place, so only its distances count as
# they are, and they count less for a word whose senses it never saw.
_LISTED_WORD = Weights(2.6, -0.5, 0.35, 0.15, -0.45, -0.8, 2.7)
_UNLISTED_WORD = Weights(0.9, -0.3, 0.8, 0.0, -0.9, -3.8, 1.4)
_OTHER_ENCODER = Weights(1.0, -1.0, 0.3, 0.0, -0.6, -3.0, 0.2)
_WORD_SPACE = Weights(0.4, -0.4, 0.5, 0.8, 0.0, -10.9, 0.1)

_PIECES = 16
_USES_PER_PIECE = 5
_TOPICS = 30
_TOPIC_WEIGHT = 0.5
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
    kept = _originals(uses)
    if len(kept) < (senses or 1):
        kept = np.arange(len(uses))
    bags, topics = _contexts(uses, kept, learner, language)
    if isinstance(learner, EncoderLearner):
        rows = learner.describe({}, uses)
        vectors = _joined(rows, topics, kept)
        # Form and case help to sort the uses, but are no evidence that two sorts are senses.
        evidence = _in_one_form([uses[i] for i in kept], rows[kept], learner, language)
    else:
        vectors, evidence = topics, topics[kept]
    weights = _weights(word, learner, language)
    found = _clusters(vectors[kept], evidence, bags[kept], weights, senses)
    labels = found[(vectors @ vectors[kept].T).argmax(axis=1)]  # a copy goes with its like
    labels[kept] = found
    return Discovery(by_size(labels), vectors)


def _clusters(
    vectors: np.ndarray, evidence: np.ndarray, bags: Rows, weights: Weights, senses: int | None
) -> np.ndarray:
    count = len(vectors)
    if count == 1:
        return np.zeros(1, int)
    # Neighbourhoods grow with the sample, or every topic of a large one would be an island.
    near = max(min(7, count // 3), count // 35, 1)
    points = _smoothed(vectors, near)
    pieces = max(min(_PIECES, count // _USES_PER_PIECE), 2 * (senses or 1))
    labels = ward_clusters(points, min(pieces, count))
    return settled(points, merged(labels, Separation(evidence, bags, near, weights), senses))


def _weights(word: str, learner: Learner, language: Language) -> Weights:
    if not isinstance(learner, EncoderLearner):
        return _WORD_SPACE
    if learner.settings.model:
        return _OTHER_ENCODER
    listed = isinstance(language, English) and language.wordnet.find(word)
    return _LISTED_WORD if listed else _UNLISTED_WORD


def _originals(uses: Sequence[Use]) -> np.ndarray:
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


def _contexts(
    uses: Sequence[Use], kept: np.ndarray, learner: Learner, language: Language
) -> tuple[Rows, np.ndarray]:
    """Word Space's first- and second-order vectors, in the space of the `kept` uses."""
    own = isinstance(learner, word_space.WordSpaceLearner)
    settings = learner.settings if own else word_space.Settings()
    terms = [context_bag(use, language, settings.window, settings.decay) for use in uses]
    bags = unit(first_order(vocabulary([terms[i] for i in kept], settings.rarity), terms))
    topics = second_order(word_vectors(bags[kept], _TOPICS, 1, settings.seed), bags)
    # The extra axis gives a direction to a context with no terms.
    return bags, unit(np.pad(topics, [(0, 0), (0, 1)], constant_values=1e-6))


def _joined(rows: np.ndarray, topics: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The encoder's rows, and the wider context at a fixed share of their spread."""
    spread, topic_spread = (np.sqrt(each[kept].var(axis=0).sum()) + 1e-6 for each in (rows, topics))
    scale = _TOPIC_WEIGHT * spread / topic_spread
    return np.asarray(unit(np.hstack([rows, scale * (topics - topics[kept].mean(axis=0))])))


def _in_one_form(
    uses: Sequence[Use], rows: np.ndarray, learner: Learner, language: Language
) -> np.ndarray:
    """The rows that the uses would have if all wrote the word in its commonest way."""
    written = [use.passage.text[use.start : use.end] for use in uses]
    ((usual, _),) = Counter(written).most_common(1)
    others = [i for i, form in enumerate(written) if form != usual]
    rewritten = []
    for use in (uses[i] for i in others):
        before = use.before(use.start - use.passage.tokens[0].start)
        text = before + usual + use.after(use.passage.tokens[-1].end - use.end)
        rewritten.append(use_at(text, len(before), len(before + usual), language.tokenize))
    rows = rows.copy()
    rows[others] = learner.describe({}, rewritten)
    return rows


def _smoothed(vectors: np.ndarray, near: int) -> np.ndarray:
    """Moves each vector towards its neighbours, which thins out the ground between senses."""
    links = neighbours(vectors - 0.7 * vectors.mean(axis=0), near)
    links = links * links.T + 0.3 * (links + links.T)
    points = vectors
    for _ in range(2):
        points = 0.6 * (links @ points) / links.sum(axis=1)[:, None] + 0.4 * vectors
    return np.asarray(unit(points))
