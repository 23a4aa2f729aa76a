"""Reads the user's labelled examples from a table, JSON Lines or Python objects."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

from polyseme.errors import InputError
from polyseme.examples import Example
from polyseme.formats.conllu import labelled_words
from polyseme.formats.delimited import Row
from polyseme.formats.lines import Lines, lines_of, read_text
from polyseme.formats.reading import InputFormat, field_name, format_of
from polyseme.formats.records import JSON_START, json_objects
from polyseme.formats.spreadsheets import Table, delimited_table, is_workbook, workbook_table

_COLUMNS = ("word", "sense", "text", "start", "end", "definition")
_OPTIONAL = _COLUMNS[3:]
_GAPS = ("NA", "NaN", "nan", "NULL", "None")  # as R, databases and scripts write an empty cell
_FORMULA_ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")
_OFFSET = re.compile(r"([-+]?\d{1,18})([.,]0{1,2})?")  # with three zeros, it may mean thousands
_PROBLEMS_SHOWN = 10

Examples = str | PathLike[str] | Iterable[Mapping[str, Any] | Sequence[Any]]
"""A file, or rows."""
Found = Iterator[Example | InputError]


def read_examples(path: Path, encoding: str | None = None) -> list[Example]:
    """The examples of a CSV, TSV, xlsx, JSON Lines or CoNLL-U file of at most 256 MB.

    One error names the bad rows together.
    """
    found = list(_from_file(path, encoding))
    if problems := [str(item) for item in found if isinstance(item, InputError)]:
        raise InputError.listing(problems, _PROBLEMS_SHOWN)
    if not found:
        raise InputError(f"{path}: this file has no examples")
    return [item for item in found if isinstance(item, Example)]


def gather_examples(examples: Examples) -> list[Example]:
    if isinstance(examples, str | PathLike):
        return read_examples(Path(examples))
    return [as_example(row, f"example {i}") for i, row in enumerate(examples, 1)]


def as_example(record: Mapping[str, Any] | Sequence[Any], origin: str) -> Example:
    """A checked Example from one, a mapping with its fields, or (word, sense, text).

    An Example that has an origin keeps it.
    """
    fields: Iterable[tuple[object, object]]
    if isinstance(record, Example):
        origin = record.origin or origin
    if hasattr(record, "_asdict"):  # any named tuple, such as a row of a data frame
        fields = record._asdict().items()
    elif isinstance(record, Mapping):
        fields = record.items()
    elif isinstance(record, tuple | list) and len(record) in (3, 5, 6):
        fields = zip(_COLUMNS, record, strict=False)
    else:
        raise InputError(
            f"{origin}: an example is (word, sense, text) or a dict with those keys, "
            f"unlike {record!r:.80}"
        )
    example = _parse(fields, origin)
    if isinstance(example, InputError):
        raise example
    return example


def _from_file(path: Path, encoding: str | None) -> Found:
    if is_workbook(path):
        return _from_table(path, workbook_table(path, _is_header))
    lines, kind = lines_of(read_text(path, encoding), path), format_of(path)
    if kind is InputFormat.CONLLU:
        return labelled_words(lines)
    if kind is InputFormat.JSONL or any(map(JSON_START.match, lines.peek(1))):
        return _from_json_lines(lines)
    return _from_table(path, delimited_table(lines, _is_header))


def _parse(fields: Iterable[tuple[object, object]], origin: str) -> Example | InputError:
    try:
        return _example(_known(fields), origin)
    except InputError as error:
        return InputError(f"{origin}: {error}")


def _known(fields: Iterable[tuple[object, Any]]) -> dict[str, Any]:
    known = {}
    for key, value in fields:
        if (name := field_name(key)) in known:
            raise InputError(f'"{name}" is there twice; rename or remove one')
        if name in _COLUMNS:
            known[name] = value
    return known


def _example(fields: dict[str, Any], origin: str) -> Example:
    word, sense, text, start, end, definition = (
        _string(name, fields.get(name)) for name in _COLUMNS
    )
    if not word or not sense:
        raise InputError(f'"{"sense" if word else "word"}" is missing')
    if not text and not definition:
        raise InputError('"text" is missing, and there is no "definition"')
    low, high = _span(start.strip(), end.strip(), text) if start or end else (None, None)
    return Example(word.strip(), sense.strip(), text, low, high, definition.strip() or None, origin)


def _string(name: str, value: object) -> str:
    """A field as it is written, or "" if it is blank."""
    if isinstance(value, Real) and not isinstance(value, bool):
        return "" if (number := str(value)) == "nan" else number.removesuffix(".0")
    if value is None:
        return ""
    if not isinstance(value, str):
        raise InputError(f'"{name}" must be text or a number, unlike {value!r:.80}')
    if value in _FORMULA_ERRORS:
        raise InputError(f'"{name}" holds the spreadsheet error {value}')
    if re.search("[\ud800-\udfff]", value):
        raise InputError(f'"{name}" holds half of a surrogate pair, which is not a character')
    return "" if value.isspace() or (name in _OPTIONAL and value in _GAPS) else value


def _span(start: str, end: str, text: str) -> tuple[int, int]:
    if not start or not end:
        raise InputError('give both "start" and "end", or neither')
    if not ((first := _OFFSET.fullmatch(start)) and (last := _OFFSET.fullmatch(end))):
        raise InputError(
            f'"start" and "end" must be plain whole numbers, unlike {start!r:.40} and {end!r:.40}'
        )
    low, high = int(first[1]), int(last[1])
    if not 0 <= low < high <= len(text):
        raise InputError(
            f"start {low} and end {high} mark no word within the text's {len(text):,} characters "
            "(count from 0, and end after the word)"
        )
    if (marked := text[low:high]) != marked.strip():
        raise InputError(
            f"start {low} and end {high} mark {marked!r:.60}, which has a space at its edge "
            "(any space before the text counts too)"
        )
    return low, high


def _from_json_lines(lines: Lines) -> Found:
    # Pairs, since a dict would hide a repeated key.
    for found in json_objects(lines, object_pairs_hook=tuple):
        if isinstance(found, InputError):
            yield found
        else:
            yield _parse(found[1], f"{lines.name}:{found[0]}")


def _is_header(cells: list[str]) -> bool:
    names = set(map(field_name, cells))
    return {"word", "sense"} <= names and not names.isdisjoint({"text", "definition"})


def _from_table(path: Path, table: Table) -> Found:
    above, sections = table
    if above and not sections:
        number, cells = max(above, key=lambda row: len({*map(field_name, row[1])} & {*_COLUMNS}))
        raise InputError(
            f'{path}:{number}: expected a header with the columns "word", "sense" and "text" '
            f'(or "definition"), and found {cells!r:.200}'
        )
    for number, names, rows in sections:
        try:
            _known((name, None) for name in names)
        except InputError as error:
            raise InputError(f"{path}:{number}: the column {error}") from error
        yield from _above_header(path, names, above)
        yield from _below_header(path, names, rows)
        above = []


def _above_header(path: Path, names: list[str], rows: list[Row]) -> Found:
    """A title is passed over, but sorting a whole sheet leaves examples here too."""
    for number, cells in rows:
        example = _parse(zip(names, cells, strict=False), "")
        if isinstance(example, Example) and example.word.lower() in example.text.lower():
            yield InputError(f"{path}:{number}: this example is above the header; move it below")


def _below_header(path: Path, names: list[str], rows: list[Row]) -> Found:
    delimited = not is_workbook(path)
    width = max(len(names), min((len(cells) for _, cells in rows), default=0))
    column = names.index("word")
    words = {cells[column].strip() for _, cells in rows if column < len(cells)} - {""}
    for number, cells in rows:
        origin = f"{path}:{number}"
        if delimited and (spilt := _spill(names, cells, width)):
            yield InputError(
                f"{origin}: a cell seems to spill into the next column, at {spilt!r:.60}; put a "
                "text that has a comma, semicolon or tab in double quotes, with no space before "
                "them, and name every column"
            )
        elif delimited and (swallowed := _swallowed(names, cells, words)):
            yield InputError(
                f"{origin}: a quote is not closed, and takes in the row {swallowed!r:.60}"
            )
        else:
            yield _parse(zip(names, cells, strict=False), origin)


def _spill(names: list[str], cells: list[str], width: int) -> str | None:
    """The cell, if any, that looks like the rest of a text after an unquoted delimiter."""
    padded = any(
        cell.startswith(" ")
        for name, cell in zip(names, cells, strict=False)
        if name in ("word", "sense")
    )
    for before, name, cell in zip(names, [*names[1 : len(cells)], ""], cells[1:], strict=False):
        if before in ("text", "definition") and cell.strip():
            continues = re.match(r" +[^\s\d]", cell) and not padded
            if not name or continues or len(cells) > width:
                return cell
    return next(filter(str.strip, cells[len(names) :]), None)


def _swallowed(names: list[str], cells: list[str], words: set[str]) -> str | None:
    """The line within a quoted cell, if any, that looks like a row of its own."""
    for line in (line for cell in cells for line in cell.splitlines()[1:]):
        parts = re.split(r"[,;](?! )", line)
        row = dict(zip(names, parts, strict=False))
        if len(parts) >= 3 and row.get("word") in words and row.get("sense", "").strip():
            return line
    return None
