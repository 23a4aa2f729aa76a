"""The input formats, the names of their fields, and a user's choices in reading them."""

from collections.abc import Container
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from polyseme.errors import InputError
from polyseme.formats.lines import check_encoding


class InputFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"
    PARQUET = "parquet"
    CONLLU = "conllu"
    RAGANATO = "raganato"


SUFFIXES = {
    ".txt": InputFormat.TEXT,
    ".md": InputFormat.TEXT,
    ".jsonl": InputFormat.JSONL,
    ".ndjson": InputFormat.JSONL,
    ".json": InputFormat.JSONL,
    ".csv": InputFormat.CSV,
    ".tsv": InputFormat.TSV,
    ".parquet": InputFormat.PARQUET,
    ".conllu": InputFormat.CONLLU,
    ".data.xml": InputFormat.RAGANATO,
}
TABLES = InputFormat.CSV, InputFormat.TSV, InputFormat.PARQUET
WORKBOOKS = (".xlsx", ".xlsm")
OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")


@dataclass(frozen=True)
class Reading:
    """How to read files. With no `format`, each file's suffix or first line decides."""

    format: InputFormat | None = None
    text_field: str | None = None
    lines: bool = False
    encoding: str = "utf-8"
    skip_bad: bool = False

    def __post_init__(self) -> None:
        check_encoding(self.encoding)
        if self.format is not None:
            if self.format not in list(InputFormat):
                raise InputError(f"the formats are {', '.join(InputFormat)}, not {self.format!r}")
            object.__setattr__(self, "format", InputFormat(self.format))

    @property
    def column(self) -> str:
        return "text" if self.text_field is None else self.text_field

    def format_of(self, path: Path) -> InputFormat | None:
        """None if the content must decide. Spreadsheets save tab-separated tables as `.txt`."""
        named = format_of(path)
        return self.format or (None if named is InputFormat.TEXT and self.text_field else named)


def format_of(path: Path) -> InputFormat | None:
    """The format that a file's name says."""
    name = unpacked_name(path)
    return next((kind for suffix, kind in SUFFIXES.items() if name.endswith(suffix)), None)


def unpacked_name(path: Path) -> str:
    """In lower case, and without a final `.gz`."""
    return path.name.lower().removesuffix(".gz")


def field_name(key: object) -> str:
    """Spreadsheet exports often have "Text" for "text"."""
    return str(key).replace("\ufeff", "").strip().lower()


def free_name(name: str, taken: Container[str]) -> str:
    """What an input's field is called when its own name is taken."""
    while (name := f"input_{name}") in taken:
        pass
    return name
