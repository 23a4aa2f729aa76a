"""Reads CoNLL-U: sentences whose tokens are rows of ten columns."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.examples import Example

FORM, LEMMA, MISC = 1, 2, 9
_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d+))?")


class Row(NamedTuple):
    line: int
    columns: list[str]
    span: tuple[int, int] | None
    """Where a word is in its sentence's text. The words of a contraction share its span."""

    def misc(self) -> dict[str, str]:
        """With keys in lower case."""
        pairs = (part.partition("=") for part in self.columns[MISC].split("|"))
        return {key.strip().lower(): value.strip() for key, _, value in pairs}


class Sentence(NamedTuple):
    comments: list[str]
    rows: list[Row]
    text: str
    """The tokens, with a space after each unless it has SpaceAfter=No."""


def read_sentences(lines: Iterable[tuple[int, str]], name: str) -> Iterator[Sentence]:
    comments: list[str] = []
    rows: list[Row] = []
    for number, line in lines:
        line = line.lstrip("\ufeff").rstrip("\r\n")
        if line.startswith("#"):
            comments.append(line)
        elif line.strip():
            columns = line.rstrip().split("\t")
            if len(columns) != MISC + 1 or not _ID.fullmatch(columns[0]):
                raise InputError(
                    f"{name}:{number}: a CoNLL-U row is a number and nine more columns, "
                    "separated by tabs"
                )
            rows.append(Row(number, columns, None))
        elif rows:
            yield _sentence(comments, rows)
            comments, rows = [], []
    if rows:
        yield _sentence(comments, rows)


def labelled_words(sentences: Iterable[Sentence], name: str) -> Iterator[Example]:
    """The words that have `Sense=` or `senseid=` in their MISC column."""
    for _, rows, text in sentences:
        for row in rows:
            misc = row.misc()
            if row.span and (sense := misc.get("sense") or misc.get("senseid")):
                word = row.columns[FORM if row.columns[LEMMA] == "_" else LEMMA]
                yield Example(word, sense, text, *row.span, None, f"{name}:{row.line}")


def _sentence(comments: list[str], rows: list[Row]) -> Sentence:
    parts, placed, size, span, covered = [], [], 0, (0, 0), 0
    for row in rows:
        first, last, empty = re.findall(_ID, row.columns[0])[0]
        if not empty and int(first) > covered:
            parts.append(row.columns[FORM] + " " * (row.misc().get("spaceafter") != "No"))
            span, covered = (size, size + len(row.columns[FORM])), int(last or 0)
            size += len(parts[-1])
        placed.append(row if empty or last else row._replace(span=span))
    return Sentence(comments, placed, "".join(parts).removesuffix(" "))
