"""Finds every span that could be a WordNet entry, overlapping or not."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from polyseme.inventory.wordnet import Entry, WordNet
from polyseme.occurrences import Candidates, Occurrences
from polyseme.spotting.markup import markup
from polyseme.text import function_words
from polyseme.text.passages import Case, Passage
from polyseme.text.tokens import CONNECTORS, Token, follows_initial
from polyseme.uses import Use

_FORMS_OF_BE = ("'m", "'re", "'s")
_COMPOUND_STARTS = frozenset(words[0] for words in function_words.COMPOUNDS)


class Reading(NamedTuple):
    entry: Entry
    senses: tuple[int, ...]
    proper: bool
    """Whether WordNet writes these senses with a capital."""


@dataclass(frozen=True, slots=True, eq=False)
class Proposal:
    """What a written word could be, wherever it stands. Caches know it by identity, for speed."""

    written: str
    """Folded, with underscores for spaces as in a lemma."""
    readings: tuple[Reading, ...]
    candidates: Candidates


Proposed = tuple[Use, Proposal]


class Proposer:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self.propose = lru_cache(1 << 16)(self._propose)
        self._starts = lru_cache(1 << 16)(self._multiword_starts)

    def scan(self, passage: Passage) -> list[Proposed]:
        found: list[Proposed] = []
        tokens = passage.tokens
        ends = iter([*passage.sentence_starts[1:], len(tokens)])
        senseless, limit = _inside_compounds(tokens) | markup(passage), 0
        for i, token in enumerate(tokens):
            if i == limit:
                limit = next(ends)
            if i in senseless:
                continue
            if _is_word(passage, i) and (proposal := self.propose(token.form)):
                found.append((Use(passage, (i, i + 1)), proposal))
            if not self._starts(token.form) and not (i + 2 < limit and _joins(tokens, i + 1)):
                continue
            for end in self._multiword_ends(tokens, i, limit):
                if proposal := self.propose(written(tokens[i:end])):
                    found.append((Use(passage, (i, end)), proposal))
        return found

    def _multiword_ends(self, tokens: list[Token], first: int, limit: int) -> Iterator[int]:
        prefixes = self._starts(tokens[first].form)
        end = first + 1
        if not prefixes:  # so a hyphen follows
            yield end + 2
        while prefixes and end < limit:
            hyphenated = end + 1 < limit and _joins(tokens, end)
            end += hyphenated or (end + 1 < limit and follows_initial(tokens, end))
            words = self._wordnet.stems(tokens[end].form)
            prefixes = [
                f"{prefix} {word}"
                for prefix in prefixes
                for word in self._wordnet.continuations(prefix) & words
            ]
            end += 1
            if prefixes or (hyphenated and end == first + 3):  # "co-operate" is "cooperate"
                yield end

    def _multiword_starts(self, form: str) -> list[str]:
        return [word for word in self._wordnet.stems(form) if self._wordnet.continuations(word)]

    def _propose(
        self, written: str, lemma: str | None = None, pos: str | None = None
    ) -> Proposal | None:
        """None if WordNet has no such entry. A `lemma` or `pos` narrows the readings to itself."""
        wordnet = self._wordnet
        if lemma:
            entries = wordnet.named(lemma, pos)
        else:
            entries = wordnet.named("be", "v") if written in _FORMS_OF_BE else wordnet.find(written)
            entries = [entry for entry in entries if pos in (None, entry.pos)]
            # Of "install" and "instal", the first in this order keeps the synsets that they share.
            entries.sort(key=lambda e: (e.lemma != written, -wordnet.count(e)))
        if lemma and pos and len(entries) == 1:
            readings = [Reading(entries[0], tuple(entries[0].senses), False)]
        else:
            readings = list(self._readings(entries))
        if not readings:
            return None
        candidates = Candidates(
            np.array([sense for reading in readings for sense in reading.senses]),
            tuple(len(reading.senses) for reading in readings),
        )
        return Proposal(written, tuple(readings), candidates)

    def _readings(self, entries: Iterable[Entry]) -> Iterator[Reading]:
        seen: set[int] = set()  # "Mr" and "Mr." name one synset, and must not halve its probability
        for entry in entries:
            rows = slice(entry.senses.start, entry.senses.stop)
            synsets = self._wordnet.sense_synset[rows].tolist()
            capitals = self._wordnet.sense_proper[rows].tolist()
            for proper in False, True:
                senses = tuple(
                    sense
                    for sense, synset, capital in zip(entry.senses, synsets, capitals, strict=True)
                    if capital == proper and synset not in seen
                )
                if senses:
                    yield Reading(entry, senses, proper)
            seen.update(synsets)


def batch(proposed: Sequence[Proposed], weights: np.ndarray | None = None) -> Occurrences:
    uses = [use for use, _ in proposed]
    return Occurrences(uses, [proposal.candidates for _, proposal in proposed], weights)


def written(tokens: Sequence[Token]) -> str:
    parts = [token.form for token in tokens[:1]]
    for before, token in pairwise(tokens):
        parts += ["_" * (token.start > before.end), token.form]
    return "".join(parts)


def _is_word(passage: Passage, position: int) -> bool:
    tokens, form = passage.tokens, passage.tokens[position].form
    if form in function_words.PREFIXES and position + 1 < len(tokens):
        return not _joins(tokens, position + 1)
    return form not in function_words.ALWAYS or passage.cases[position] is Case.ACRONYM


def _inside_compounds(tokens: list[Token]) -> set[int]:
    forms = tuple(token.form for token in tokens)
    return {
        position
        for i, form in enumerate(forms)
        if form in _COMPOUND_STARTS
        for end in (i + 2, i + 3)
        if forms[i:end] in function_words.COMPOUNDS
        for position in range(i, end)
    }


def _joins(tokens: list[Token], position: int) -> bool:
    """Whether a hyphen there ties its neighbours together, unlike a spaced one, which is a dash."""
    return (
        tokens[position].form in CONNECTORS and tokens[position - 1].end == tokens[position].start
    )
