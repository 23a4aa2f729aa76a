"""The words that a user taught, their senses, and how to recognise them in text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from polyseme.inventory.sense import Sense
from polyseme.language import English, Language
from polyseme.text import function_words
from polyseme.text.tokens import CONNECTORS, Token, spelling

_INITIALS = re.compile(r"[A-Z]{2,}|(?:[A-Z]\.)+[A-Z]\.?")
_SHOUT_REACH = 2  # words on each side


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


class _Spelling(NamedTuple):
    word: int
    parts: list[str]
    only_capitals: bool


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
        own = [(number, taught.word, taught.acronym) for number, taught in enumerate(words)]
        others = [
            (number, variant, variant.isupper())
            for number, taught in enumerate(words)
            for variant in variants(taught.word, language)
        ]
        self._starting = defaultdict(list)
        for number, written, only_capitals in own + others:  # so a word as taught wins a tie
            parts = spelling(written, language.tokenize).split()
            self._starting[parts[0]].append(_Spelling(number, parts, only_capitals))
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
            Match(spelled.word, first, end)
            for stem in self.stems(tokens[first].form)
            for spelled in self._starting.get(stem, ())
            if (end := self._end(spelled.parts, tokens, first))
            and (loosely or self._stands(spelled, tokens, first, end))
        ]
        return max(found, key=lambda match: match.end, default=None)

    def _end(self, parts: list[str], tokens: Sequence[Token], end: int) -> int | None:
        for i, part in enumerate(parts):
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

    def _stands(self, spelled: _Spelling, tokens: Sequence[Token], first: int, end: int) -> bool:
        if spelled.only_capitals and (
            not self._in_capitals(spelled.parts, tokens[first:end])
            or _is_shouted(tokens, first, end)
        ):
            return False
        return self.language.is_word(tokens, first, end)

    def _in_capitals(self, parts: list[str], tokens: Sequence[Token]) -> bool:
        """The acronym IT can be written IT or ITs, but not it or ITS."""
        text = " ".join(token.text for token in tokens).removesuffix("s")
        return text.isupper() and spelling(text, self.language.tokenize).split() == parts

    @staticmethod
    def _is_tight(tokens: Sequence[Token], position: int) -> bool:
        """Whether the full stop there is inside a word such as "node.js"."""
        return position + 1 < len(tokens) and tokens[position + 1].start == tokens[position].end


def singular(word: str, language: Language) -> str:
    """Of an English plural, unless it is a name such as "Teams" or a word such as "glasses"."""
    if not isinstance(language, English):
        return word
    if len(acronym := word.removesuffix("s")) > 1 and acronym.isupper():
        return acronym
    head, space, last = word.rpartition(" ")
    if word.islower() and not language.wordnet.named(word):
        for stem in language.stems(last):
            # "ios" and "dns" are no plurals.
            if len(stem) > 2 and (stem, "n") in language.wordnet.base_forms(last):
                return head + space + stem
    return word


def variants(word: str, language: Language) -> Iterator[str]:
    """Its singular, and an acronym with or without full stops."""
    if (one := singular(word, language)) != word:
        yield one
    if _INITIALS.fullmatch(one):
        yield one.replace(".", "") if "." in one else ".".join(one)


def _is_shouted(tokens: Sequence[Token], first: int, end: int) -> bool:
    """Among other capitals, as in "I LOVE IT", a function word's own are no sign of an acronym."""
    if end - first > 1 or tokens[first].form not in function_words.ALWAYS:
        return False
    sides = tokens[max(first - _SHOUT_REACH, 0) : first][::-1], tokens[end : end + _SHOUT_REACH]
    # Only as far as a punctuation mark, since "UN, WHO, FAO" is a list of acronyms.
    words = [token for side in sides for token in takewhile(lambda t: t.text[-1].isalpha(), side)]
    return len(words) > 1 and all(token.text.isupper() for token in words)
