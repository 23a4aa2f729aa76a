"""Scores a sense by the cosine between its vector and the word's vector in context."""

from collections.abc import Iterator

import numpy as np

from polyseme.encoder import Encoder, cosines
from polyseme.inventory.database import key_pos
from polyseme.inventory.wordnet import WordNet
from polyseme.methods.protocol import Opinion
from polyseme.occurrences import Occurrences
from polyseme.text import function_words
from polyseme.text.passages import Passage
from polyseme.text.repeats import Repeats, Twins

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

    def __init__(
        self, encoder: Encoder, wordnet: WordNet, vectors: np.ndarray, lengths: np.ndarray
    ) -> None:
        self.encoder = encoder
        self.wordnet = wordnet
        self._vectors, self._lengths = vectors, lengths

    def score(self, occurrences: Occurrences) -> Opinion:
        words = self.encoder.read(occurrences.passage).vectors(occurrences.spans)
        scores = cosines(self.sense_vectors(occurrences.senses), occurrences.by_span.spread(words))
        for i, twins in self._repeats(occurrences):
            readings = occurrences.readings_by_span[i]
            likeliest = readings.start + int(occurrences.weights[readings].argmax())
            rows = occurrences.by_reading[likeliest]
            senses, span = occurrences.senses[rows], occurrences.spans[i]
            scores[rows] = self._reconsider(occurrences.passage, span, twins, senses, scores[rows])
        return Opinion(scores, occurrences.by_span.max(scores).clip(0.01, 1))

    def sense_vectors(self, senses: np.ndarray) -> np.ndarray:
        synsets = self.wordnet.sense_synset[senses]
        # In these steps it is three times as fast as dividing the integers.
        vectors: np.ndarray = self._vectors.take(synsets, axis=0).astype(np.float32)
        vectors *= (1 / self._lengths[synsets])[:, None]
        return vectors

    def explain(self, occurrences: Occurrences, occurrence: int, candidate: int) -> list[str]:
        word = self.encoder.read(occurrences.passage).vectors(occurrences.spans[[occurrence]])
        sense = self.sense_vectors(occurrences.candidates[occurrence].senses[[candidate]])
        return [f"cosine {cosines(word, sense)[0]:.2f} in its passage"]

    def _repeats(self, occurrences: Occurrences) -> Iterator[tuple[int, Twins]]:
        tokens, sizes = occurrences.passage.tokens, occurrences.by_span.sizes.tolist()
        repeats = Repeats(occurrences.passage, self.wordnet.stems)
        for i, (first, end) in enumerate(occurrences.spans.tolist()):
            ambiguous = sizes[i] > 1 and tokens[first].form not in function_words.SOMETIMES
            if ambiguous and (twins := repeats.twins(first, end)):
                yield i, twins

    def _reconsider(
        self,
        passage: Passage,
        span: np.ndarray,
        twins: Twins,
        senses: np.ndarray,
        wide: np.ndarray,
    ) -> np.ndarray:
        vectors, best = self.sense_vectors(senses), wide.argmax()
        kinship = cosines(vectors, vectors[best])
        unrelated = kinship < _UNRELATED
        pos = key_pos(self.wordnet.keys[senses[best]])
        trace = _TRACE[pos] if len(passage.tokens) > _SHORT else -1
        if not (unrelated & (wide - kinship * wide[best] > trace)).any():
            return wide
        first, end = span.tolist()
        start, stop = passage.clause(first, end, *twins)
        local = cosines(
            vectors, self.encoder.read(passage, start, stop).vectors(span[None] - start)
        )
        rival = local.argmax()
        if not unrelated[rival]:
            return wide
        lead = ["the"] * (pos == "n")
        forms = lead + [token.form for token in passage.tokens[first:end]]
        bare = self.encoder.encode(forms, [False] * len(forms))
        default = cosines(vectors, bare.vectors(np.array([[len(lead), len(forms)]])))
        evidence = local - _DEFAULT_SHARE * default + _PASSAGE_SHARE * wide
        return local if evidence[rival] - evidence[best] > _MARGIN else wide
