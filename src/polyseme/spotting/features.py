"""Describes each reading of each proposed span to the network that judges them."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import log, log1p

import numpy as np

from polyseme.encoder import CLASSES, Encoding, cosines
from polyseme.inventory.wordnet import WordNet
from polyseme.methods.encoder import EncoderMethod
from polyseme.occurrences import Occurrences
from polyseme.results import PARTS_OF_SPEECH
from polyseme.spotting.proposals import Proposal, Proposed, Reading
from polyseme.text import function_words
from polyseme.text.passages import Case
from polyseme.text.tokens import TITLES

Usage = Callable[[str], Sequence[int]]
"""How often SemCor offered a reading, and how often its annotators chose it, by `usage_keys`."""

_NAMED_CLASSES = ("noun.person", "noun.location", "noun.object", "noun.group", "noun.time")
_GRAMMATICAL = function_words.ALWAYS | function_words.SOMETIMES
_LEAST_LOG = -10.0
_OWN_FIT = len(CLASSES) + len(Case)  # the column of a token's best cosine as a word of its own


def usage_keys(written: str, reading: Reading) -> tuple[str, str]:
    """The reading in any of its forms, and in this one."""
    return f"{reading.senses[0]}", f"{reading.senses[0]} {written}"


class Features:
    def __init__(self, wordnet: WordNet, method: EncoderMethod, usage: Usage) -> None:
        self._wordnet = wordnet
        self._method = method
        self._usage = usage
        self._named_classes = [wordnet.lexnames.index(name) for name in _NAMED_CLASSES]
        self._lexical = lru_cache(1 << 16)(self._lexical_rows)

    def describe(self, proposed: Sequence[Proposed], occurrences: Occurrences) -> np.ndarray:
        """The network's inputs, a row for each reading."""
        spans, by_span = occurrences.spans, occurrences.readings_by_span
        first, end = spans.T
        lexical = np.concatenate([self._lexical(proposal) for _, proposal in proposed])
        encoding = self._method.encoder.read_all(occurrences)
        senses = self._method.sense_vectors(occurrences.senses)
        # A true multiword's senses suit its first and last word as well as the whole.
        parts = spans, np.column_stack([first, first + 1]), np.column_stack([end - 1, end])
        vectors = encoding.vectors(np.concatenate(parts)).reshape(len(parts), len(spans), -1)
        owners = occurrences.by_span.spread(np.arange(len(spans)))
        scores = cosines(senses, vectors[0, owners])[:, None].repeat(len(parts), axis=1)
        rows = np.flatnonzero((end - first > 1)[owners])
        scores[rows, 1:] = cosines(senses[rows], vectors[1:, owners[rows]]).T
        fit, *part_fits = occurrences.by_reading.max(scores).T
        cohesion = by_span.spread(cosines(vectors[1], vectors[2]))
        span_fit = by_span.max(fit)
        classes = encoding.classes(spans).clip(_LEAST_LOG)
        tokens = _token_rows(occurrences, encoding, span_fit)
        contextual = by_span.spread(
            np.hstack([classes, tokens[first], tokens[first + 1], tokens[end], tokens[end + 1]])
        )
        own_class = (lexical[:, :4] * contextual[:, :4]).sum(axis=1)
        alone = by_span.spread(
            np.column_stack([tokens[first + 1, _OWN_FIT], tokens[end, _OWN_FIT]])
        )
        shortfalls = np.column_stack([by_span.spread(span_fit), alone]) - np.column_stack(
            [fit, *part_fits]
        )
        # Cosines differ by little, so they are stretched to the scale of the other columns.
        geometry = 5 * np.column_stack([fit - 0.5, cohesion - 0.5, shortfalls])
        columns = [lexical, geometry, own_class, contextual]
        return np.column_stack(columns).astype(np.float32)

    def _lexical_rows(self, proposal: Proposal) -> np.ndarray:
        # WordNet's tag counts are left out: they come from SemCor, so they give the labels away.
        written, readings = proposal.written, proposal.readings
        rows, words = [], re.split("[-_]", written)
        for reading in readings:
            entry, senses = reading.entry, list(reading.senses)
            lexnames = self._wordnet.synset_lexname[self._wordnet.sense_synset[senses]].tolist()
            row = [
                *(entry.pos == pos for pos in PARTS_OF_SPEECH),
                *(reading.proper and lexname in lexnames for lexname in self._named_classes),
                reading.proper,
                entry.lemma == written,
                "_" in written,
                "-" in written,
                "-" in entry.lemma,
                written[:1].isdigit(),
                min(len(words), 4),
                log1p(len(written)),
                log(len(senses)),
                written in function_words.SOMETIMES,
                words[0] in _GRAMMATICAL,
                words[-1] in _GRAMMATICAL,
                all(each.proper for each in readings),
            ]
            for key in usage_keys(written, reading):
                offered, chosen = self._usage(key)
                row += [log1p(offered), log((chosen + 0.5) / (offered - chosen + 0.5))]
            rows.append(row)
        return np.array(rows, np.float32)


def _token_rows(occurrences: Occurrences, encoding: Encoding, span_fit: np.ndarray) -> np.ndarray:
    """Row i + 1 is token i. The gaps between passages are zeros, so that edges have neighbours."""
    places: list[int] = []
    openers, forms, cases = [], [], []
    for passage, offset in occurrences.offsets.items():
        places += range(offset + 1, offset + 1 + len(passage.tokens))
        openers += [offset + 1 + position for position in passage.openers()]
        forms += [token.form for token in passage.tokens]
        cases += passage.cases
    rows, at = np.zeros((places[-1] + 2, _OWN_FIT + 4), np.float32), np.array(places)
    rows[at, : len(CLASSES)] = np.exp(encoding.classes(at[:, None] + (-1, 0)))
    rows[at, len(CLASSES) + np.array(cases)] = 1
    first, end = occurrences.spans.T
    single = end - first == 1
    rows[end[single], _OWN_FIT] = span_fit[single]
    rows[openers, _OWN_FIT + 1] = 1
    rows[at, _OWN_FIT + 2] = [form.rstrip(".") in TITLES for form in forms]
    rows[at, _OWN_FIT + 3] = [form == "-" for form in forms]
    return rows
