"""Reads the rows of comma, semicolon or tab separated text, and of Excel workbooks."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from polyseme.errors import InputError
from polyseme.formats.documents import read_lines

MAX_BYTES = 256 * 2**20
WORKBOOKS = (".xlsx", ".xlsm")
Row = tuple[int, list[str]]
IsHeader = Callable[[list[str]], bool]

_DELIMITERS = "\t;,"  # rarest in prose first, which settles ties
_SAMPLE_LINES = 100
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"((?:[^"]++|"")*+)"(?![^\t\r\n])')
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")


def read_rows(path: Path, is_header: IsHeader | None = None) -> Iterator[Row]:
    """The line on which each row starts, and its cells as written. Empty rows are dropped.

    If given, `is_header` picks the delimiter or the sheet under which some row is a header.
    Otherwise they are the delimiter that splits most lines, and the first sheet with content.
    """
    if path.suffix.lower() in _OTHER_WORKBOOKS:
        raise InputError(f"{path}: save this workbook as .xlsx or as UTF-8 CSV")
    if path.suffix.lower() in WORKBOOKS:
        return iter(_from_workbook(path, is_header))
    return iter(_from_text(path, is_header))


def read_text(path: Path) -> str:
    """A whole UTF-8 file, with its line ends as they are."""
    _check_file(path)
    with path.open("rb") as file:
        return "".join(line for _, line in read_lines(file, str(path)))


def _check_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: no such file")
    if path.is_dir():
        raise InputError(f"{path}: this is a folder, not a file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: this file can have at most {MAX_BYTES // 2**20} MB")


def _from_text(path: Path, is_header: IsHeader | None) -> list[Row]:
    lines = io.StringIO(read_text(path), newline="").readlines()
    if lines and (declared := re.fullmatch(r'"?sep=([^"\r\n])"?[,;\s]*', lines[0], re.IGNORECASE)):
        delimiter, lines[0] = declared[1], "\n"
    else:
        delimiter = _find_delimiter(lines, is_header)
    if delimiter != "\t" or _quotes_its_cells("".join(lines)):
        return _split(path, lines, delimiter)
    split = enumerate((line.rstrip("\r\n").split("\t") for line in lines), 1)
    return [(number, cells) for number, cells in split if _has_content(cells)]


def _quotes_its_cells(text: str) -> bool:
    """Spreadsheets quote tab-separated cells. Scripts don't, so their quotes are text."""
    if '"' in _QUOTED_CELL.sub("", text):
        return False
    cells = _QUOTED_CELL.findall(text)
    if any("\t" in cell and re.search("[\r\n]", cell) for cell in cells):  # rows between two quotes
        return False
    # Quotes around plain sentences alone are speech: a program would have had no need of them.
    return any(" " not in cell or re.search('[",;\t\r\n]', cell) for cell in cells)


def _find_delimiter(lines: list[str], is_header: IsHeader | None) -> str:
    splits = dict.fromkeys(_DELIMITERS, 0)
    for line in islice(filter(str.strip, lines), _SAMPLE_LINES):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter))
            if is_header and is_header(cells):
                return delimiter
            splits[delimiter] += len(cells) > 1
    return max(splits, key=splits.__getitem__)


def _split(path: Path, lines: list[str], delimiter: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    rows, number = [], 1
    try:
        for cells in reader:
            if _has_content(cells):
                rows.append((number, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}:{number}: a quote in this row is not closed where its cell ends, or the cell "
            f'is too long ({error}); within a quoted cell, write " as ""'
        ) from error
    return rows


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
                    sheets[sheet.title] = [(n, cells) for n, cells in rows if _has_content(cells)]
        except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
            raise InputError(f"{path}: not a readable Excel workbook ({error})") from error
    return sheets


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")  # Excel's escape, which openpyxl leaves in
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _has_content(cells: list[str]) -> bool:
    return any(map(str.strip, cells))
