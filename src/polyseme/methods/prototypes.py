"""The encoder on a user's senses: each is a point made of its examples and its definition."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, ClassVar, Self

import numpy as np

from polyseme.embedded import EMBEDDED
from polyseme.encoder import Encoder, Reader, cosines, unit
from polyseme.errors import ModelError
from polyseme.hub_encoder import HubEncoder
from polyseme.language import Language
from polyseme.methods.learner import UNLABELLED, Sources, State
from polyseme.methods.linear import fit_softmax, softmax
from polyseme.methods.protocol import Opinion
from polyseme.parallel import default_workers, ordered_map
from polyseme.text.passages import SENTENCE_TOKENS, Case, Passage
from polyseme.text.repeats import Repeats
from polyseme.uses import Use

_SHARPNESS = 30.0  # logits for each unit of cosine
_SAME_MEANING = 0.75  # the least cosine between a word in its passage and in its clause alone
_NEIGHBOURS = 7
_SHOWN_PER_SENSE = 100


@dataclass(frozen=True)
class Settings:
    context: float = 0.4
    """The weight of the surrounding words' vectors, beside the word's own."""
    definition: float = 0.7
    """How many examples a definition is worth."""
    unlabelled: float = 5.0
    """How many examples all of a sense's unlabelled uses are worth, at most."""
    new_senses: float = 0.01
    """The share of uses expected to have none of the taught senses. 0 never answers so."""
    penalty: float = 0.02
    """How firmly the boundary between senses keeps to the midpoint of their prototypes."""
    model: str | None = None
    """A Hugging Face encoder or its folder, in place of the embedded one."""


@cache
def shared_encoder(model: str | None = None) -> Reader:
    """One for each name, since a passage keeps its encodings by the encoder that made them."""
    return Encoder(EMBEDDED / "encoder") if model is None else HubEncoder(model)


