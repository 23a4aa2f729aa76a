"""Spots the words that a user taught."""

from collections.abc import Iterator, Sequence

import numpy as np

from polyseme.inventory.vocabulary import Vocabulary
from polyseme.occurrences import Candidates, Occurrences
from polyseme.results import Target
from polyseme.spotting.search import Search
from polyseme.text.passages import Passage
from polyseme.uses import Use


class TaughtSpotter:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._search = Search(vocabulary)

    def passages(self, text: str) -> Iterator[Passage]:
        return self._search.passages(text)

    def find(self, passages: Sequence[Passage]) -> Occurrences | None:
        matches = ((p, match) for p in passages for match in self._vocabulary.matches(p.tokens))
        return self._batch([(Use(p, (first, end)), word) for p, (word, first, end) in matches])

    def locate(
        self, targets: Sequence[tuple[Use, Target]]
    ) -> tuple[Occurrences | None, list[Target]]:
        words, found = [], []
        for use, target in targets:
            written = use.passage.text[target.start : target.end][:200]
            if (word := self._vocabulary.named(target.lemma or written)) is not None:
                words.append((use, word))
                found.append(target)
        return self._batch(words), found

    def _batch(self, words: list[tuple[Use, int]]) -> Occurrences | None:
        if not words:
            return None
        senses = [self._vocabulary.senses_of(word) for _, word in words]
        candidates = [Candidates(np.array(each), (len(each),)) for each in senses]
        return Occurrences([use for use, _ in words], candidates)
