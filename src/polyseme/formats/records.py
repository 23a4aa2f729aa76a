"""Makes documents of records: the objects of JSON Lines, and the rows of a table."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, starmap
from typing import Any

from polyseme.errors import InputError
from polyseme.formats.delimited import SAMPLE_LINES, Row, has_content, read_delimited
from polyseme.formats.lines import Lines
from polyseme.formats.reading import field_name, free_name
from polyseme.results import Document

Record = tuple[int, Any]
"""A line number, and the fields that start there."""

JSON_START = re.compile(r'\s*(\{\s*("|$)|\[\s*\{\s*")')
_DEEPEST = 100
_LABEL = re.compile(r"\s*+[\w/-]*+\s*+", re.ASCII)
_INDENTED = re.compile(r"\s*+(\[\s*+\{?|\{)\s*+")


class NoTextColumn(InputError):
    """A table lacks the column that should hold its text."""


def find_field(keys: Iterable[str], name: str) -> str | None:
    if name in keys:
        return name
    return next((key for key in keys if field_name(key) == field_name(name)), None)


def no_text(keys: Iterable[str], text_field: str) -> str:
    return f'"{text_field}" is missing; name one of {list(keys)!r:.200} with --text-field'


def as_document(name: str, text_field: str, found: Record | InputError) -> Document | InputError:
    if isinstance(found, InputError):
        return found
    number, record = found
    try:
        if (key := find_field(record, text_field)) is None:
            raise InputError(no_text(record, text_field))
        if record[key] is None:
            raise InputError(f'"{key}" is null')
        targets = record.get(find_field(record, "targets"))
        if not isinstance(targets, list | None):
            raise InputError('"targets" must be a list of objects with "start" and "end"')
        return Document(record[key], targets, record, key)
    except InputError as error:
        return InputError(f"{name}:{number}: {error}")


def json_objects(lines: Lines, **options: Any) -> Iterator[Record | InputError]:
    """`options` are those of `json.loads`."""
    if any(map(_INDENTED.fullmatch, lines.peek(1))):  # every line would be an error
        raise lines.error(1, "each line must be one whole JSON object (JSON Lines)")
    decoder = json.JSONDecoder(**options)
    # No loop, whose variable would keep a second copy of a long document.
    return filter(None, starmap(partial(_json_object, lines, decoder), lines))


def _json_object(
    lines: Lines, decoder: json.JSONDecoder, number: int, line: str
) -> Record | InputError | None:
    # A mark inside the file is left by joining files that each had one.
    if not (line := line.lstrip("\ufeff")) or line.isspace():
        return None
    try:
        lines.check(number, line)
        record = decoder.decode(line)
    except InputError as error:
        return error
    except json.JSONDecodeError as error:
        column = min(error.pos, len(line.rstrip())) + 1
        problem = f"broken JSON at column {column} ({error.msg}); each line must be one object"
        return lines.error(number, problem)
    except (ValueError, RecursionError) as error:
        return lines.error(number, f"unreadable JSON ({error})")
    if not isinstance(record, dict | tuple):
        return lines.error(number, "each line must be one whole JSON object (JSON Lines)")
    if line.count("[") + line.count("{") > _DEEPEST and _too_deep(record):
        return lines.error(number, f"JSON can be nested {_DEEPEST} deep at most")
    return number, record


def _too_deep(record: object) -> bool:
    """Python reads more levels than it can write again, or send to another process."""
    level: list[Any] = [record]
    for _ in range(_DEEPEST):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [each for each in chain(*inside) if isinstance(each, dict | list)]
    return bool(level)


def has_header(lines: Lines, text_field: str) -> bool:
    """Of a file that may be prose, whose commas part no cells below its first line."""
    first, *rest = (line[:100_000] for line in lines.peek(SAMPLE_LINES))
    rows = [re.split("[\t;,]", first), *(line.split("\t") for line in rest if "\t" in line)]
    return any(_is_header(text_field, [cell.strip('"\r\n') for cell in row]) for row in rows)


def table_records(lines: Lines, text_field: str) -> Iterator[Record | InputError]:
    """The rows below the header, which is the first row that names `text_field`."""
    rows = read_delimited(lines, partial(_is_header, text_field))
    above = []
    for row in islice(rows, SAMPLE_LINES):
        if isinstance(row, InputError):
            raise row
        if _is_header(text_field, row[1]):
            break
        above.append(row)
    else:
        if above:
            raise _no_column(lines, above, text_field)
        return
    header = list(map(field_name, row[1]))
    if header.count(field_name(text_field)) > 1:
        raise lines.error(row[0], f'the column "{text_field}" is there twice; rename one')
    column = header.index(field_name(text_field))
    full = [(n, cells) for n, cells in above if 1 < _filled(header) <= _filled(cells)]
    if full:
        below = list(islice(rows, SAMPLE_LINES))
        if _holds_labels(below, column):  # "text" was a value, as in a column of message types
            raise _no_column(lines, full, text_field)
        rows = chain(below, rows)
    for number, cells in full:  # a title, unless the whole sheet has been sorted
        if " " in "".join(cells[column:]):
            yield lines.error(number, "this row is above the header; move it below, or remove it")
    yield from _below_header(lines, row[1], rows, text_field)


def _below_header(
    lines: Lines, header: list[str], rows: Iterator[Row | InputError], text_field: str
) -> Iterator[Record | InputError]:
    plain = sorted(map(field_name, header))
    names, column = _columns(header, text_field)
    for row in rows:
        if isinstance(row, InputError):
            yield row
            continue
        number, cells = row
        if len(cells) <= column:
            yield lines.error(number, f'this row ends before its "{text_field}" column')
        elif len(cells) > len(names) and (
            has_content(cells[len(names) :]) or cells[column + 1].startswith(" ")
        ):
            yield lines.error(
                number,
                f"this row has {len(cells):,} cells, and the header {len(names):,}; put a text "
                "that has a comma, semicolon or tab in double quotes",
            )
        elif len(plain) > 1 and sorted(field_name(cell[:200]) for cell in cells) == plain:
            # Joined files have several headers, and each speaks for the rows below it.
            names, column = _columns(cells, text_field)
        else:
            yield number, _fields(names, cells)


def _is_header(text_field: str, cells: list[str]) -> bool:
    return find_field(cells, text_field) is not None


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _no_column(lines: Lines, rows: list[Row], text_field: str) -> NoTextColumn:
    number, cells = max(rows, key=lambda row: _filled(row[1]))
    return NoTextColumn(f"{lines.name}:{number}: the column {no_text(cells, text_field)}")


def _holds_labels(rows: list[Row | InputError], column: int) -> bool:
    """Whether at least half of a column's cells are single words."""
    cells = ["".join(row[1][column : column + 1]) for row in rows if isinstance(row, tuple)]
    return 2 * sum(bool(_LABEL.fullmatch(cell)) for cell in cells) >= len(cells)


def _columns(header: list[str], text_field: str) -> tuple[list[str], int]:
    """Distinct names, so that no cell is lost, and which column has the text."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.replace("\ufeff", "").strip() or f"column {number}"
        if name in names or field_name(name) == "targets":  # a cell is no list of spans
            name = free_name(f"{name} {number}" if f"input_{name}" in names else name, names)
        names[name] = None
    return list(names), list(map(field_name, header)).index(field_name(text_field))


def _fields(names: list[str], cells: list[str]) -> dict[str, str]:
    cells += [""] * (len(names) - len(cells))
    return {
        name: cell
        for number, (name, cell) in enumerate(zip(names, cells, strict=False), 1)
        if cell or name != f"column {number}"
    }
