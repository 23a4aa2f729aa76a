"""Reads CoNLL-U: sentences whose tokens are rows of ten columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.examples import Example
from polyseme.formats.lines import Line, Lines
from polyseme.results import Document

FORM, LEMMA, MISC = 1, 2, 9
START = re.compile(r"# *(sent_id|newdoc id|generator) *=|1(-\d+)?(\t[^\t]+){9}$")
_LONGEST_SENTENCE = 100_000
_SENTENCE_ID = re.compile(r"# *sent_id *= *(.*)")
_FIRST_WORD = re.compile(r"1(-\d+)?\t")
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


@dataclass(frozen=True, slots=True)
class Tokenised(Document):
    """A sentence as a document, which keeps its rows for the output."""

    sentence: Sentence = field(kw_only=True, repr=False)


def read_conllu(lines: Lines, fields: dict[str, str]) -> Iterator[Document | InputError]:
    for found in _sentences(lines):
        if isinstance(found, InputError):
            yield found
        else:
            named = next(filter(None, map(_SENTENCE_ID.match, found.comments)), None)
            own = {**fields, "id": named[1].strip()} if named else fields
            yield Tokenised(found.text, fields=own, sentence=found)


def labelled_words(lines: Lines) -> Iterator[Example | InputError]:
    """The words and multiwords that have `Sense=` or `senseid=` in their MISC column."""
    for sentence in _sentences(lines):
        if isinstance(sentence, InputError):
            yield sentence
            continue
        _, rows, text = sentence
        ends = {row.misc().get("sensespan"): row.span[1] for row in rows if row.span}
        for row in rows:
            misc = row.misc()
            sense = misc.get("sense") or misc.get("senseid")
            if row.span and sense and "sensepart" not in misc:
                start, end = row.span
                word = row.columns[FORM if row.columns[LEMMA] == "_" else LEMMA]
                if "sensespan" in misc:
                    if (end := ends.pop(misc["sensespan"], 0)) <= start:
                        continue  # an earlier token has spoken for the multiword
                    word = misc.get("senselemma") or text[start:end]
                yield Example(word, sense, text, start, end, None, f"{lines.name}:{row.line}")


def _sentences(lines: Lines) -> Iterator[Sentence | InputError]:
    for block in _blocks(lines):
        try:
            yield _parse(block, lines)
        except InputError as error:
            yield error


def _blocks(lines: Lines) -> Iterator[list[Line]]:
    """Each sentence's lines, even if the blank line after it has been lost."""
    block: list[Line] = []
    size, has_words = 0, False
    for number, line in lines:
        line = line.lstrip("\ufeff").rstrip("\r\n")
        if has_words and (not line.strip() or _FIRST_WORD.match(line) or START.match(line)):
            yield block
            block, size, has_words = [], 0, False
        if line.strip():
            block.append((number, line))
            has_words |= not re.match(r"#|\d+[-.]\d+\t", line)
            lines.check_size(block[0][0], size := size + len(line))
            if len(block) > _LONGEST_SENTENCE:
                raise lines.error(number, f"a sentence can have {_LONGEST_SENTENCE:,} rows at most")
    if any(not line.startswith("#") for _, line in block):
        yield block


def _parse(block: list[Line], lines: Lines) -> Sentence:
    comments, rows = [], []
    for number, line in block:
        lines.check(number, line)
        if line.startswith("#"):
            comments.append(line)
            continue
        columns = line.rstrip().split("\t")
        if len(columns) != MISC + 1 or not _ID.fullmatch(columns[0]):
            raise lines.error(
                number, "a CoNLL-U row is a number and nine more columns, separated by tabs"
            )
        rows.append(Row(number, columns, None))
    return _sentence(comments, rows)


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
