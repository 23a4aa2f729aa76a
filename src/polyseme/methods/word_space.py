"""Word Space (Chai & Hsu, after Schütze): clusters of a word's contexts stand for its senses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self

import numpy as np

from polyseme.language import Language
from polyseme.methods.clustering import Clusters, centroids, dense, mixture_clusters
from polyseme.methods.context_vectors import (
    Bag,
    context_bag,
    first_order,
    second_order,
    vocabulary,
    word_vectors,
)
from polyseme.methods.learner import UNLABELLED, Rows, Sources, State
from polyseme.methods.protocol import Opinion
from polyseme.methods.representativeness import kept_clusters, strengths
from polyseme.methods.rows import leads, lengths, unit
from polyseme.uses import Use

# Fewer uses than this cannot support a mixture, so each is a cluster of its own.
_FEWEST_USES = 50
_CLUSTER_WORDS = 6
# With this many examples a sense, first- and second-order cosines count alike.
_EVEN_EXAMPLES = 100
# First-order cosines differ about this much less between senses than second-order ones.
_FIRST_ORDER_SCALE = 4


@dataclass(frozen=True)
class Settings:
    window: int = 1000
    """Characters, half on each side."""
    decay: float = 0.5
    """A term `d` words from the target counts `d ** -decay`."""
    rarity: float = 0.7
    """The power of inverse document frequency in a term's weight."""
    normalise: bool = True
    """Whether long and short contexts count alike in clustering."""
    second_order: bool = True
    word_dimensions: int = 100
    word_power: float = field(default=2.5, metadata={"least": 1})
    """Of the singular values in second-order word vectors: 2 is plain co-occurrence."""
    dimensions: int = 5
    """What the SVD leaves for the mixture."""
    most_clusters: int = 8
    smoothing: float = 2.0
    drop: int | None = None
    """How many of the weakest clusters to drop; None lets the examples choose."""
    threshold: float = 0.0
    """Abstains where the nearest cluster's log representativeness is lower."""
    example_weight: float = 20.0
    """Of the cosine with a sense's own examples and definition, beside the cluster's say."""
    confidence: Literal["margin", "similarity", "representativeness", "weight"] = "margin"
    seed: int = field(default=0, metadata={"most": 2**32 - 1})


