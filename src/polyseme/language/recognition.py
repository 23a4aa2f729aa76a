"""Tells English from other languages by its words, at a fraction of the encoder's cost.

Identifiers that go by letter sequences misjudge headlines, names and chat, which must keep their
senses. The weights here were chosen on Europarl, and on English tweets, chat, web text and MASC.
"""

import unicodedata
from functools import cache, lru_cache
from itertools import pairwise
from string import ascii_letters

from polyseme.inventory.wordnet import WordNet
from polyseme.text import function_words
from polyseme.text.passages import Passage
from polyseme.text.tokens import fold

_PLAINLY_FOREIGN = -2.7
_PLAINLY_ENGLISH = 1.5
_ONLY_ENGLISH = 2.0
_UNKNOWN = -0.7
_NEIGHBOURS = "ca cs da de es fi fr hr hu id it nl no pl pt ro sv tr".split()
_GRAMMAR = (function_words.ALWAYS | function_words.SOMETIMES).union(
    "not oh ah ha ya hi hey ok lol omg u ur im dont cant didnt gonna wanna".split()
)
_SURELY_ENGLISH = frozenset("the The and that with this from they were it It which you".split())


@cache
def _stop_words() -> list[set[str]]:
    from stopwordsiso import stopwords

    return list(map(stopwords, _NEIGHBOURS))


class Recogniser:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._evidence = lru_cache(1 << 16)(self._weigh)

    def foreign(self, passage: Passage) -> list[tuple[int, int]]:
        tokens = passage.tokens
        sentences = list(pairwise([*passage.sentence_starts, len(tokens)]))
        # A word counts once, or "ja ja ja ja" would be a language.
        scores = [self._score({t.text for t in tokens[first:end]}) for first, end in sentences]
        # A short sentence says little, so it takes after its neighbours.
        least = _PLAINLY_ENGLISH if sum(scores) <= 2 * _PLAINLY_FOREIGN else _PLAINLY_FOREIGN
        return [
            (tokens[first].start, tokens[end - 1].end)
            for (first, end), score in zip(sentences, scores, strict=True)
            if score <= least
        ]

    def _score(self, words: set[str]) -> float:
        """Roughly the log odds that these are an English sentence's."""
        if len(words & _SURELY_ENGLISH) > len(words) / 12 + 0.5:  # as most are: no lookups
            return len(words)
        weights = list(map(self._evidence, words))
        if min(weights) >= _UNKNOWN:  # with no surer sign, it may be slang or jargon
            return 0.6 * sum(weights)
        if _ONLY_ENGLISH not in weights:
            # "Das Kind hat den Ball" has English words, but the grammar of one other language.
            forms = {word.lower() for word in words if word.isalpha() and word not in ascii_letters}
            unknown = {w.lower() for w, weight in zip(words, weights, strict=True) if weight < 0}
            for own in _stop_words():
                telling, fitting = len((forms & own) - _GRAMMAR), len(forms & (own | unknown))
                if telling > 1 and fitting >= (0.6 if telling > 2 else 0.75) * len(forms) > 2:
                    return min(sum(weights), _PLAINLY_FOREIGN)
        return sum(weights)

    def _weigh(self, word: str) -> float:
        word = word.replace("’", "'")
        if not word.replace("'", "").isalpha():
            return 0
        if not (word.isascii() or unicodedata.name(word[0], "").startswith("LATIN")):
            # Where words are not spaced, one token is several. A lone Greek letter is a symbol.
            caseless = unicodedata.category(word[0]) == "Lo"
            return -min(len(word), 6) if caseless else -1.5 * (len(word) > 1)
        lower = word.lower()
        shared = any(lower in own for own in _stop_words())
        if lower in _GRAMMAR:
            return 0.5 if shared else _ONLY_ENGLISH
        if len(word) == 1:
            return -0.5 * shared * word.islower() if word.isascii() else -1
        entries = self._wordnet.analyses([fold(word)])
        common = any(map(self._wordnet.count, entries))
        if shared or not (entries or word.isascii()):
            return 0 if common and word.isascii() else -1.5 if word.islower() else -0.75
        if entries:
            return (1.5 if common else 0.3) * (len(word) > 2 and word.isascii())
        return _UNKNOWN if word.islower() else -0.15  # a name belongs to any language
