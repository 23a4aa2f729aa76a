"""The words that a user taught, their senses, and how to recognise them in text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from polyseme.inventory.sense import Sense
from polyseme.language import Language
from polyseme.text.tokens import CONNECTORS, Token, spelling


class TaughtWord(NamedTuple):
    word: str
    names: Sequence[str] = ()
    definitions: Sequence[str | None] = ()
    acronym: bool = False
    """Whether only capitals are this word, as "IT" is and "it" is not."""


class Match(NamedTuple):
    word: int
    first: int
    end: int


class Vocabulary:
    """Words and senses are numbered in order, and a word's senses lie together."""

    def __init__(self, words: Sequence[TaughtWord], language: Language) -> None:
        self.words = words
        self.language = language
        self._senses = [
            Sense(name, lemma=taught.word, label=name, definition=definition)
            for taught in words
            for name, definition in zip(taught.names, taught.definitions, strict=True)
        ]
        self._bounds = [0, *accumulate(len(taught.names) for taught in words)]
        self._parts = [spelling(taught.word, language.tokenize).split() for taught in words]
        self._starting = defaultdict(list)
        for number, parts in enumerate(self._parts):
            self._starting[parts[0]].append(number)
        self.stems = lru_cache(1 << 16)(language.stems)

    def sense(self, sense: int) -> Sense:
        return self._senses[sense]

    def senses_of(self, word: int) -> range:
        return range(self._bounds[word], self._bounds[word + 1])

    def lookup(self, word: str) -> list[Sense]:
        number = self.named(word)
        return [] if number is None else [self._senses[i] for i in self.senses_of(number)]

    def named(self, word: str) -> int | None:
        """The word that all of `word` is a form of, in any letter case."""
        tokens = list(self.language.tokenize(word))
        match = self.match(tokens, 0, loosely=True) if tokens else None
        return match.word if match and match.end == len(tokens) else None

    def can_start(self, form: str) -> bool:
        return any(stem in self._starting for stem in self.stems(form))

    def matches(self, tokens: Sequence[Token], loosely: bool = False) -> Iterator[Match]:
        """In order and without overlaps."""
        free = 0
        for first in range(len(tokens)):
            if first >= free and (match := self.match(tokens, first, loosely)):
                yield match
                free = match.end

    def match(self, tokens: Sequence[Token], first: int, loosely: bool = False) -> Match | None:
        """The longest word that starts there; of equals, the uninflected one.

        `loosely` takes it in any letter case, and whatever its neighbours.
        """
        found = [
            Match(word, first, end)
            for stem in self.stems(tokens[first].form)
            for word in self._starting.get(stem, ())
            if (end := self._end(word, tokens, first))
            and (loosely or self._stands(word, tokens, first, end))
        ]
        return max(found, key=lambda match: match.end, default=None)

    def _end(self, word: int, tokens: Sequence[Token], end: int) -> int | None:
        for i, part in enumerate(self._parts[word]):
            if i and end < len(tokens) and tokens[end].form in (".", *CONNECTORS):
                end += (
                    tokens[end].form != "."
                    or len(tokens[end - 1].form) == 1
                    or self._is_tight(tokens, end)
                )
            if end == len(tokens) or part not in self.stems(tokens[end].form):
                return None
            end += 1
        return end

    def _stands(self, word: int, tokens: Sequence[Token], first: int, end: int) -> bool:
        if self.words[word].acronym and not self._in_capitals(word, tokens[first:end]):
            return False
        return self.language.is_word(tokens, first, end)

    def _in_capitals(self, word: int, tokens: Sequence[Token]) -> bool:
        """The acronym IT can be written IT or ITs, but not it or ITS."""
        text = " ".join(token.text for token in tokens).removesuffix("s")
        return (
            text.isupper() and spelling(text, self.language.tokenize).split() == self._parts[word]
        )

    @staticmethod
    def _is_tight(tokens: Sequence[Token], position: int) -> bool:
        """Whether the full stop there is inside a word such as "node.js"."""
        return position + 1 < len(tokens) and tokens[position + 1].start == tokens[position].end
