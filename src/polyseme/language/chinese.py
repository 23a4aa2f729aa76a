"""Chinese, whose words and parts of speech come from jieba."""

from collections.abc import Sequence
from itertools import accumulate

import regex

from polyseme.extras import require
from polyseme.language.spaced import Spaced
from polyseme.text.tokens import Token

_SEGMENTER_REACH = 8  # characters on each side that can bear on a boundary
_PAUSE = regex.compile("[，。；！？,;!?]")
_SPACES = regex.compile(r"(?<=[^\x00-\x7f]) +| +(?=[^\x00-\x7f])")


class Chinese(Spaced):
    def __init__(self) -> None:
        super().__init__("zh")
        self._jieba = require("rjieba", "zh")

    def terms(self, text: str) -> list[str]:
        return super().terms(_unsegmented(text))

    def cues(self, before: str, after: str) -> set[str]:
        """The neighbours' parts of speech, and the clause's characters on each side."""
        before, after = _unsegmented(before)[-20:], _unsegmented(after)[:20]
        *_, second, first = "start", "start", *self._tags(before)
        third, fourth, *_ = *self._tags(after), "end", "end"
        return {
            f"({first}) _",
            f"_ ({third})",
            f"({first}) _ ({third})",
            f"({second}) ({first}) _",
            f"_ ({third}) ({fourth})",
            *(f"{character} ... _" for character in _PAUSE.split(before)[-1][-6:]),
            *(f"_ ... {character}" for character in _PAUSE.split(after)[0][:8]),
        }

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
        words: list[str] = self._jieba.cut(_whole(text))
        return words

    def _tags(self, text: str) -> list[str]:
        return [tag for _, tag in self._jieba.tag(_whole(text))]


def _unsegmented(text: str) -> str:
    """Examples are often segmented already, and new text is not. Both must read alike."""
    return str(_SPACES.sub("", text))


def _whole(text: str) -> str:
    """Without halves of surrogate pairs, which jieba refuses."""
    return text.encode(errors="replace").decode()
