"""A row for each word, with its document's fields beside it: the shape of TSV, CSV and Parquet.

Which fields get a column is known only where the file is put together. So the pieces are lines of
JSON: an object for each document, and then an array for each of its words.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, BinaryIO, NamedTuple

from polyseme.formats.jsonl import dumps, is_result
from polyseme.formats.reading import field_name, free_name
from polyseme.results import Document, Results, Target, Word, with_targets

# Programs find the user's fields by position, after these, so a new column would break them.
COLUMNS: dict[str, type] = {
    "document": int,
    "start": int,
    "end": int,
    "text": str,
    "lemma": str,
    "pos": str,
    "sense": str,
    "confidence": float,
    "label": str,
    "definition": str,
    "synset": str,
    "reason": str,
    "alternatives": str,
    "votes": str,
    "target": str,
}
OTHER: dict[str, type] = {"other_fields": str}

_LONGEST_REPEATED = 1000
_SURROGATE = re.compile("[\ud800-\udfff]")
_FORMULA = re.compile(r"[\t\r]|\s*+(?![-+]?\d+([.,]\d+)?([eE][-+]?\d+)?\Z)[-=+@]")
# The second is for a spreadsheet that is also set to split at commas and semicolons.
_NEEDS_QUOTES = re.compile(r'["\t\r\n]|[,;]\s*+[-=+@]')


class Dialect(NamedTuple):
    delimiter: str
    line_end: str
    needs_quotes: re.Pattern[str]
    prepare: Callable[[str], str] = str

    def row(self, values: Iterable[object]) -> str:
        return self.delimiter.join(["" if value is None else self._cell(value) for value in values])

    def _cell(self, value: object) -> str:
        if type(value) in (int, float):
            return str(value)
        if _FORMULA.match(text := self.prepare(as_text(value))):
            text = f"'{text}"
        return '"' + text.replace('"', '""') + '"' if self.needs_quotes.search(text) else text


def word_cells(document: Document, word: Word, target: Target | None) -> list[object]:
    """Those of `COLUMNS`, after the document's number."""
    sense = word.sense
    facts = (sense.label, sense.definition, sense.synset) if sense else (None, None, None)
    alternatives = "; ".join(f"{other} {p:.3f}" for other, p in word.alternatives)
    votes = "; ".join(f"{v.method} {v.sense or '-'} {v.probability:.3f}" for v in word.votes)
    found = word.start, word.end, word.text, word.lemma, word.pos, sense, word.confidence
    return [*found, *facts, word.reason, alternatives or None, votes or None, target and target.id]


def row_pieces(
    results: Results,
    first: int,
    columns: Collection[str] = COLUMNS,
    cells: Callable[[Document, Word, Target | None], list[object]] = word_cells,
) -> Iterator[str]:
    taken = {*columns, *OTHER}
    for number, (document, words) in enumerate(results, first):
        yield _line(_renamed(own_fields(document), taken))
        for target, word in with_targets(document, words):
            yield _line([number, *cells(document, word, target)])


def read_word_rows(pieces: Iterable[bytes]) -> Iterator[tuple[list[Any], dict[str, Any]]]:
    """Each word's cells and its document's fields, after an empty row for that document.

    A long field comes with the first word only, or the output would grow as a square.
    """
    fields: dict[str, Any] = {}
    short = fields
    for piece in pieces:
        if isinstance(value := json.loads(piece.decode()), dict):
            fields = value
            short = {k: v for k, v in fields.items() if len(as_text(v)) <= _LONGEST_REPEATED}
            yield [], fields
        else:
            yield value, fields
            fields = short


def spread(fields: dict[str, Any], placed: dict[str, Any], names: Iterable[str]) -> list[Any]:
    """A cell for each name, and a last one for the fields that are not `placed`."""
    other = {k: v for k, v in fields.items() if k not in placed and v is not None}
    return [*map(placed.get, names), dumps(other) if other else None]


def as_text(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else dumps(value)


def write_tsv(pieces: Iterable[bytes], out: BinaryIO) -> None:
    write_delimited(pieces, out, COLUMNS, Dialect("\t", "\n", _NEEDS_QUOTES))


def write_delimited(
    pieces: Iterable[bytes], out: BinaryIO, columns: Collection[str], dialect: Dialect
) -> None:
    """The first document settles which fields have a column."""
    rows = read_word_rows(pieces)
    _, names = next(rows, (None, {}))
    out.write(f"{dialect.row([*columns, *names, *OTHER])}{dialect.line_end}".encode())
    last, own = None, ""
    for word, fields in rows:
        if fields is not last:
            placed = {name: value for name, value in fields.items() if name in names}
            last, own = fields, dialect.row(spread(fields, placed, names))
        if word:
            out.write(f"{dialect.row(word)}{dialect.delimiter}{own}{dialect.line_end}".encode())


def _line(value: object) -> str:
    line = dumps(value)
    return (line if line.isascii() else _SURROGATE.sub("\ufffd", line)) + "\n"


def own_fields(document: Document) -> dict[str, Any]:
    """The user's fields, without the text, the targets and an earlier result."""
    return {
        name: value
        for name, value in document.fields.items()
        if name != document.text_field
        and not (name == "words" and is_result(value))
        and not (field_name(name) == "targets" and document.targets is not None)
    }


def _renamed(fields: dict[str, Any], taken: Collection[str]) -> dict[str, Any]:
    return {
        free_name(name, fields) if field_name(name) in taken else name: value
        for name, value in fields.items()
    }