class WordSpaceLearner:
    name: ClassVar[str] = "word-space"
    presets: ClassVar[dict[str, Any]] = {
        "default": Settings(),
        "paper": Settings(
            decay=0.0,
            rarity=0.0,
            normalise=False,
            second_order=False,
            dimensions=100,
            most_clusters=20,
            smoothing=0.0,
            drop=0,
            example_weight=0.0,
            confidence="similarity",
        ),
    }

    def __init__(self, settings: Settings, language: Language, shared: State) -> None:
        self.settings = settings
        self.language = language
        self.shared = shared

    @classmethod
    def create(cls, settings: Settings, language: Language, sources: Sources) -> Self:
        """Each word has a space of its own, so nothing is shared."""
        return cls(settings, language, {})

    def study(self, uses: Sequence[Use]) -> State:
        settings = self.settings
        bags = self._bags(uses)
        state = vocabulary(bags, settings.rarity)
        counts = first_order(state, bags)
        counts = counts[np.flatnonzero(lengths(counts))]
        if settings.second_order:
            state |= word_vectors(
                unit(counts), settings.word_dimensions, settings.word_power, settings.seed
            )
        vectors = self._projected(state, unit(counts) if settings.normalise else counts)
        clusters = self._clusters(vectors)
        return state | {
            "centroids": unit(dense(centroids(vectors, clusters.labels))),
            "cluster_weights": clusters.weights,
            "cluster_words": _cluster_words(state["terms"], unit(counts), clusters.labels),
        }

    def describe(self, state: State, uses: Sequence[Use]) -> Rows:
        """First-order vectors of unit length."""
        return unit(first_order(state, self._bags(uses)))

    def fit(
        self, state: State, rows: Rows, labels: np.ndarray, definitions: Sequence[str]
    ) -> State:
        chosen = np.flatnonzero((labels != UNLABELLED) & (lengths(rows) > 0))
        examples, labels = rows[chosen], labels[chosen]
        vectors = self._projected(state, examples)
        kept, representativeness = kept_clusters(
            vectors @ state["centroids"].T,
            labels,
            len(definitions),
            smoothing=self.settings.smoothing,
            drop=self.settings.drop,
        )
        defined = unit(first_order(state, [Counter(self.language.terms(d)) for d in definitions]))
        members = np.eye(len(definitions), dtype=np.float32)[labels].T
        each = len(labels) / len(definitions)
        return state | {
            "kept": kept,
            "representativeness": representativeness,
            "sense_terms": unit(members @ examples + dense(defined)),
            "sense_vectors": unit(members @ vectors + dense(self._projected(state, defined))),
            "first_order_share": np.array(each / (each + _EVEN_EXAMPLES)),
        }

    def judge(self, state: State, rows: Rows) -> Opinion:
        """A score is the nearest cluster's log representativeness times its cosine, plus the
        weighted cosine with the sense's examples, less the mean of that over the senses."""
        vectors = self._projected(state, rows)
        scores = self.settings.example_weight * _likeness(state, rows, vectors)
        similarity, strength, weight = np.zeros((3, rows.shape[0]))
        if len(state["kept"]):
            cosines = vectors @ state["centroids"][state["kept"]].T
            nearest, similarity = cosines.argmax(axis=1), cosines.max(axis=1).clip(0, 1)
            scores += similarity[:, None] * state["representativeness"][nearest]
            strength = strengths(state["representativeness"])[nearest]
            weight = state["cluster_weights"][state["kept"][nearest]]
        confidence = {
            "margin": np.tanh(leads(scores) / 2),
            "similarity": similarity,
            "representativeness": 1 - np.exp(-strength),
            "weight": weight,
        }[self.settings.confidence]
        answers = scores.any(axis=1) & (strength >= self.settings.threshold)
        return Opinion(scores, np.where(answers, confidence, 0))

    def explain(self, state: State, rows: Rows, sense: int) -> list[str]:
        """The words that mark the nearest cluster in which the sense is well represented."""
        clusters = state["kept"][state["representativeness"][:, sense] > 0]
        cosines = (self._projected(state, rows) @ state["centroids"][clusters].T)[0]
        if cosines.max(initial=0) <= 0:
            return []
        return [str(word) for word in state["cluster_words"][clusters[cosines.argmax()]] if word]

    def _bags(self, uses: Sequence[Use]) -> list[Bag]:
        window, decay = self.settings.window, self.settings.decay
        return [context_bag(use, self.language, window, decay) for use in uses]

    def _projected(self, state: State, rows: Rows) -> Rows:
        """First-order rows in the space of the centroids."""
        if not self.settings.second_order:
            return rows
        # The slack keeps a context short if it has little in common with those studied. Without
        # it, one shared word would make a new context as sure of a sense as an example is.
        return unit(second_order(state, rows), slack=1)

    def _clusters(self, vectors: Rows) -> Clusters:
        settings, count = self.settings, vectors.shape[0]
        most = count if count < _FEWEST_USES else settings.most_clusters
        return mixture_clusters(
            vectors, dimensions=settings.dimensions, most=most, seed=settings.seed
        )


def _likeness(state: State, rows: Rows, vectors: Rows) -> np.ndarray:
    """How much more like each sense's examples a context is than like the average sense's.

    Second-order vectors make up for a lack of examples, but blur what many examples would show.
    A sense that nothing is known of gets 0, so that the vote doesn't rule it out.
    """
    share = state["first_order_share"]
    first, second = rows @ state["sense_terms"].T, vectors @ state["sense_vectors"].T
    cosines = share * _FIRST_ORDER_SCALE * first + (1 - share) * second
    known = state["sense_terms"].any(axis=1)
    mean = cosines.sum(axis=1, keepdims=True) / max(known.sum(), 1)
    return np.where(known, cosines - mean, 0)


def _cluster_words(terms: np.ndarray, counts: Rows, labels: np.ndarray) -> np.ndarray:
    """The terms that each cluster has most in excess of the mean context, padded with ""."""
    excess = dense(centroids(counts, labels)) - counts.sum(axis=0) / max(len(labels), 1)
    best = np.argsort(-excess, kind="stable")[:, :_CLUSTER_WORDS]
    return np.where(np.take_along_axis(excess, best, axis=1) > 0, terms[best], "")