class EncoderLearner:
    name: ClassVar[str] = "encoder"
    presets: ClassVar[dict[str, Any]] = {"default": Settings()}

    def __init__(self, settings: Settings, language: Language, shared: State) -> None:
        self.settings, self._language, self.shared = settings, language, shared
        self._encoder = shared_encoder(settings.model)
        self._defined = lru_cache(1 << 12)(self._definition_vector)
        self._stems = lru_cache(1 << 16)(lambda form: frozenset(filter(None, language.terms(form))))
        if settings.model:
            # Vectors mean nothing to another encoder, and a name or a folder can come to hold one.
            probe = self._defined("1 a")
            saved = shared.setdefault("probe", probe)
            if saved.shape != probe.shape or cosines(saved, probe) < 0.999:
                raise ModelError(
                    f"the encoder {settings.model!r} has changed; learn the model again"
                )

    @classmethod
    def create(cls, settings: Settings, language: Language, sources: Sources) -> Self:
        return cls(settings, language, {})

    def study(self, uses: Sequence[Use]) -> State:
        shown = (
            use.before(50) + use.passage.text[use.start : use.end] + use.after(50) for use in uses
        )
        return {"texts": np.array([" ".join(text.split()) for text in shown], str)}

    def describe(self, state: State, uses: Sequence[Use]) -> np.ndarray:
        unread = sum(self._key(use) not in use.passage.cache for use in uses)
        vectors = ordered_map(self._vector, uses, default_workers() if unread > 1 else 1)
        return np.array(list(vectors), np.float32).reshape(-1, 2 * self._encoder.dimensions)

    def fit(
        self, state: State, rows: np.ndarray, labels: np.ndarray, definitions: Sequence[str]
    ) -> State:
        known = labels != UNLABELLED
        targets = np.eye(len(definitions))[labels] * known[:, None]
        counts = targets.sum(axis=0)
        anchors = targets.T @ rows + self.settings.definition * np.array(
            list(map(self._defined, definitions))
        )
        if len(rows):
            # Uses share the word's own direction, which a sense without examples must have too.
            anchors[counts == 0] += self.settings.definition * unit(rows.mean(axis=0))
        prototypes, prior = unit(anchors + 1e-9), np.log(counts + 2)
        if not known.all():
            for _ in range(5):
                guesses = softmax(_SHARPNESS * rows @ prototypes.T + prior) * ~known[:, None]
                found = guesses.sum(axis=0)
                worth = self.settings.unlabelled / np.maximum(
                    found, self.settings.unlabelled + 1e-9
                )
                prototypes = unit(anchors + (guesses * worth).T @ rows + 1e-9)
                prior = np.log(counts + found + 2)
            targets = _smoothed(rows, targets + guesses, known)
        weights = _SHARPNESS * prototypes.T
        if len(rows):
            weights = weights + fit_softmax(
                rows, targets, rows @ weights + prior, self.settings.penalty
            )
        shown = np.concatenate(
            [np.flatnonzero(labels == sense)[:_SHOWN_PER_SENSE] for sense in range(len(counts))]
        )
        return {
            "prototypes": prototypes.astype(np.float32),
            "weights": weights.astype(np.float32),
            "prior": prior,
            "texts": state["texts"][shown],
            "examples": rows[shown].astype(np.float16),
            "labels": labels[shown],
        }

    def judge(self, state: State, rows: np.ndarray) -> Opinion:
        """The confidence is the cosine with the nearest prototype, which is low for a new sense."""
        nearest = cosines(rows[:, None], state["prototypes"]).max(axis=1)
        return Opinion(
            cosines(rows[:, None], state["weights"].T) + state["prior"], nearest.clip(0.01, 1)
        )

    def explain(self, state: State, rows: np.ndarray, sense: int) -> list[str]:
        own = np.flatnonzero(state["labels"] == sense)
        if not len(own):
            return ["its definition"]
        nearest = own[cosines(state["examples"][own], rows[0]).argmax()]
        return [f'nearest example: "{state["texts"][nearest]}"']

    def _key(self, use: Use) -> object:
        return self, use.span

    def _vector(self, use: Use) -> np.ndarray:
        if (key := self._key(use)) not in use.passage.cache:
            use.passage.cache[key] = self._read(use)
        vector: np.ndarray = use.passage.cache[key]
        return vector

    def _read(self, use: Use) -> np.ndarray:
        passage, span = use.passage, np.array([use.span])
        start, stop = 0, len(passage.tokens)
        encoding = self._encoder.read(passage)
        if twins := Repeats(passage, self._stems).twins(*use.span):
            # The passage blends two uses of a word, so its clause decides when it clearly differs.
            left, right = passage.clause(*use.span, *twins)
            alone = self._encoder.read(passage, left, right)
            if cosines(alone.vectors(span - left), encoding.vectors(span))[0] < _SAME_MEANING:
                start, stop, encoding = left, right, alone
        word = encoding.vectors(span - start)[0]
        own, positions = self._stems(passage.tokens[use.span[0]].form), np.arange(stop - start)
        content = [bool(self._stems(token.form) - own) for token in passage.tokens[start:stop]]
        nearness = (np.array(content) + 1e-6) / (1 + np.abs(positions + start - use.span[0]) / 2)
        around = unit(
            (nearness[:, None] * encoding.vectors(positions[:, None] + (0, 1))).sum(axis=0)
        )
        return self._joined(word, around)

    def _definition_vector(self, definition: str) -> np.ndarray:
        tokens = list(self._language.tokenize(definition))[:SENTENCE_TOKENS]
        if not tokens:
            return np.zeros(2 * self._encoder.dimensions)
        # The embedded encoder learned to read definitions without capitals.
        passage = Passage(definition, tokens, [Case.LOWER] * len(tokens), [0])
        (vector,) = self._encoder.read(passage).vectors(np.array([[0, len(tokens)]]))
        return self._joined(vector, vector)

    def _joined(self, word: np.ndarray, around: np.ndarray) -> np.ndarray:
        around = self.settings.context * around
        return unit(np.concatenate([word + 0.75 * around, around]))


def _smoothed(rows: np.ndarray, targets: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Lets each unlabelled use take after its nearest neighbours (label propagation)."""
    from scipy.sparse import identity

    from polyseme.methods.clustering import neighbours

    count = min(_NEIGHBOURS, len(rows) - 1)
    if count < 1:
        return targets
    # A use has a say in its own sense.
    links = neighbours(rows - 0.7 * rows.mean(axis=0), count) + identity(len(rows))
    links = links * links.T + 0.3 * (links + links.T)  # mutual neighbours count the most
    degrees, smoothed = links @ np.ones((len(rows), 1)), targets
    for _ in range(10):
        smoothed = np.where(
            known[:, None], targets, 0.85 * (links @ smoothed) / degrees + 0.15 * targets
        )
    return smoothed
