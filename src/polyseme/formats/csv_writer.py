"""Writes CSV for a spreadsheet: the rows of TSV, each with its word's context."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from polyseme.formats.word_rows import COLUMNS, Dialect, row_pieces, word_cells, write_delimited
from polyseme.results import Document, Results, Target, Word

_COLUMNS = (*list(COLUMNS)[:4], "context", *list(COLUMNS)[4:], "members")
_LONGEST_WHOLE = 500
_EACH_SIDE = 100
_FIRST_WORD = re.compile(r"\A\S{0,20}\s")
_LAST_WORD = re.compile(r"\s\S{0,20}\Z")
_LONGEST_CELL = 32_000  # UTF-16 units; Excel's cells hold 32,767
# Where the list separator is a semicolon, a cell starts after each one and after each line break,
# whatever the quotes. A formula can do harm only with ( or |, so ";-)" and "- milk" are left alone.
_INNER_FORMULA = re.compile(r'[;\r\n](?="*+(?:=|[-+@][^;\r\n]*[(|]))')


def csv_pieces(results: Results, first: int) -> Iterator[str]:
    return row_pieces(results, first, _COLUMNS, _cells)


def write_csv(pieces: Iterable[bytes], out: BinaryIO) -> None:
    out.write(codecs.BOM_UTF8)  # or Excel misreads UTF-8
    write_delimited(pieces, out, _COLUMNS, Dialect(",", "\r\n", re.compile('[",;\t\r\n]'), _fitted))


def _cells(document: Document, word: Word, target: Target | None) -> list[object]:
    start, end, text, *rest = word_cells(document, word, target)
    members = "; ".join(word.sense.members) if word.sense else None
    return [start, end, text, _context(document.text, word), *rest, members]


def _context(text: str, word: Word) -> str:
    """A short text whole, or else an excerpt on one line, with the word in its middle."""
    if len(text) <= _LONGEST_WHOLE:
        return text
    left, right = max(word.start - _EACH_SIDE, 0), word.end + _EACH_SIDE
    before, after = text[left : word.start], text[word.end : right]
    if left:
        before = "…" + _FIRST_WORD.sub("", before).lstrip()
    if right < len(text):
        after = _LAST_WORD.sub("", after).rstrip() + "…"
    return " ".join((before + word.text + after).split())


def _fitted(text: str) -> str:
    text = _INNER_FORMULA.sub(r"\g<0>'", text)
    if 2 * len(text) > _LONGEST_CELL and len(units := text.encode("utf-16-le")) > 2 * _LONGEST_CELL:
        return units[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore") + "…"
    return text
