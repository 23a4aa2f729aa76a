"""Writes results in every output format.

A format is two steps. The first turns documents into pieces, and depends on nothing but each
document and its number, so it can run anywhere. The second puts pieces into one file.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from polyseme.errors import InputError
from polyseme.formats.conllu_writer import conllu_pieces
from polyseme.formats.csv_writer import csv_pieces, write_csv
from polyseme.formats.jsonl import jsonl_pieces
from polyseme.formats.key import key_pieces
from polyseme.formats.page import page_pieces, write_page
from polyseme.formats.parquet import write_parquet
from polyseme.formats.reading import OTHER_WORKBOOKS, WORKBOOKS, unpacked_name
from polyseme.formats.table import table_pieces
from polyseme.formats.word_rows import row_pieces, write_tsv
from polyseme.results import Results


class OutputFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"
    CONLLU = "conllu"
    PARQUET = "parquet"
    KEY = "key"
    HTML = "html"

    @property
    def suffix(self) -> str:
        return ".txt" if self is OutputFormat.TABLE else f".{self}"


_SUFFIXES = {
    ".key.txt": OutputFormat.KEY,
    ".ndjson": OutputFormat.JSONL,
    ".json": OutputFormat.JSONL,
    ".htm": OutputFormat.HTML,
} | {format.suffix: format for format in OutputFormat}


def _concatenate(pieces: Iterable[bytes], out: BinaryIO) -> None:
    if not out.isatty():
        out.writelines(pieces)
        return
    for piece in pieces:  # someone is waiting
        out.write(piece)
        out.flush()


class _Writer(NamedTuple):
    pieces: Callable[[Results, int], Iterator[str]]
    assemble: Callable[[Iterable[bytes], BinaryIO], None] = _concatenate


_WRITERS = {
    OutputFormat.TABLE: _Writer(table_pieces),
    OutputFormat.JSONL: _Writer(jsonl_pieces),
    OutputFormat.CSV: _Writer(csv_pieces, write_csv),
    OutputFormat.TSV: _Writer(row_pieces, write_tsv),
    OutputFormat.CONLLU: _Writer(conllu_pieces),
    OutputFormat.PARQUET: _Writer(row_pieces, write_parquet),
    OutputFormat.KEY: _Writer(key_pieces),
    OutputFormat.HTML: _Writer(page_pieces, write_page),
}


def format_for(path: Path) -> OutputFormat | None:
    """The format that a file's name asks for, if any."""
    name = unpacked_name(path)
    if name.endswith(WORKBOOKS + OTHER_WORKBOOKS):
        raise InputError(f"{path}: for a spreadsheet, name a .csv file; otherwise give --format")
    return next((format for suffix, format in _SUFFIXES.items() if name.endswith(suffix)), None)


def render(format: OutputFormat, results: Results, first: int) -> bytes:
    """A shard, which is of use only to `join`. Its documents are numbered from `first`.

    A shard holds whole documents and is in memory, at up to 600 bytes a word (more in CSV). So
    a huge document is better `encoded`.
    """
    shard = BytesIO()
    shard.writelines(encoded(format, results, first))
    return shard.getvalue()


def join(format: OutputFormat, shards: Iterable[bytes], out: BinaryIO) -> None:
    """Writes a whole file from what `render` or `encoded` gave, holding one shard at a time."""
    _WRITERS[format].assemble(chain.from_iterable(map(BytesIO, shards)), out)


def encoded(format: OutputFormat, results: Results, first: int) -> Iterator[bytes]:
    """As `render`, but word by word, so a document takes no more memory than its text."""
    # JSON can carry half of a surrogate pair, and the backslash form is its JSON escape.
    pieces = _WRITERS[format].pieces(results, first)
    return (piece.encode(errors="backslashreplace") for piece in pieces)
