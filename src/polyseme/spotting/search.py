"""Finds where taught words may be, many times faster than a text can be tokenised."""

import re
from collections.abc import Iterator
from functools import lru_cache

from polyseme.inventory.vocabulary import Vocabulary
from polyseme.text.passages import Passage
from polyseme.text.skipping import passages_at

LONGEST_TERM = 120
# No token has a space in it. A script without spaces has at least its full stops.
_CHUNK = re.compile(r"[^\s。]+")
_STRETCH = re.compile(r".{1,500}[^\s。]*", re.DOTALL)


class Search:
    """Each different chunk between spaces is tokenised once, and after that only looked up."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._promising = lru_cache(1 << 18)(self._can_start)

    def passages(self, text: str) -> Iterator[Passage]:
        """Those that may have a taught word."""
        return passages_at(text, self.spans(text), self._vocabulary.language.tokenize)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """In order. Every use of a taught word starts within one."""
        promising = self._promising
        for stretch in _STRETCH.finditer(text):
            # Most stretches have none, which this finds out with no loop in Python.
            chunks = stretch.group().replace("。", " ").split()
            if chunks and (max(map(len, chunks)) > LONGEST_TERM or any(map(promising, chunks))):
                for chunk in _CHUNK.finditer(text, *stretch.span()):
                    if len(chunk.group()) > LONGEST_TERM or promising(chunk.group()):
                        yield chunk.span()

    def _can_start(self, chunk: str) -> bool:
        vocabulary = self._vocabulary
        return any(vocabulary.can_start(t.form) for t in vocabulary.language.tokenize(chunk))
