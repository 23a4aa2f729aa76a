"""Chooses a sense through the clusters that a context activates."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from polyseme.embedded import EMBEDDED
from polyseme.language import Language
from polyseme.methods.learner import UNLABELLED, Rows, Sources, State
from polyseme.methods.linear import softmax
from polyseme.methods.protocol import Opinion
from polyseme.methods.rows import advantage, leads, unit
from polyseme.methods.semantic_space.categories import UNKNOWN, Categories
from polyseme.methods.semantic_space.settings import PRESETS, Settings
from polyseme.methods.semantic_space.space import Space, corpus_space, thesaurus_space
from polyseme.uses import Use

_CHARACTERS_A_WORD = 12  # ample, so that the window is counted in words
# Guessing the senses of unlabelled uses
_ROUNDS = 3
_SHARPNESS = 40
_MOST_WEIGHT = 0.2


class SemanticSpaceLearner:
    name: ClassVar[str] = "semantic-space"
    presets: ClassVar[dict[str, Any]] = PRESETS

    def __init__(self, settings: Settings, language: Language, shared: State) -> None:
        """`shared` holds a thesaurus and its space, a space for the embedded one, or nothing."""
        self.settings, self.language, self.shared = settings, language, shared
        self.categories = Categories(shared if "terms" in shared else _embedded("categories"))
        arrays = shared or _embedded("default" if settings.rarity else "paper")
        self.space = Space(*(arrays[field] for field in Space._fields))
        self._centroids = self.space.centroids.T.astype(np.float32, order="C")
        self._defined = lru_cache(1 << 8)(self._definition)  # each fold asks again

    @classmethod
    def create(cls, settings: Settings, language: Language, sources: Sources) -> Self:
        shared = dict(sources.categories or {})
        if shared:
            shared |= thesaurus_space(Categories(shared), settings)._asdict()
        learner = cls(settings, language, shared)
        if sources.corpus and (
            space := corpus_space(
                sources.corpus(), language, learner.categories, settings, sources.mapper
            )
        ):
            if settings.background:
                space = learner.space.extended(space)
            return cls(settings, language, shared | space._asdict())
        return learner

    def study(self, uses: Sequence[Use]) -> State:
        """Nothing: the space models the language, not one word."""
        return {}

    def describe(self, state: State, uses: Sequence[Use]) -> Rows:
        """Each use's context vector, of unit length."""
        window = self.settings.window
        windows = np.full((len(uses), 2 * window), UNKNOWN)
        for row, use in zip(windows, uses, strict=True):
            before = self._numbers(use.before(window * _CHARACTERS_A_WORD))[-window:]
            after = self._numbers(use.after(window * _CHARACTERS_A_WORD))[:window]
            row[window - len(before) : window + len(after)] = before + after
            # The word's other uses nearby are just as ambiguous.
            for own in self._numbers(use.passage.text[use.start : use.end]):
                row[row == own] = UNKNOWN
        return self._vectors(windows, np.r_[window:0:-1, 1 : window + 1])

    def fit(
        self, state: State, rows: Rows, labels: np.ndarray, definitions: Sequence[str]
    ) -> State:
        """A sense's examples stand in for its collocations, and its definition is one more."""
        defined = [sense for sense, definition in enumerate(definitions) if definition]
        rows = sparse.vstack([rows, *(self._defined(definitions[s]) for s in defined)], "csr")
        labels = np.append(labels, defined)
        known = (np.arange(len(definitions))[:, None] == labels).astype(np.float32)
        activation = self._activate(rows)
        senses = self._senses(known, rows, activation)
        unlabelled = labels == UNLABELLED
        if self.settings.unlabelled and unlabelled.any():
            # However many they are, guesses must not outweigh the examples.
            weight = min(self.settings.unlabelled * known.sum() / unlabelled.sum(), _MOST_WEIGHT)
            for _ in range(_ROUNDS):
                shares = softmax(_SHARPNESS * self._scores(senses, rows, activation)).T
                guesses = shares * np.outer(known.any(axis=1), unlabelled)
                owners = (known + weight * guesses).astype(np.float32)
                senses = self._senses(owners, rows, activation)
        return state | senses

    def judge(self, state: State, rows: Rows) -> Opinion:
        """Scores are cosines: one minus the paper's distance."""
        scores = self._scores(state, rows, self._activate(rows))
        confidence = leads(scores) if self.settings.confidence == "margin" else scores.max(axis=1)
        return Opinion(scores, confidence.clip(0, 1))

    def explain(self, state: State, rows: Rows, sense: int) -> list[str]:
        """The context's categories that most favour the sense, then the cluster that does."""
        categories = rows.toarray()[0] * advantage(state["senses"], sense)
        best = np.argsort(-categories, kind="stable")[:3]
        evidence = [self.categories.names[c] for c in best if categories[c] > 0]
        activation = self._activate(rows)[0]
        if self.settings.choice == "pooled":
            clusters = activation.clip(0) * advantage(state["affinities"], sense)
        else:
            clusters = (activation >= 0) * state["affinities"][sense]
        if clusters.max() > 0:
            evidence.append(f"cluster: {self.space.members[clusters.argmax()]}")
        return evidence

    def _senses(self, owners: np.ndarray, rows: Rows, activation: np.ndarray) -> State:
        """Each sense's vector, and its affinity to each cluster. `owners` is (senses, rows)."""
        if self.settings.choice == "pooled":
            senses = unit(owners @ rows)
            return {"senses": senses, "affinities": unit(owners @ unit(activation.clip(0)))}
        senses = unit(owners @ rows.sign())  # salience, but for its length
        return {"senses": senses, "affinities": senses @ self._centroids}

    def _scores(self, state: State, rows: Rows, activation: np.ndarray) -> np.ndarray:
        if self.settings.choice == "pooled":
            scores = unit(activation.clip(0)) @ state["affinities"].T
        else:
            active = activation >= 0
            scores = np.stack([(active * row).max(axis=1) for row in state["affinities"]], axis=1)
        direct = self.settings.direct
        return np.asarray((1 - direct) * scores + direct * (rows @ state["senses"].T))

    def _numbers(self, text: str) -> list[int]:
        return self.categories.number(self.language.terms(text))

    def _definition(self, text: str) -> Rows:
        numbers = self._numbers(text)
        return self._vectors(np.array([numbers], int), np.ones(len(numbers)))

    def _vectors(self, windows: np.ndarray, distances: np.ndarray) -> Rows:
        kind = self.settings.vectors
        weights = 1 / distances if kind == "fading" else np.ones(len(distances))
        vectors = self.categories.tag(windows, weights, self.settings.ambiguous)
        if kind != "frequency":
            vectors.data = np.sqrt(vectors.data) if kind == "fading" else np.sign(vectors.data)
        vectors.data *= self.space.weights[vectors.indices]
        return unit(vectors)

    def _activate(self, rows: Rows) -> np.ndarray:
        """How far within the threshold each cluster lies; negative if it is not activated."""
        cosines = rows @ self._centroids
        threshold = self.settings.threshold
        least = cosines.mean(axis=1, keepdims=True) if threshold is None else 1 - threshold
        return np.where(cosines > 0, cosines - least, -1)


def _embedded(name: str) -> State:
    with np.load(EMBEDDED / "semantic_space" / f"{name}.npz") as arrays:
        return dict(arrays)
