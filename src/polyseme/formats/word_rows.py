"""A row for each word, with its document's fields beside it: the shape of TSV and Parquet.

Which fields get a column is known only where the file is put together. So the pieces are lines of
JSON: an object for each document, and then an array for each of its words.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from polyseme.formats.jsonl import dumps, is_result
from polyseme.formats.reading import field_name, free_name
from polyseme.results import Document, Results, Target, Word, with_targets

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
    "members": str,
}
OTHER: dict[str, type] = {"other_fields": str}

_TAKEN = COLUMNS | OTHER
_LONGEST_REPEATED = 1000
_SURROGATE = re.compile("[\ud800-\udfff]")
_FORMULA = re.compile(r"[\t\r]|\s*+(?![-+]?\d+([.,]\d+)?([eE][-+]?\d+)?\Z)[-=+@]")
# The second is for a spreadsheet that is also set to split at commas and semicolons.
_NEEDS_QUOTES = re.compile(r'["\t\r\n]|[,;]\s*+[-=+@]')


def row_pieces(results: Results, first: int) -> Iterator[str]:
    for number, (document, words) in enumerate(results, first):
        yield _line(_renamed(own_fields(document)))
        for target, word in with_targets(document, words):
            yield _line([number, *_cells(word, target)])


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
    """The first document settles which fields have a column."""
    rows = read_word_rows(pieces)
    _, names = next(rows, (None, {}))
    out.write(f"{_tabbed([*COLUMNS, *names, *OTHER])}\n".encode())
    last, own = None, ""
    for word, fields in rows:
        if fields is not last:
            placed = {name: value for name, value in fields.items() if name in names}
            last, own = fields, _tabbed(spread(fields, placed, names))
        if word:
            out.write(f"{_tabbed(word)}\t{own}\n".encode())


def _tabbed(values: Iterable[object]) -> str:
    return "\t".join(["" if value is None else _cell(value) for value in values])


def _cell(value: object) -> str:
    if type(value) in (int, float):
        return str(value)
    if _FORMULA.match(text := as_text(value)):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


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


def _renamed(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        free_name(name, fields) if field_name(name) in _TAKEN else name: value
        for name, value in fields.items()
    }


def _cells(word: Word, target: Target | None) -> list[object]:
    sense = word.sense
    facts = (sense.label, sense.definition, sense.synset) if sense else (None, None, None)
    alternatives = "; ".join(f"{other} {p:.3f}" for other, p in word.alternatives)
    votes = "; ".join(f"{v.method} {v.sense or '-'} {v.probability:.3f}" for v in word.votes)
    found = word.start, word.end, word.text, word.lemma, word.pos, sense, word.confidence
    members = "; ".join(sense.members) if sense else ""
    rest = word.reason, alternatives or None, votes or None, target and target.id, members or None
    return [*found, *facts, *rest]
