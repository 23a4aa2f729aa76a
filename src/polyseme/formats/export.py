"""Writes examples files, in the formats that `formats.examples` reads."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from polyseme.errors import InputError
from polyseme.files import replacing
from polyseme.formats.jsonl import dumps
from polyseme.formats.spreadsheets import SHEET_ROWS

Record = dict[str, Any]
"""An example's columns, which include `text`, `start` and `end`."""

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")
_FORMULA = re.compile(r"[=+\-@][=+\-@\s]*")


def check_format(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: this file's name must end in one of {', '.join(_SUFFIXES)}")


def write_examples(path: Path, columns: Sequence[str], records: Iterable[Record]) -> None:
    """As they come, so that there can be any number. The suffix chooses the format."""
    check_format(path)
    suffix = path.suffix.lower()
    with replacing(path) as file:
        if suffix == ".xlsx":
            _write_workbook(file, columns, records)
        elif suffix == ".jsonl":
            for record in records:
                file.write(dumps({c: record[c] for c in columns}).encode() + b"\n")
        else:
            # Without a byte order mark, Excel misreads UTF-8.
            out = io.TextIOWrapper(file, "utf-8-sig", newline="")
            dialect = "excel" if suffix == ".csv" else "excel-tab"
            writer = csv.DictWriter(out, columns, dialect=dialect, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(map(_without_formulas, records))
            out.detach()


def _without_formulas(record: Record) -> Record:
    """A spreadsheet runs a cell that opens with = + - or @, and delimited text has no escape.

    So the text starts after those signs. Any other such cell gets a space, which reading drops.
    """
    signs = _FORMULA.match(record["text"], 0, record["start"])
    cells = record | {"text": record["text"][signs.end() if signs else 0 :]}
    cells |= {k: f" {v}" for k, v in cells.items() if isinstance(v, str) and _FORMULA.match(v)}
    shift = len(cells["text"]) - len(record["text"])
    return cells | {"start": record["start"] + shift, "end": record["end"] + shift}


def _write_workbook(file: BinaryIO, columns: Sequence[str], records: Iterable[Record]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("examples")
    sheet.freeze_panes = "A2"
    sheet.column_dimensions[get_column_letter(columns.index("text") + 1)].width = 120
    sheet.append(columns)

    def cell(value: object) -> Any:
        if not isinstance(value, str):
            return value
        made = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        made.data_type, made.number_format = "s", "@"  # never a formula, even once it is edited
        return made

    for number, record in enumerate(records, 2):
        if number > SHEET_ROWS:
            raise InputError(f"a workbook can have {SHEET_ROWS:,} rows; write CSV or JSON Lines")
        sheet.append([cell(record[column]) for column in columns])
    book.save(file)
