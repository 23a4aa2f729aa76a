"""Spots the words that a user taught."""

from collections.abc import Sequence

import numpy as np

from polyseme.inventory.vocabulary import Match, Vocabulary
from polyseme.occurrences import Candidates, Occurrences
from polyseme.results import Target
from polyseme.text.passages import Passage
from polyseme.uses import token_span


class TaughtSpotter:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def find(self, passage: Passage) -> Occurrences | None:
        return self._batch(passage, list(self._vocabulary.matches(passage.tokens)))

    def locate(
        self, passage: Passage, targets: Sequence[Target]
    ) -> tuple[Occurrences | None, list[Target]]:
        matches, found = [], []
        for target in targets:
            word = self._vocabulary.named(
                target.lemma or passage.text[target.start : target.end][:200]
            )
            if word is not None and (span := token_span(passage, target.start, target.end)):
                matches.append(Match(word, *span))
                found.append(target)
        return self._batch(passage, matches), found

    def _batch(self, passage: Passage, matches: list[Match]) -> Occurrences | None:
        if not matches:
            return None
        senses = [self._vocabulary.senses_of(match.word) for match in matches]
        candidates = [Candidates(np.array(each), (len(each),)) for each in senses]
        return Occurrences(passage, [(match.first, match.end) for match in matches], candidates)
