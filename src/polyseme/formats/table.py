"""Writes aligned plain-text tables, for people to read."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TextIO
from unicodedata import east_asian_width

from polyseme.inventory.sense import Sense
from polyseme.results import Document, Results, Word

_HEADER = ("span", "word", "sense", "confidence", "meaning")
_ROWS_ALIGNED_AT_ONCE = 1000
_WIDEST_COLUMN = 40


def table_pieces(results: Results, first: int) -> Iterator[str]:
    for number, (document, words) in enumerate(results, first):
        yield "\n" * (number > 0)
        if title := _title(document):
            yield f"# {printable(title)}\n"
        rows = chain.from_iterable(map(shown_rows, words))
        if row := next(rows, None):
            yield from _aligned(chain([_HEADER, row], rows))


def write_rows(rows: Iterable[Sequence[str]], out: TextIO) -> None:
    out.writelines(_aligned(rows))


def _aligned(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    rows = (list(map(printable, row)) for row in rows)
    while block := list(islice(rows, _ROWS_ALIGNED_AT_ONCE)):
        columns = zip(*block, strict=True)
        widths = [min(max(map(_width, column)), _WIDEST_COLUMN) for column in columns]
        yield from ("  ".join(map(_padded, row, widths)).rstrip() + "\n" for row in block)


def _width(text: str) -> int:
    """A Chinese character takes two of a terminal's columns."""
    return len(text) + (0 if text.isascii() else sum(east_asian_width(c) in "WF" for c in text))


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))


def meaning(sense: Sense) -> str:
    """A user's own sense is its label, which the table already shows."""
    parts = sense.label * (sense.label != sense), sense.definition
    others = f" [+{len(sense.members) - 1}]" if len(sense.members) > 1 else ""
    return ": ".join(filter(None, parts)) + others


def percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{100 * fraction:.1f}"


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would take as a command."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(text.split()))


def _title(document: Document) -> str:
    fields = document.fields
    if not fields:
        return ""
    if fields.keys() == {"source"}:
        return str(fields["source"])
    opening = document.text[:70] + "..." * (len(document.text) > 70)
    return f"{fields['id']}: {opening}" if "id" in fields else opening


def shown_rows(word: Word) -> Iterator[Sequence[str]]:
    """The word, and then its alternatives and votes."""
    about = meaning(word.sense) if word.sense else word.reason or ""
    span = f"{word.start}-{word.end}"
    yield span, word.text, word.sense or "-", f"{word.confidence:.2f}", about
    for sense, confidence in word.alternatives:
        yield "", "", sense, f"{confidence:.2f}", meaning(sense)
    for method, vote, probability, _, evidence in word.votes:
        yield "", f"[{method}]", vote or "-", f"{probability:.2f}", ", ".join(evidence)
