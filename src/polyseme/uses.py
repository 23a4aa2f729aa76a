"""One use of a word: what the methods that learn a user's senses look at."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.text.passages import Passage, passages
from polyseme.text.tokens import Tokenize, tokenize


class Use(NamedTuple):
    passage: Passage
    span: tuple[int, int]
    """First token and end, exclusive, within the passage."""

    @property
    def start(self) -> int:
        return self.passage.tokens[self.span[0]].start

    @property
    def end(self) -> int:
        return self.passage.tokens[self.span[1] - 1].end

    def before(self, characters: int) -> str:
        """Up to that much of the document before the word."""
        return self.passage.text[max(self.start - characters, 0) : self.start]

    def after(self, characters: int) -> str:
        return self.passage.text[self.end : self.end + characters]


def token_span(passage: Passage, start: int, end: int) -> tuple[int, int] | None:
    """The passage's tokens that overlap those characters, if any do."""
    first = bisect_right(passage.tokens, start, key=lambda token: token.end)
    stop = bisect_left(passage.tokens, end, key=lambda token: token.start)
    return (first, stop) if first < stop else None


def use_at(text: str, start: int, end: int, tokenize: Tokenize = tokenize) -> Use:
    for passage in passages(text, tokenize):
        if span := token_span(passage, start, end):
            return Use(passage, span)
    raise InputError(f"there is no word at {start}-{end}")
