"""Finds where taught words may be, many times faster than a text can be tokenised."""

import re
from collections.abc import Iterator

from polyseme.inventory.vocabulary import Vocabulary
from polyseme.text.passages import Passage
from polyseme.text.skipping import passages_at

LONGEST_TERM = 120
_MOST_REMEMBERED = 1 << 19
# No token has a space in it. A script without spaces has at least its full stops.
_CHUNK = re.compile(r"[^\s。]+")
_STRETCH = re.compile(r".{1,500}[^\s。]*", re.DOTALL)


class Search:
    """Remembers the chunks between spaces that have no taught word, and only looks those up."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._barren: set[str] = set()

    def passages(self, text: str) -> Iterator[Passage]:
        """Those that may have a taught word."""
        return passages_at(text, self.spans(text), self._vocabulary.language.tokenize)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """In order. Every use of a taught word starts within one."""
        for stretch in _STRETCH.finditer(text):
            # Most stretches have none, which a set finds out with no loop in Python.
            chunks = set(stretch.group().replace("。", " ").split()) - self._barren
            if likely := set(filter(self._is_likely, chunks)):
                found = _CHUNK.finditer(text, *stretch.span())
                yield from (chunk.span() for chunk in found if chunk.group() in likely)

    def _is_likely(self, chunk: str) -> bool:
        vocabulary = self._vocabulary
        forms = (token.form for token in vocabulary.language.tokenize(chunk))
        if len(chunk) > LONGEST_TERM or any(map(vocabulary.can_start, forms)):
            return True
        if len(self._barren) > _MOST_REMEMBERED:
            self._barren.clear()
        self._barren.add(chunk)
        return False
