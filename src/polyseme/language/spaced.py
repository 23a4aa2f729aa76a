"""Languages written with spaces, from simplemma's lemmas and Stopwords ISO's lists."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex
import stopwordsiso
from simplemma import lemmatize
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from polyseme.errors import InputError
from polyseme.text.passages import Passage
from polyseme.text.tokens import Token

# A Chinese character is a token, so that a user's word need not be one of the segmenter's.
_TOKEN = regex.compile(
    r"\p{Han}|\d+(?:[.,:]\d+)+|[\w--\p{Han}--_][[\w\u00ad]--\p{Han}--_]*|[^\s\p{Cf}]", regex.V1
)
_UNSPACED = {"ja", "th"}
_LONGEST_TERM = 40


def _codes() -> frozenset[str]:
    return (SUPPORTED_LANGUAGES | stopwordsiso.langs()) - _UNSPACED


@lru_cache(1 << 16)
def _fold(text: str) -> str:
    """Unlike in English, accents stay: Spanish "papa" is not "papá"."""
    lower = unicodedata.normalize("NFKC", text).replace("İ", "i").lower()
    return "".join(c for c in lower if unicodedata.category(c) not in ("Cf", "Cs"))


class Spaced:
    """Some have lemmas and no stop words, or the reverse."""

    def __init__(self, code: str) -> None:
        if code not in _codes():
            raise InputError(f"unknown language {code!r}; choose {', '.join(sorted(_codes()))}")
        self.code = code
        self._stop_words = stopwordsiso.stopwords("no" if code in ("nb", "nn") else code)
        self._lemmas = "nb" if code == "no" else code
        self._term = lru_cache(1 << 18)(self._find_term)

    def tokenize(self, text: str) -> Iterator[Token]:
        for match in _TOKEN.finditer(text):
            yield Token(match.start(), match.end(), match.group(), _fold(match.group()))

    def terms(self, text: str) -> list[str]:
        return [self._term(word) for word in self._words(text) if word[0].isalnum()]

    def stems(self, form: str) -> tuple[str, ...]:
        if self._lemmas not in SUPPORTED_LANGUAGES or not 0 < len(form) < _LONGEST_TERM:
            return (form,)
        # German lists its nouns with their capital, and "Banken" is not the verb "banken".
        lemmas = (_fold(lemmatize(each, self._lemmas)) for each in (form, form.capitalize()))
        return tuple(dict.fromkeys([form, *lemmas]))

    def cues(self, before: str, after: str) -> set[str]:
        return set()

    def is_word(self, tokens: Sequence[Token], first: int, end: int) -> bool:
        return True

    def foreign(self, passage: Passage) -> list[tuple[int, int]]:
        return []

    def _words(self, text: str) -> list[str]:
        words: list[str] = _TOKEN.findall(text)
        return words

    def _find_term(self, word: str) -> str:
        form = _fold(word)
        if form in self._stop_words or not form[:1].isalpha() or len(form) >= _LONGEST_TERM:
            return ""
        return self.stems(form)[:2][-1]
