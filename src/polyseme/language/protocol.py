"""All that the rest of Polyseme knows of a language."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from polyseme.text.passages import Passage
from polyseme.text.tokens import Token


class Language(Protocol):
    code: str
    """As in ISO 639."""

    def __hash__(self) -> int: ...

    def tokenize(self, text: str) -> Iterator[Token]: ...

    def terms(self, text: str) -> list[str]:
        """One for each word, in order: a content word's lemma, or "" for any other word."""
        ...

    def stems(self, form: str) -> tuple[str, ...]:
        """A token's form, then its base forms: "banks" is "bank", and "banker" is not."""
        ...

    def cues(self, before: str, after: str) -> set[str]:
        """Signs of a word's sense in the text beside it, which tokens and terms do not give."""
        ...

    def is_word(self, tokens: Sequence[Token], first: int, end: int) -> bool:
        """Whether those tokens are a word there, and no accident of their neighbours."""
        ...

    def foreign(self, passage: Passage) -> list[tuple[int, int]]:
        """The offsets of the sentences that are plainly in another language."""
        ...
