"""Reads small files whole: their text, or the rows of delimited text and of Excel workbooks."""

import io
import warnings
from collections.abc import Iterator
from pathlib import Path

from polyseme.errors import InputError
from polyseme.formats.delimited import IsHeader, Row, has_content, read_delimited
from polyseme.formats.lines import Lines, open_bytes

MAX_BYTES = 256 * 2**20
WORKBOOKS = (".xlsx", ".xlsm")
OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")


def read_rows(
    path: Path, is_header: IsHeader | None = None, encoding: str | None = None
) -> Iterator[Row]:
    """Rows as `read_delimited` gives them, up to the first bad one.

    Of a workbook, `is_header` picks the sheet. Otherwise it is the first with content.
    """
    if path.suffix.lower() in OTHER_WORKBOOKS:
        raise InputError(f"{path}: save this workbook as .xlsx or as UTF-8 CSV")
    if path.suffix.lower() in WORKBOOKS:
        yield from _from_workbook(path, is_header)
        return
    for row in read_delimited(whole_lines(path, encoding), is_header):
        if isinstance(row, InputError):
            raise row
        yield row


def read_text(path: Path, encoding: str | None = None) -> str:
    """A whole file, with its line ends as they are."""
    _check_file(path)
    with open_bytes(path) as file:
        return Lines(file, str(path), encoding).whole(MAX_BYTES)


def whole_lines(path: Path, encoding: str | None = None) -> Lines:
    """The lines of a file that is known to be text, and within the limit."""
    return Lines(io.BytesIO(read_text(path, encoding).encode()), str(path))


def _check_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: no such file")
    if path.is_dir():
        raise InputError(f"{path}: this is a folder, not a file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: this file can have at most {MAX_BYTES // 2**20} MB")


def _from_workbook(path: Path, is_header: IsHeader | None) -> list[Row]:
    sheets = _read_sheets(path)
    headed = [
        name for name, rows in sheets.items() if is_header and any(is_header(c) for _, c in rows)
    ]
    if len(headed) > 1:
        raise InputError(f"{path}: the sheets {headed} each have such a table; merge them into one")
    return sheets[headed[0]] if headed else next(filter(None, sheets.values()), [])


def _read_sheets(path: Path) -> dict[str, list[Row]]:
    import openpyxl

    _check_file(path)
    sheets = {}
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which go unread
        try:
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs understate them
                    rows = enumerate(([_cell(value) for value in row] for row in sheet.values), 1)
                    sheets[sheet.title] = [(n, cells) for n, cells in rows if has_content(cells)]
        except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
            raise InputError(f"{path}: not a readable Excel workbook ({error})") from error
    return sheets


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")  # Excel's escape, which openpyxl leaves in
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
