"""Merges words into a pseudoword, so that nothing but context tells which of them a use was."""

import re
from collections.abc import Iterator
from functools import lru_cache

from polyseme.errors import InputError
from polyseme.inventory.vocabulary import TaughtWord, Vocabulary
from polyseme.language import Language
from polyseme.text.tokens import spelling

MASK = "pseudoword"
"""What every form of the words becomes, always in lower case."""

_GAP = re.compile(r"([\s。]+)")
# While a text is rewritten, a mark stands for each form: a word's number between two NULs.
_MARK = re.compile(r"\0(\d*)\0")
_OTHER_FORM = "\0\0"
# "An eye" and "the eyes' colour" would give away how the word is spelt.
_AN = re.compile(r"\b([aA])[nN](?=[^\w\0]+\0)")
_POSSESSIVE = re.compile(r"(?<=\0)['’´`](?:[sS]\b|(?![\w'’]))")


class Pseudoword:
    def __init__(self, name: str, language: Language) -> None:
        """`name` is two or more words with slashes between them."""
        self.name, self.language = name, language
        self.words = [word.strip() for word in name.split("/")]
        self._spellings = [spelling(word, language.tokenize) for word in self.words]
        if len(self.words) < 2 or not all(
            any(map(str.isalnum, word)) and len(word.split()) == 1 for word in self.words
        ):
            raise InputError(f"{name!r} is no pseudoword; join single words, as in city/home")
        forms = [form for each in self._spellings for form in language.stems(each)]
        self._forms = frozenset(forms)
        if len(self._forms) < len(forms):
            raise InputError(f"{name!r} has forms of the same word; choose different words")
        self._parts = frozenset(" ".join(forms).split())
        self._vocabulary = Vocabulary(list(map(TaughtWord, forms)), language)
        self._marked = lru_cache(1 << 14)(self._mark)

    def split(self, text: str) -> tuple[list[str], list[int | None]]:
        """The text between the words' forms, and for each form its word's number.

        That is None unless it is the word as named, whatever its letter case.
        """
        text = "".join(map(self._marked, _GAP.split(text.replace("\0", " "))))
        if self.language.code == "en" and "\0" in text:
            text = _POSSESSIVE.sub("'s", _AN.sub(r"\1", text))
        parts = _MARK.split(text)
        return parts[::2], [int(number) if number else None for number in parts[1::2]]

    def _mark(self, chunk: str) -> str:
        if self._parts.isdisjoint(_readings(self.language, chunk)):
            return chunk
        parts, done = [], 0
        for start, end, mark in sorted(self._find(chunk)):
            if start >= done:
                parts += [chunk[done:start], mark]
                done = end
        return "".join(parts) + chunk[done:]

    def _find(self, chunk: str) -> Iterator[tuple[int, int, str]]:
        language, matched = self.language, set[int]()
        tokens = list(language.tokenize(chunk))
        for _, first, stop in self._vocabulary.matches(tokens, loosely=True):
            start, end = tokens[first].start, tokens[stop - 1].end
            form = spelling(chunk[start:end], language.tokenize)
            named = form in self._spellings and language.is_word(tokens, first, stop)
            yield start, end, f"\0{self._spellings.index(form)}\0" if named else _OTHER_FORM
            matched.update(range(first, stop))
        # A web address is one token, but the methods that count terms look inside it.
        for i, token in enumerate(tokens):
            if i not in matched and not self._forms.isdisjoint(language.terms(token.text)):
                yield token.start, token.end, _OTHER_FORM


@lru_cache(1 << 18)
def _readings(language: Language, chunk: str) -> tuple[str, ...]:
    """Every word that a chunk could hold. Pseudowords share this, which is most of the work."""
    stems = (stem for token in language.tokenize(chunk) for stem in language.stems(token.form))
    return (*stems, *language.terms(chunk))
