"""What goes into a tagger, and what comes out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from numbers import Integral
from typing import Any, NamedTuple

from polyseme.errors import InputError
from polyseme.inventory.sense import Sense

PARTS_OF_SPEECH = ("n", "v", "a", "r")
MAX_CHARACTERS = 100_000_000


@dataclass(frozen=True, slots=True)
class Target:
    """A span to disambiguate. Offsets count code points, and `end` is exclusive."""

    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
    id: str | None = field(default=None, repr=False, compare=False)
    """The caller's name for it, as in a key file."""

    def __post_init__(self) -> None:
        for name, offset in ("start", self.start), ("end", self.end):
            if isinstance(offset, bool) or not isinstance(offset, int | Integral):
                raise InputError(f"a target's {name} must be a whole number, not {offset!r}")
        if not isinstance(self.lemma, str | None):
            raise InputError(f"a target's lemma must be a string, not {self.lemma!r}")
        if self.pos is not None and self.pos not in PARTS_OF_SPEECH:
            raise InputError(f"a target's pos must be one of n, v, a, r, not {self.pos!r}")


@dataclass(frozen=True, slots=True)
class Document:
    """A text, with the spans to tag if not all of its words."""

    text: str
    targets: Sequence[Target] | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    """The caller's own data, which tagging leaves alone."""
    text_field: str = field(default="text", repr=False, compare=False)
    """Which of `fields`, if any, holds the text."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"the text must be a string, not {type(self.text).__name__}")
        if len(self.text) > MAX_CHARACTERS:
            raise InputError(f"a document can have at most {MAX_CHARACTERS:,} characters")
        if self.targets is not None:  # they may come as mappings, or be readable only once
            object.__setattr__(self, "targets", tuple(map(read_target, self.targets)))
        for target in self.targets or ():
            if target.start >= target.end:
                raise InputError(f"target {target.start}-{target.end} must end after it starts")
            if target.start < 0 or target.end > len(self.text):
                raise InputError(
                    f"target {target.start}-{target.end} is outside the text, "
                    f"which has {len(self.text)} characters"
                )


def read_target(given: object) -> Target:
    """A Target from itself, or from a mapping with its fields."""
    if isinstance(given, Target):
        return given
    fields = {str(k).lower(): v for k, v in given.items()} if isinstance(given, Mapping) else {}
    if not {"start", "end"} <= fields.keys():
        raise InputError(f'a target must have a "start" and an "end", unlike {given!r:.80}')
    # pandas writes whole numbers as 2.0 when their column has a gap.
    start, end = (
        int(offset) if isinstance(offset, float) and offset.is_integer() else offset
        for offset in (fields["start"], fields["end"])
    )
    name = None if fields.get("id") is None else str(fields["id"])
    return Target(start, end, fields.get("lemma") or None, fields.get("pos") or None, name)


class Alternative(NamedTuple):
    sense: Sense
    confidence: float


class Ballot(NamedTuple):
    """One method's part in a decision. Its `sense` is None if it abstained."""

    method: str
    sense: Sense | None
    probability: float
    """What the vote would give `sense` on this method's word alone."""
    confidence: float
    """The method's own measure of how much it had to go on."""
    evidence: tuple[str, ...]


@dataclass(slots=True)
class Word:
    """A span of the text and its sense, or the reason that it has none."""

    start: int
    end: int
    text: str
    lemma: str | None
    pos: str | None
    sense: Sense | None
    confidence: float
    """The probability that the likeliest sense is right; 0 when there are no candidates."""
    alternatives: tuple[Alternative, ...] = ()
    """The likeliest senses other than `sense`, best first."""
    reason: str | None = None
    votes: tuple[Ballot, ...] = ()
    """Empty unless an explanation was asked for."""


Results = Iterable[tuple[Document, Iterable[Word]]]
"""What `Tagger.stream` yields."""


def with_targets(document: Document, words: Iterable[Word]) -> Iterator[tuple[Target | None, Word]]:
    """Each word, with the target that it answers, if any."""
    return zip(document.targets or repeat(None), words, strict=False)


def in_order(document: Document, words: Iterable[Word]) -> Iterable[Word]:
    """As they stand in the text, which targets need not."""
    return words if document.targets is None else sorted(words, key=lambda word: word.start)
