"""Finds where a word of a passage is used again."""

from collections import defaultdict
from collections.abc import Callable

from polyseme.text.passages import Passage

Twins = tuple[int | None, int | None]
"""The last token of the nearest other use before, and the first token of the nearest after."""


class Repeats:
    def __init__(self, passage: Passage, stems: Callable[[str], frozenset[str]]) -> None:
        self._stems = [stems(token.form) for token in passage.tokens]
        self._places = defaultdict(list)
        for position, own in enumerate(self._stems):
            for stem in own:
                self._places[stem].append(position)

    def twins(self, first: int, end: int) -> Twins | None:
        stems, length = self._stems, end - first
        others = [
            position
            for stem in stems[first]
            for position in self._places[stem]
            if not first - length < position < end
            and position + length <= len(stems)
            and all(stems[first + i] & stems[position + i] for i in range(1, length))
        ]
        if not others:
            return None
        before = max((other + length - 1 for other in others if other < first), default=None)
        return before, min((other for other in others if other > first), default=None)
