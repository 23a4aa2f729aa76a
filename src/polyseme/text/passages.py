"""Groups tokens into sentences, and sentences into passages that the encoder reads at once."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import groupby
from typing import Any

from polyseme.text import function_words
from polyseme.text.tokens import TITLES, Token, Tokenize, follows_initial, tokenize

# The encoder was trained on whole sentences, packed to about 72 tokens and seldom over 100.
PASSAGE_TOKENS = 72
SENTENCE_TOKENS = 100

_STOPS = frozenset([".", "!", "?", "...", "。", "।", "؟"])
_CLOSERS = frozenset("\"')]")
_PAUSES = frozenset([",", ";", ":", "--", "—", "–", "(", ")", "、", "،"])
_CONJUNCTIONS = frozenset(
    "and but or then while whereas because although though when after before until so".split()
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|[\f\u2029]")


class Case(IntEnum):
    """What a token's letter case says about it."""

    LOWER = 0
    CAPITAL = 1
    ACRONYM = 2
    UNKNOWN = 3
    """Nothing: the text around it is all capitals, all lower case, or a headline."""


@dataclass(slots=True, eq=False)
class Passage:
    """A run of sentences from one document. Positions in it count tokens."""

    text: str
    """The whole document."""
    tokens: list[Token] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    sentence_starts: list[int] = field(default_factory=list)
    cache: dict[object, Any] = field(default_factory=dict)
    """Work that several methods share, keyed by whoever does it."""

    def add(self, sentence: list[Token]) -> None:
        self.sentence_starts.append(len(self.tokens))
        self.tokens += sentence
        self.cases += _cases(sentence)

    def openers(self) -> set[int]:
        """The first word of each sentence, whose capital says nothing."""
        found = set()
        for position in self.sentence_starts:
            while position < len(self.tokens) and not self.tokens[position].form[:1].isalnum():
                position += 1
            found.add(position)
        return found - {len(self.tokens)}

    def capitals(self) -> list[bool]:
        """Which tokens start with a capital or, where case says nothing, surely would."""
        flags = [case in (Case.CAPITAL, Case.ACRONYM) for case in self.cases]
        if Case.UNKNOWN in self.cases:
            titles = [token.form.rstrip(".") in TITLES for token in self.tokens]
            for i, token in enumerate(self.tokens):
                if self.cases[i] is Case.UNKNOWN and token.form[:1].isalpha():
                    flags[i] = token.form == "i" or any(titles[max(i - 1, 0) : i + 1])
        return flags

    def clause(
        self, first: int, end: int, before: int | None, after: int | None
    ) -> tuple[int, int]:
        """The part of a span's sentence that leaves out the tokens `before` and `after`."""
        start = max(position for position in self.sentence_starts if position <= first)
        stop = min(p for p in [*self.sentence_starts, len(self.tokens)] if p >= end)
        if before is not None and before >= start:
            start = self._cut(before, first)
        if after is not None and after < stop:
            stop = self._cut(end - 1, after)
        return start, stop

    def _cut(self, left: int, right: int) -> int:
        """The strongest break between two tokens; of equals, the nearest to halfway."""
        middle = (left + right + 1) / 2
        return max(
            range(left + 1, right + 1),
            key=lambda i: (_break_strength(self.text, self.tokens, i), -abs(i - middle)),
        )


def passages(text: str, tokenize: Tokenize = tokenize) -> Iterator[Passage]:
    """Every token of `text` is in exactly one passage."""
    passage = Passage(text)
    for sentence in sentences(text, tokenize(text)):
        if passage.tokens and len(passage.tokens) + len(sentence) > PASSAGE_TOKENS:
            yield passage
            passage = Passage(text)
        passage.add(sentence)
    if passage.tokens:
        yield passage


def sentences(text: str, tokens: Iterable[Token]) -> Iterator[list[Token]]:
    """Sentences; one of more than SENTENCE_TOKENS comes in parts, cut at its strongest breaks."""
    sentence: list[Token] = []
    stopped = False
    for token in tokens:
        if sentence:
            last = sentence[-1]
            gap = token.start - last.end
            if stopped and len(sentence) > 1 and follows_initial(sentence, len(sentence) - 1):
                stopped = token.form in function_words.ALWAYS
            if (stopped and (gap or _can_open(token.text[0]))) or (
                gap and _BLANK_LINE.search(text, last.end, token.start)
            ):
                yield sentence
                sentence = []
                stopped = False
            elif len(sentence) == SENTENCE_TOKENS:
                cut = max(
                    range(SENTENCE_TOKENS // 2, SENTENCE_TOKENS),
                    key=lambda i: (_break_strength(text, sentence, i), i),
                )
                yield sentence[:cut]
                sentence = sentence[cut:]
        sentence.append(token)
        stopped = token.form in _STOPS or (stopped and token.form in _CLOSERS)
    if sentence:
        yield sentence


def _can_open(character: str) -> bool:
    """A capital, or a letter of a script that has none."""
    return character.isalpha() and not character.islower()


def _break_strength(text: str, tokens: list[Token], position: int) -> int:
    """How likely it is that a new clause starts at `position`."""
    before, token = tokens[position - 1], tokens[position]
    if before.form == ";":
        return 8
    if before.end == token.start and before.form not in _PAUSES:
        return -1
    return (
        3 * (before.form in _PAUSES)
        + 2 * (token.form in _CONJUNCTIONS)
        + 2 * any(end in text[before.end : token.start] for end in "\r\n")
        + (token.form in ("the", "that", "which", "who"))
    )


def _cases(sentence: list[Token]) -> list[Case]:
    words = [token.text for token in sentence if token.text[0].isalpha()]
    long_words = [word for word in words if len(word) > 3]
    headline = len(long_words) >= 3 and all(word[0].isupper() for word in long_words)
    if headline or all(map(str.isupper, words)) or all(map(str.islower, words)):
        return [Case.UNKNOWN] * len(sentence)
    cases = []
    for upper, group in groupby(sentence, key=lambda token: token.text.isupper()):
        run = [token.text for token in group]
        if not upper:
            cases += [Case.CAPITAL if word[0].isupper() else Case.LOWER for word in run]
        elif sum(map(len, run)) > 6:  # too long for acronyms, so it is emphasis
            cases += [Case.UNKNOWN] * len(run)
        else:
            cases += [Case.ACRONYM if len(word) > 1 else Case.CAPITAL for word in run]
    return cases
