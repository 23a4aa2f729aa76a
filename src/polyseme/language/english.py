"""English, whose lemmas come from WordNet."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from polyseme.inventory.wordnet import WordNet
from polyseme.language.recognition import Recogniser
from polyseme.text import function_words
from polyseme.text.passages import Passage
from polyseme.text.tokens import Token, fold, tokenize

_WORD = re.compile(r"[^\W_]++(?:[\u0300-\u036f\u00ad][^\W_]*+)*+")
_GAPS = {code: " " for code in range(128) if not _WORD.match(chr(code))}
# The last are what apostrophes leave of contractions.
_STOP_WORDS = (function_words.ALWAYS | function_words.SOMETIMES).union(
    """not also very just only too more most then here now many much however
    ll re ve don doesn didn isn wasn aren weren hasn haven hadn couldn wouldn shouldn""".split()
)


class English:
    """A form gets one lemma whatever its context, which is fast enough for a whole corpus."""

    code = "en"

    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        self._recogniser = Recogniser(wordnet)
        self._term = lru_cache(1 << 18)(self._find_term)

    def tokenize(self, text: str) -> Iterator[Token]:
        return tokenize(text)

    def terms(self, text: str) -> list[str]:
        # The same words, three times as fast.
        words = text.translate(_GAPS).split() if text.isascii() else _WORD.findall(text)
        return list(map(self._term, words))

    def stems(self, form: str) -> tuple[str, ...]:
        word = form.rstrip(".")
        stems = [word]
        for base, pos in self.wordnet.base_forms(word):
            listed = {entry.pos for entry in self.wordnet.entries(base)}
            # A word that WordNet lacks inflects as a noun or a verb, unless that spells another.
            if pos in listed or (pos in "nv" and not self.wordnet.analyses([word])):
                stems.append(base)
        return tuple(dict.fromkeys(stems))

    def cues(self, before: str, after: str) -> set[str]:
        return set()

    def is_word(self, tokens: Sequence[Token], first: int, end: int) -> bool:
        return True

    def foreign(self, passage: Passage) -> list[tuple[int, int]]:
        return self._recogniser.foreign(passage)

    def _find_term(self, word: str) -> str:
        form = fold(word)
        if not 1 < len(form) < 40 or form in _STOP_WORDS or not form[0].isalpha():
            return ""
        best = self.wordnet.commonest(form)
        return best.lemma if best else form
