"""Reduces running text to the terms that the count-based methods work with."""

import re
from functools import lru_cache
from typing import Protocol

from polyseme.inventory.wordnet import WordNet
from polyseme.text import function_words
from polyseme.text.tokens import fold

_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f\u00ad])*")
# The last are what apostrophes leave of contractions.
_STOP_WORDS = (function_words.ALWAYS | function_words.SOMETIMES).union(
    """not also very just only too more most then here now many much however
    ll re ve don doesn didn isn wasn aren weren hasn haven hadn couldn wouldn shouldn""".split()
)


class Language(Protocol):
    def terms(self, text: str) -> list[str]:
        """One for each word, in order: a content word's lemma, or "" for any other word."""
        ...


class English:
    """A form gets one lemma whatever its context, which is fast enough for a whole corpus."""

    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        self._term = lru_cache(1 << 18)(self._find_term)

    def terms(self, text: str) -> list[str]:
        return list(map(self._term, _WORD.findall(text)))

    def _find_term(self, word: str) -> str:
        form = fold(word)
        if not 1 < len(form) < 40 or form in _STOP_WORDS or not form[0].isalpha():
            return ""
        tagged = self.wordnet.sense_tagged
        entries = self.wordnet.analyses([form])
        best = max(entries, key=lambda entry: tagged[entry.senses.start], default=None)
        return best.lemma if best else form
