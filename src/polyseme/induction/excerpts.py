"""The text around a use, on one line, for people to read."""

import re

from polyseme.learning.lessons import Snippet
from polyseme.uses import Use

# No workbook can hold these as they are. The last is Excel's own escape for a carriage return.
_BLANKS = re.compile(r"(?:[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]|_x000D_)+")


def sentence(use: Use) -> Snippet:
    return _excerpt(use, *use.passage.clause(*use.span, None, None))


def passage(use: Use) -> Snippet:
    """The sentence and those next to it, as far as the encoder reads."""
    return _excerpt(use, 0, len(use.passage.tokens))


def _excerpt(use: Use, first: int, end: int) -> Snippet:
    text, tokens = use.passage.text, use.passage.tokens
    cuts = tokens[first].start, use.start, use.end, tokens[end - 1].end
    left, word, right = (_BLANKS.sub(" ", text[cuts[i] : cuts[i + 1]]) for i in range(3))
    return Snippet(left + word + right, len(left), len(left + word))
