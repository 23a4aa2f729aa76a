"""Gives the passages at a few places of a long text, without tokenising all that lies between."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import dropwhile, islice, pairwise, takewhile

from polyseme.text.passages import PASSAGE_TOKENS, SENTENCE_TOKENS, Passage, passages, sentences
from polyseme.text.tokens import Token, Tokenize

_FIRST_REACH = 1500  # characters
_PIECE = re.compile(r".{1,200}\S*", re.DOTALL)
_SPACE = re.compile(r"\s")


def passages_at(
    text: str, spans: Iterable[tuple[int, int]], tokenize: Tokenize
) -> Iterator[Passage]:
    """Exactly those of `passages(text)` that overlap the `spans`: runs of tokens, in order."""
    found, reached = passages(text, tokenize), 0
    for start, end in spans:
        if restart := _opening(text, reached, start, tokenize):
            found = passages(text, partial(_tokens, start=restart, tokenize=tokenize))
        while reached < end and (passage := next(found, None)):
            reached = passage.tokens[-1].end
            if reached > start:
                yield passage


def _opening(text: str, reached: int, wanted: int, tokenize: Tokenize) -> int | None:
    """A place shortly before `wanted` where a passage opens, whatever text comes before it."""
    reach = _FIRST_REACH
    while 2 * reach < wanted - reached:
        if space := _SPACE.search(text, wanted - reach, wanted):
            run = sentences(text, _tokens(text, space.start(), tokenize))
            whole = islice(takewhile(lambda each: each[0].start <= wanted, run), 1, None)
            # Cuts in a long sentence depend on where it began, so only a real end can be trusted.
            for first, second in pairwise(islice(dropwhile(_may_be_cut, whole), 1, None)):
                if not _may_be_cut(first) and len(first) + len(second) > PASSAGE_TOKENS:
                    return second[0].start
        reach *= 4
    return None


def _may_be_cut(sentence: list[Token]) -> bool:
    return len(sentence) >= SENTENCE_TOKENS // 2


def _tokens(text: str, start: int, tokenize: Tokenize) -> Iterator[Token]:
    """A piece at a time, since a slice to the end would copy the text. No token has a space."""
    for piece in _PIECE.finditer(text, start):
        at = piece.start()
        for token in tokenize(piece.group()):
            yield Token(at + token.start, at + token.end, token.text, token.form)
