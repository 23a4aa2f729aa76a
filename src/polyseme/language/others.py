"""Languages other than English, from simplemma's lemmas, Stopwords ISO and jieba's segments."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

import regex
import stopwordsiso
from simplemma import lemmatize
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from polyseme.errors import InputError
from polyseme.extras import require
from polyseme.text.tokens import Token

# A Chinese character is a token, so that a user's word need not be one of the segmenter's.
_TOKEN = regex.compile(
    r"\p{Han}|\d+(?:[.,:]\d+)+|[\w--\p{Han}--_][[\w\u00ad]--\p{Han}--_]*|[^\s\p{Cf}]", regex.V1
)
_UNSPACED = {"ja", "th"}
_LONGEST_TERM = 40
_SEGMENTER_REACH = 8  # characters on each side that can bear on a boundary


def _codes() -> frozenset[str]:
    return (SUPPORTED_LANGUAGES | stopwordsiso.langs()) - _UNSPACED


@lru_cache(1 << 16)
def _fold(text: str) -> str:
    """Unlike in English, accents stay: Spanish "papa" is not "papá"."""
    lower = unicodedata.normalize("NFKC", text).replace("İ", "i").lower()
    return "".join(c for c in lower if unicodedata.category(c) not in ("Cf", "Cs"))


class Spaced:
    """A language written with spaces. It can lack lemmas or stop words."""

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

    def is_word(self, tokens: Sequence[Token], first: int, end: int) -> bool:
        return True

    def is_foreign(self, sentence: Sequence[Token]) -> bool:
        return False

    def _words(self, text: str) -> list[str]:
        words: list[str] = _TOKEN.findall(text)
        return words

    def _find_term(self, word: str) -> str:
        form = _fold(word)
        if form in self._stop_words or not form[:1].isalpha() or len(form) >= _LONGEST_TERM:
            return ""
        return self.stems(form)[:2][-1]


class Chinese(Spaced):
    def __init__(self) -> None:
        super().__init__("zh")
        self._cut = require("rjieba", "zh").cut

    def is_word(self, tokens: Sequence[Token], first: int, end: int) -> bool:
        """中医 is a word in 看中医 and in 中医学院, but not in 其中医生. 本 is none in 日本."""
        start = max(first - _SEGMENTER_REACH, 0)
        near = tokens[start : end + _SEGMENTER_REACH]
        # Spaces that the writer put in are boundaries too.
        parts = [
            t.text + " " * (u.start > t.end)
            for t, u in zip(near, [*near[1:], near[-1]], strict=True)
        ]
        left = len("".join(parts[: first - start]))
        right = len("".join(parts[: end - start]).rstrip())
        bounds = {0, *accumulate(map(len, self._words("".join(parts))))}
        if left in bounds and right in bounds:
            return True
        opens_or_closes = left in bounds or right in bounds
        return right - left > 1 and opens_or_closes and bounds.isdisjoint(range(left + 1, right))

    def _words(self, text: str) -> list[str]:
        words: list[str] = self._cut(text.encode(errors="replace").decode())
        return words
