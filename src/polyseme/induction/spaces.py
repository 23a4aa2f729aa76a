"""Places a word's uses in the encoder's space or in Word Space, and cuts them into pieces."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polyseme.induction.separation import Separation
from polyseme.language import English, Language
from polyseme.methods import word_space
from polyseme.methods.clustering import agglomerated, dense, neighbours, settled, spectral
from polyseme.methods.collocations import adjacent
from polyseme.methods.context_vectors import (
    Bag,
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

_ENCODER_PIECES = 16
_TOPICS = 30
_TOPIC_WEIGHT = 0.5

_WORD_SPACE_PIECES = 8
_AXES = 8
_COLLOCATION_WEIGHT = 0.45
_CUE_REACH = 50
_DAMPING = 0.6  # a power of the cosine, or a few contexts that are much alike would take each axis


class Space(NamedTuple):
    kind: str
    """Of "word-space", "encoder" and "wordnet", the last is the embedded encoder on its words."""
    vectors: np.ndarray
    """A dense unit row for every use."""
    pieces: np.ndarray
    """The piece of each kept use."""
    separation: Separation
    """Of the kept uses."""


def space_of(
    uses: Sequence[Use],
    kept: np.ndarray,
    word: str,
    learner: Learner,
    language: Language,
    senses: int = 1,
) -> Space:
    """Only the `kept` uses shape the space. There are pieces enough for that many `senses`."""
    settings = (
        learner.settings
        if isinstance(learner, word_space.WordSpaceLearner)
        else word_space.Settings()
    )
    terms = [context_bag(use, language, settings.window, settings.decay) for use in uses]
    bags = _weighted(terms, kept, settings.rarity)
    if isinstance(learner, EncoderLearner):
        return _encoder_space(uses, kept, bags, word, learner, language, senses)
    beside = _weighted([_collocations(use, language) for use in uses], kept, settings.rarity)
    return _word_space(sparse.hstack([bags, _COLLOCATION_WEIGHT * beside], "csr"), kept, senses)


def _word_space(bags: Rows, kept: np.ndarray, senses: int) -> Space:
    company = dense(bags @ bags[kept].T)
    vectors = _directions(spectral(company**_DAMPING, kept, max(_AXES, senses)))
    points, count = vectors[kept], max(min(_WORD_SPACE_PIECES, len(kept) // 5), 2 * senses)
    cosines = points @ points.T
    separation = Separation(cosines, cosines, _links(points), company[kept])
    pieces = settled(points, agglomerated(points, count, "ward"))
    return Space("word-space", vectors, pieces, separation)


def _encoder_space(
    uses: Sequence[Use],
    kept: np.ndarray,
    bags: Rows,
    word: str,
    learner: EncoderLearner,
    language: Language,
    senses: int,
) -> Space:
    topics = _directions(second_order(word_vectors(bags[kept], _TOPICS, 1, 0), bags))
    rows = learner.describe({}, uses)
    vectors = _joined(rows, topics, kept)
    count = max(min(_ENCODER_PIECES, len(kept) // 3), 2 * senses)
    # Average linkage keeps a small far sense whole, where Ward's would rather halve a large one.
    pieces = agglomerated(_smoothed(vectors[kept]), count, "average")

    # Form and case help to sort the uses, but are no evidence that two sorts are senses.
    rows = _in_one_form([uses[i] for i in kept], rows[kept], learner, language)
    plain = _joined(rows, topics[kept], np.arange(len(kept)))
    points, company = _smoothed(plain), dense(bags[kept] @ bags[kept].T)
    separation = Separation(rows @ rows.T, points @ points.T, _links(plain), company)
    listed = isinstance(language, English) and language.wordnet.find(word)
    kind = "wordnet" if listed and not learner.settings.model else "encoder"
    return Space(kind, vectors, pieces, separation)


def _weighted(bags: Sequence[Bag], kept: np.ndarray, rarity: float) -> Rows:
    return unit(first_order(vocabulary([bags[i] for i in kept], rarity), bags))


def _collocations(use: Use, language: Language) -> Bag:
    """What stands beside the word. Its own form and case are left out, since they are no sense."""
    forms, (first, end) = [token.form for token in use.passage.tokens], use.span
    found = language.cues(use.before(_CUE_REACH), use.after(_CUE_REACH))
    found |= adjacent(forms[:first], forms[end:], 2)
    return dict.fromkeys(sorted(found), 1.0)


def _directions(vectors: np.ndarray) -> np.ndarray:
    """Unit rows. An extra axis gives a direction to a context with no terms."""
    return np.asarray(unit(np.pad(vectors, [(0, 0), (0, 1)], constant_values=1e-6)))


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


def _smoothed(vectors: np.ndarray) -> np.ndarray:
    """Moves each vector towards its neighbours, which thins out the ground between senses."""
    links = _nearest(vectors - 0.7 * vectors.mean(axis=0))
    links = links * links.T + 0.3 * (links + links.T)
    points = vectors
    for _ in range(2):
        points = 0.6 * (links @ points) / links.sum(axis=1)[:, None] + 0.4 * vectors
    return np.asarray(unit(points))


def _links(vectors: np.ndarray) -> np.ndarray:
    links = _nearest(vectors)
    return dense(links + links.T)


def _nearest(vectors: np.ndarray) -> sparse.csr_array:
    # Neighbourhoods grow with the sample, or every topic of a large one would be an island.
    return neighbours(vectors, max(min(7, len(vectors) // 3), len(vectors) // 35, 1))
