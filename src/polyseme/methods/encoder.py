"""Scores a sense by the cosine between its vector and the word's vector in context."""

from collections.abc import Iterator

import numpy as np

from polyseme.encoder import Encoder, cosines
from polyseme.inventory.database import key_pos
from polyseme.inventory.wordnet import WordNet
from polyseme.methods.protocol import Opinion
from polyseme.occurrences import Occurrences
from polyseme.sense_vectors import SenseVectors
from polyseme.text import function_words
from polyseme.text.repeats import Repeats, Twins
from polyseme.uses import Use

# When a word's own clause overrules its passage. Chosen on MASC, as written and spliced in pairs.
_UNRELATED = 0.6  # two senses whose vectors have a lower cosine are different meanings
# How much of another meaning the word's vector must hold to be worth a second pass. Topics sway
# nouns the most.
_TRACE = {"n": 0.2, "v": 0.3, "a": 0.3, "r": 0.3}
_SHORT = 40  # a passage of this many tokens is cheap enough to read again without a trace
_DEFAULT_SHARE = 0.5  # how much of the word's leaning without any context to discount
_PASSAGE_SHARE = 0.25
_MARGIN = 0.01


class EncoderMethod:
    """One pass over the passage, and a second over the clause where a repeated word is in doubt.

    The encoder blends a passage's topics, so that both banks in "We fished from the bank, then
    paid the cheque into the bank" get one sense. That blending usually helps, so a clause wins
    only with clear evidence of its own for an unrelated meaning.
    """

    name = "encoder"

    def __init__(self, encoder: Encoder, wordnet: WordNet, senses: SenseVectors) -> None:
        self.encoder, self.wordnet, self._senses = encoder, wordnet, senses

    def score(self, occurrences: Occurrences) -> Opinion:
        words = self.encoder.read_all(occurrences).vectors(occurrences.spans)
        vectors = self._senses.leaning(self.wordnet.sense_synset[occurrences.senses])
        scores = cosines(vectors, occurrences.by_span.spread(words))
        for i, twins in self._repeats(occurrences):
            readings = occurrences.readings_by_span[i]
            likeliest = readings.start + int(occurrences.weights[readings].argmax())
            rows = occurrences.by_reading[likeliest]
            senses, best = occurrences.senses[rows], int(scores[rows].argmax())
            word = self._reconsider(occurrences.uses[i], twins, senses, words[i], best)
            if word is not None:
                scores[rows] = cosines(vectors[rows], word)
        return Opinion(scores, occurrences.by_span.max(scores).clip(0.01, 1))

    def sense_vectors(self, senses: np.ndarray) -> np.ndarray:
        return self._senses.meanings(self.wordnet.sense_synset[senses])

    def explain(self, occurrences: Occurrences, occurrence: int, candidate: int) -> list[str]:
        passage, span = occurrences.uses[occurrence]
        word = self.encoder.read(passage).vectors(np.array([span]))
        synset = self.wordnet.sense_synset[occurrences.candidates[occurrence].senses[[candidate]]]
        return [f"cosine {cosines(word, self._senses.leaning(synset))[0]:.2f} in its passage"]

    def _repeats(self, occurrences: Occurrences) -> Iterator[tuple[int, Twins]]:
        sizes = occurrences.by_span.sizes.tolist()
        repeats = {each: Repeats(each, self.wordnet.stems) for each in occurrences.offsets}
        for i, (passage, (first, end)) in enumerate(occurrences.uses):
            ambiguous = sizes[i] > 1 and passage.tokens[first].form not in function_words.SOMETIMES
            if ambiguous and (twins := repeats[passage].twins(first, end)):
                yield i, twins

    def _reconsider(
        self, use: Use, twins: Twins, senses: np.ndarray, word: np.ndarray, best: int
    ) -> np.ndarray | None:
        """The word's vector in its clause alone, if that should overrule the `best` sense."""
        passage, (first, end) = use
        vectors = self.sense_vectors(senses)
        wide, kinship = cosines(vectors, word), cosines(vectors, vectors[best])
        unrelated = kinship < _UNRELATED
        pos = key_pos(self.wordnet.keys[senses[best]])
        trace = _TRACE[pos] if len(passage.tokens) > _SHORT else -1
        if not (unrelated & (wide - kinship * wide[best] > trace)).any():
            return None
        start, stop = passage.clause(first, end, *twins)
        alone = self.encoder.read(passage, start, stop).vectors(np.array([use.span]) - start)
        local = cosines(vectors, alone)
        rival = local.argmax()
        if not unrelated[rival]:
            return None
        lead = ["the"] * (pos == "n")
        forms = lead + [token.form for token in passage.tokens[first:end]]
        bare = self.encoder.encode(forms, [False] * len(forms))
        default = cosines(vectors, bare.vectors(np.array([[len(lead), len(forms)]])))
        evidence = local - _DEFAULT_SHARE * default + _PASSAGE_SHARE * wide
        return alone if evidence[rival] - evidence[best] > _MARGIN else None
