"""Learns senses as patterns of activation in a semantic network."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from polyseme.language import English, Language
from polyseme.methods.learner import UNLABELLED, Rows, Sources, State
from polyseme.methods.network.activation import Context, Spreader, similarity
from polyseme.methods.network.building import build
from polyseme.methods.network.counts import count
from polyseme.methods.network.graph import EMPTY, NETWORKS, Network, blend, read_packed
from polyseme.methods.network.settings import PRESETS, Settings
from polyseme.methods.protocol import Opinion
from polyseme.methods.rows import advantage, leads, lengths, scaled, strongest, unit
from polyseme.uses import Use

_CHARACTERS_A_WORD = 16
_MOST_AN_UNLABELLED_USE_COUNTS = 0.5
_CLEAR_LEAD = 0.2
_EVIDENCE = 6


class NetworkLearner:
    """A use's row has two halves: the nodes that its context fires, then its context vector."""

    name: ClassVar[str] = "network"
    presets: ClassVar[dict[str, Any]] = PRESETS

    def __init__(self, settings: Settings, language: Language, shared: State) -> None:
        self.settings = settings
        self.language = language
        self.shared = shared
        self._defined = lru_cache(1)(self._definitions)  # each fold asks again

    @classmethod
    def create(cls, settings: Settings, language: Language, sources: Sources) -> Self:
        if sources.corpus is None:
            return cls(settings, language, {})
        counts = count(sources.corpus(), language, settings.link_window, sources.mapper)
        network = build(counts, settings)
        # With fewer nodes than a node vector holds, equation 10 finds all senses alike.
        too_small = len(network.terms) < settings.length and not settings.blend
        if not network.links.nnz or (too_small and isinstance(language, English)):
            return cls(settings, language, {})
        return cls(settings, language, network.arrays())

    def study(self, uses: Sequence[Use]) -> State:
        word = {term for use in uses for term in self._word(use)}
        return {"word": np.array(sorted(word), str)}

    def describe(self, state: State, uses: Sequence[Use]) -> Rows:
        return self._rows([self._context(use) for use in uses])

    def fit(
        self, state: State, rows: Rows, labels: np.ndarray, definitions: Sequence[str]
    ) -> State:
        settings, size = self.settings, len(self._spreader.terms)
        defined = self._defined(tuple(definitions), frozenset(state["word"]))
        members = labels == np.arange(len(definitions))[:, None]
        inputs = sparse.csr_array(members, dtype=np.float32) @ rows * settings.example_weight
        inputs += defined * settings.definition_weight
        senses = self._patterns(inputs[:, :size])
        if settings.unlabelled_weight and UNLABELLED in labels:
            unlabelled = rows[np.flatnonzero(labels == UNLABELLED)]
            inputs += self._adopt(self._opinion(senses, unlabelled)) @ unlabelled
            senses = self._patterns(inputs[:, :size])
        return state | {
            "activations": senses.data,
            "nodes": senses.indices,
            "starts": senses.indptr,
        }

    def judge(self, state: State, rows: Rows) -> Opinion:
        return self._opinion(self._senses(state), rows)

    def explain(self, state: State, rows: Rows, sense: int) -> list[str]:
        """The activated nodes that most favour `sense` over the others."""
        senses = self._senses(state).toarray()
        patterns = np.sign(senses) if self.settings.comparison == "overlap" else unit(senses)
        support = rows[:, senses.shape[1] :].toarray()[0] * advantage(patterns, sense)
        best = np.argsort(-support, kind="stable")[:_EVIDENCE]
        return [self._spreader.terms[node] for node in best if support[node] > 0]

    @cached_property
    def _spreader(self) -> Spreader:
        network = Network.from_arrays(self.shared) if self.shared else EMPTY
        if isinstance(self.language, English) and (self.settings.blend or not self.shared):
            embedded = read_packed(NETWORKS / self.settings.embedded)
            network = blend(embedded, network) if self.shared else embedded
        return Spreader(network, self.settings)

    def _word(self, use: Use) -> list[str]:
        return self.language.terms(use.passage.text[use.start : use.end])

    def _context(self, use: Use) -> Context:
        window, word = self.settings.window, self._word(use)
        before = self.language.terms(use.before(window * _CHARACTERS_A_WORD))[::-1]
        after = self.language.terms(use.after(window * _CHARACTERS_A_WORD))
        return [
            (distance, term)
            for side in (before, after)
            for distance, term in enumerate(side[:window], 1)
            if term not in word
        ]

    def _definitions(self, definitions: Sequence[str], word: frozenset[str]) -> sparse.csr_array:
        terms = map(self.language.terms, definitions)
        return self._rows([[(1, term) for term in each if term not in word] for each in terms])

    def _rows(self, contexts: Sequence[Context]) -> sparse.csr_array:
        inputs = self._spreader.inputs(contexts)
        activations = self._spreader.activate(inputs)
        if self.settings.equalise:
            inputs = scaled(inputs, 1 / lengths(activations).clip(1e-9))
        return sparse.hstack([inputs, strongest(activations, self.settings.length)], "csr")

    def _patterns(self, inputs: sparse.csr_array) -> sparse.csr_array:
        return strongest(self._spreader.activate(inputs), self.settings.sense_length)

    def _senses(self, state: State) -> sparse.csr_array:
        shape = len(state["starts"]) - 1, len(self._spreader.terms)
        return sparse.csr_array((state["activations"], state["nodes"], state["starts"]), shape)

    def _opinion(self, senses: sparse.csr_array, rows: Rows) -> Opinion:
        scores = similarity(rows[:, senses.shape[1] :], senses, self.settings.comparison)
        # The lead over the runner-up predicts being right better than the best score does.
        lead = leads(scores)
        return Opinion(scores, np.tanh(lead / _CLEAR_LEAD))

    def _adopt(self, opinion: Opinion) -> sparse.csr_array:
        """Weights of shape (senses, uses): each sense takes the surer half of the uses it wins."""
        weights = np.zeros(opinion.scores.T.shape, np.float32)
        winners = opinion.scores.argmax(axis=1)
        for sense, row in enumerate(weights):
            won = np.flatnonzero((winners == sense) & (opinion.confidence > 0))
            surer = won[np.argsort(-opinion.confidence[won], kind="stable")[: len(won) // 2]]
            share = self.settings.unlabelled_weight / max(len(surer), 1)
            row[surer] = min(share, _MOST_AN_UNLABELLED_USE_COUNTS)
        return sparse.csr_array(weights)
