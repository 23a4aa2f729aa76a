"""Streams the rows of comma, semicolon or tab separated text."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial

from polyseme.errors import InputError
from polyseme.formats.lines import Line, Lines
from polyseme.results import MAX_CHARACTERS

Row = tuple[int, list[str]]
IsHeader = Callable[[list[str]], bool]

SAMPLE_LINES = 100
_MOST_COLUMNS = 16_384  # as in a spreadsheet
_DELIMITERS = "\t;,"  # rarest in prose first, which settles ties
_PADDING = f'{_DELIMITERS}" \r\n'
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\s]*', re.IGNORECASE)
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"((?:[^"]++|"")*+)"(?![^\t\r\n])')
_OPEN_CELL = re.compile(r'(?<![^\t\r\n])"(?:[^"]++|"")*+\Z')
_QUOTING_LINES = 5000


def read_delimited(lines: Lines, is_header: IsHeader) -> Iterator[Row | InputError]:
    """The line on which each row starts, and its cells as written. Empty rows are dropped.

    The delimiter is the one under which some row is a header, or else that splits most lines.
    """
    sample = lines.peek(SAMPLE_LINES)
    delimiters = _DELIMITERS
    if sample and (declared := _DECLARATION.fullmatch(sample[0])):
        delimiters = declared[1]
        next(line for _, line in lines if line == sample[0])
    elif _has_title(sample, is_header):
        title = sample.pop(0)
        next(line for _, line in lines if line == title)
    delimiter, spaced = _find_dialect(sample, delimiters, is_header)
    del sample
    for row in _tabbed(lines) if delimiter == "\t" else _quoted(lines, delimiter, spaced):
        if isinstance(row, InputError):
            yield row
        elif len(row[1]) > _MOST_COLUMNS and is_header(row[1]):
            raise lines.error(row[0], f"a table can have at most {_MOST_COLUMNS:,} columns")
        elif has_content(row[1]):
            yield row


def has_content(cells: list[str]) -> bool:
    return any(map(str.strip, cells))


def _has_title(sample: list[str], is_header: IsHeader) -> bool:
    """Whether a sheet is named after its text column, as with "Review" above "id;review"."""
    if not sample or not is_header([sample[0].strip(_PADDING)]):
        return False
    below = next((line for line in sample[1:] if line.strip(_PADDING)), "")
    if re.search("[,;] ", below):  # "call, text, or write" is a row of a table with one column
        return False
    rows = (_split(below, delimiter) for delimiter in _DELIMITERS)
    return any(sum(map(bool, cells)) > 1 and is_header(cells) for cells in rows)


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=delimiter))


def _find_dialect(sample: list[str], delimiters: str, is_header: IsHeader) -> tuple[str, bool]:
    """The delimiter, and whether a space follows each, as people type it."""
    splits = dict.fromkeys(delimiters, 0)
    for i, line in enumerate(sample):
        for delimiter in delimiters:
            cells = _split(line, delimiter)
            if is_header([cell.strip('" ') for cell in cells]):
                seconds = (below.partition(delimiter)[2] for below in sample[i:])
                firsts = {cell[:1] for cell in (*cells[1:], *seconds)}
                return delimiter, firsts - {"", '"', "\r", "\n", delimiter} == {" "}
            splits[delimiter] += len(cells) > 1
    return max(splits, key=splits.__getitem__), False


def _tabbed(lines: Lines) -> Iterator[Row | InputError]:
    """What a quote means is settled by the rows from the first one on."""
    settled = False
    for number, line in lines:
        if not settled and (settled := '"' in line):
            lines.unread([(number, line)])
            if _quotes_its_cells(lines):
                yield from _quoted(lines, "\t")
            continue
        try:
            lines.check(number, line)
            yield number, line.rstrip("\r\n").split("\t")
        except InputError as error:
            yield error


def _quotes_its_cells(lines: Lines) -> bool:
    """Spreadsheets quote tab-separated cells. Scripts don't, so their quotes are text."""
    sample = lines.peek(_QUOTING_LINES)
    text = "".join(sample)
    cells = list(_QUOTED_CELL.finditer(text))
    cut = _OPEN_CELL.search(text, cells[-1].end() if cells else 0)
    if cut and not lines.ended:  # the sample stops within a cell
        text += '"'
        cells += _QUOTED_CELL.finditer(text, cut.start())
    if '"' in _QUOTED_CELL.sub("", text) or any(_spans_rows(text, cell) for cell in cells):
        return False
    # Quotes around plain sentences alone are speech: a program would have had no need of them.
    return any(" " not in cell[1] or re.search('[",;\t\r\n]', cell[1]) for cell in cells)


def _spans_rows(text: str, cell: re.Match[str]) -> bool:
    """Whether these are two stray quotes, with lines between them that each have cells."""
    parts = re.split("[\r\n]+", cell[1])
    if len(parts) == 1 or "\t" not in cell[1]:
        return False
    parts[0] += text[cell.start() - 1 : cell.start()]
    parts[-1] += text[cell.end() : cell.end() + 1]
    return all("\t" in part for part in parts)


def _quoted(lines: Lines, delimiter: str, spaced: bool = False) -> Iterator[Row | InputError]:
    taken: list[Line] = []
    size = retried = 0

    def feed() -> str:
        nonlocal size
        taken.append(line := next(lines))
        lines.check_size(taken[0][0], size := size + len(line[1]))
        return line[1]

    reader = partial(csv.reader, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    while True:
        taken, size = [], 0
        limit = csv.field_size_limit(MAX_CHARACTERS)  # it is global, so it is put back
        try:
            cells = next(reader(iter(feed, None)))
        except StopIteration:
            return
        except csv.Error:
            cells = None
        finally:
            csv.field_size_limit(limit)
        number = taken[0][0]
        try:
            if cells is None:
                lost = ""
                if number > retried:  # the rows that it took in get one more try
                    lines.unread(taken[1:])
                    retried = taken[-1][0]
                elif len(taken) > 1:
                    lost = f" (it runs to line {taken[-1][0]})"
                lines.check(*taken[0])
                raise lines.error(
                    number,
                    f"a quote in this row is not closed where its cell ends{lost}; "
                    'within a quoted cell, write " as ""',
                )
            while taken:
                lines.check(*taken.pop())
            yield number, cells
        except InputError as error:
            yield error
