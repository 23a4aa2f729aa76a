"""Reads a small table whole, from a workbook or delimited text, and finds its headers."""

import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from polyseme.errors import InputError
from polyseme.formats.delimited import IsHeader, Row, has_content, read_delimited
from polyseme.formats.lines import MAX_BYTES, Lines, check_file
from polyseme.formats.reading import OTHER_WORKBOOKS, WORKBOOKS, field_name

SHEET_ROWS = 2**20
_BYTES_A_CELL = 8


class Section(NamedTuple):
    """A header and the rows below it. Joined files have several."""

    line: int
    names: list[str]
    rows: list[Row]


class Table(NamedTuple):
    above: list[Row]
    """The rows above the first header, or all of them if there is none."""
    sections: list[Section]


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOKS + OTHER_WORKBOOKS


def delimited_table(lines: Lines, is_header: IsHeader) -> Table:
    return _table(read_delimited(lines, is_header), is_header)


def workbook_table(path: Path, is_header: IsHeader) -> Table:
    """The visible sheet that has a header or, failing that, the first with content."""
    tables = {name: _table(rows, is_header) for name, rows in _read_sheets(path).items() if rows}
    headed = [name for name, table in tables.items() if table.sections]
    if len(headed) > 1:
        raise InputError(f"{path}: the sheets {headed} each have such a table; merge them into one")
    return tables[headed[0]] if headed else next(iter(tables.values()), Table([], []))


def _table(rows: Iterable[Row | InputError], is_header: IsHeader) -> Table:
    above, sections = table = Table([], [])
    for row in rows:
        if isinstance(row, InputError):
            raise row
        if is_header(row[1]):
            sections.append(Section(row[0], list(map(field_name, row[1])), []))
        else:
            (sections[-1].rows if sections else above).append(row)
    return table


def _read_sheets(path: Path) -> dict[str, list[Row]]:
    import openpyxl

    if path.suffix.lower() in OTHER_WORKBOOKS:
        raise InputError(f"{path}: save this workbook as .xlsx or as UTF-8 CSV")
    check_file(path)
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which go unread
        try:
            _check_unpacked(sum(part.file_size for part in zipfile.ZipFile(file).infolist()))
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
            return {s.title: list(_rows(s)) for s in sheets if s.sheet_state == "visible"}
        except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
            raise InputError(f"{path}: not a readable Excel workbook ({error})") from error


def _rows(sheet: Any) -> Iterator[Row]:
    """A few bytes can name a far cell or repeat a long text, so what they stand for is counted."""
    sheet.reset_dimensions()  # some programs understate them
    size = 0
    for number, values in enumerate(sheet.values, 1):
        if number > SHEET_ROWS:
            raise ValueError(f"a sheet can have {SHEET_ROWS:,} rows")
        cells = ["" if value is None else _cell(value) for value in values]
        _check_unpacked(size := size + _BYTES_A_CELL * len(cells) + sum(map(len, cells)))
        if has_content(cells):
            yield number, cells


def _check_unpacked(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"unpacked, it can have at most {MAX_BYTES // 2**20} MB")


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")  # Excel's escape, which openpyxl leaves in
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
