"""The one reader: documents from files, folders or standard input, in every input format."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Self

from polyseme.errors import InputError
from polyseme.formats import conllu, parquet
from polyseme.formats.folders import files_below
from polyseme.formats.lines import STDIN as STDIN
from polyseme.formats.lines import Lines, numbered, open_bytes
from polyseme.formats.raganato import read_unlabelled
from polyseme.formats.reading import OTHER_WORKBOOKS, WORKBOOKS, format_of, unpacked_name
from polyseme.formats.reading import InputFormat as InputFormat
from polyseme.formats.reading import Reading as Reading
from polyseme.formats.records import (
    JSON_START,
    NoTextColumn,
    as_document,
    has_header,
    json_objects,
    table_records,
)
from polyseme.results import Document

AnyPath = str | os.PathLike[str]
Skipped = Callable[[InputError], None]
Progress = Callable[[int], None]
Found = Iterator[Document | InputError]

_USUAL = Reading()
_RECORDS_SAMPLED = 100
_CURES = {
    **dict.fromkeys((*WORKBOOKS, *OTHER_WORKBOOKS), "save it as UTF-8 CSV"),
    **dict.fromkeys((".doc", ".docx", ".odt", ".pdf"), "save it as plain text"),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"), "unpack it first"),
}


@dataclass(frozen=True)
class Documents:
    """The documents of some files. Each pass over them reads the files anew."""

    files: Sequence[Path]
    reading: Reading = _USUAL
    skipped: Skipped | None = None
    progress: Progress | None = None
    whole: bool = True
    """Whether this is all of a corpus, of which not every record may be bad."""

    def __iter__(self) -> Iterator[Document]:
        good = bad = False

        def skip(error: InputError) -> None:
            nonlocal bad
            bad = True
            if self.skipped:
                self.skipped(error)

        for document in read_documents(self.files, self.reading, skip, self.progress):
            good = True
            yield document
        if bad and not good and self.whole:
            raise InputError("every record was skipped, so there is no text to read")

    def only(self, file: Path) -> Self:
        return replace(self, files=[file], whole=self.whole and len(self.files) == 1)


def read(
    paths: AnyPath | Iterable[AnyPath],
    *,
    format: str | None = None,
    text_field: str | None = None,
    lines: bool = False,
    encoding: str = "utf-8",
    skip_bad: bool = False,
) -> Documents:
    """The documents of files and folders, read lazily and anew on each pass.

    The options are those of `polyseme tag`. With `skip_bad`, each bad record is a warning.
    """
    reading = Reading(format, text_field, lines, encoding, skip_bad)  # type: ignore[arg-type]
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Documents(find_files(map(Path, named), reading), reading, _warn)


def find_files(paths: Iterable[Path], reading: Reading = _USUAL) -> list[Path]:
    """Checks that each path exists, and replaces a folder by the documents below it.

    Pass `reading`: its format and text field decide which of a folder's files are documents.
    """
    files = []
    for path in paths:
        if path != STDIN and not path.exists():
            raise InputError(f"{path}: no such file or folder")
        if path != STDIN and path.is_dir():
            files += files_below(
                path, reading, partial(_has_text, reading), partial(_has_record, reading)
            )
        elif not reading.format and (cure := _cure(path)):
            raise InputError(f"{path}: this kind of file is not read; {cure}")
        else:
            files.append(path)
    return files


def read_documents(
    files: Iterable[Path],
    reading: Reading = _USUAL,
    skipped: Skipped | None = None,
    progress: Progress | None = None,
) -> Iterator[Document]:
    """`skipped` hears of each bad record passed over, and `progress` of the bytes read in all."""
    done = 0

    def count(size: int) -> None:
        nonlocal done
        done += size
        if progress:
            progress(done)

    for path in files:
        for found in _read_file(path, reading, count):
            if isinstance(found, Document):
                yield found
            elif not reading.skip_bad:
                raise found
            elif skipped:
                skipped(found)


def typed_documents(texts: Iterable[str], reading: Reading) -> Iterator[Document]:
    """Texts that are given directly, each read as a file of plain text is."""
    for text in texts:
        if reading.lines:
            yield from (Document(line, fields={"line": number}) for number, line in numbered(text))
        else:
            yield Document(text)


def _cure(path: Path) -> str | None:
    return _CURES.get(Path(unpacked_name(path)).suffix)


def _warn(error: InputError) -> None:
    warnings.warn(f"skipped {error}", stacklevel=1)


def _has_text(reading: Reading, table: Path) -> bool:
    # Any other error is for the reading to report.
    return not isinstance(next(_tried(reading, table), None), NoTextColumn)


def _has_record(reading: Reading, file: Path) -> bool:
    first = islice(_tried(reading, file), _RECORDS_SAMPLED)
    return any(isinstance(found, Document) for found in first)


def _tried(reading: Reading, path: Path) -> Found:
    try:
        with open_bytes(path) as file:
            yield from _read(file, path, reading, lambda _: None)
    except InputError as error:
        yield error


def _read_file(path: Path, reading: Reading, count: Progress) -> Found:
    try:
        with open_bytes(path, count) as file:
            yield from _read(file, path, reading, count)
    except NoTextColumn:  # a wrong option, and no bad record
        raise
    except InputError as error:
        if not reading.skip_bad:
            raise
        yield InputError(f"{error} (and the rest of this file)")


def _read(file: BinaryIO, path: Path, reading: Reading, count: Progress) -> Found:
    name, source = ("<stdin>", {}) if path == STDIN else (str(path), {"source": str(path)})
    kind = reading.format_of(path)
    document = partial(as_document, name, reading.column)
    if kind is InputFormat.PARQUET:
        return map(document, parquet.parquet_records(file, path, name, reading.column, count))
    lines = Lines(file, name, reading.encoding)
    match kind or _guess(lines, reading, path):
        case InputFormat.JSONL:
            return map(document, json_objects(lines))
        case InputFormat.CSV | InputFormat.TSV:
            return map(document, table_records(lines, reading.column))
        case InputFormat.CONLLU:
            return conllu.read_conllu(lines, source)
        case InputFormat.RAGANATO:
            return read_unlabelled(lines)
    if reading.lines:
        return _each_line(lines, source)
    return iter([Document(lines.whole(), fields=source)])


def _guess(lines: Lines, reading: Reading, path: Path) -> InputFormat:
    for line in lines.peek(1):
        if JSON_START.match(line):
            return InputFormat.JSONL
        if conllu.START.match(line):
            return InputFormat.CONLLU
        if line.startswith("PAR1\x15"):
            raise lines.error(1, "this is Parquet; say so with --input-format parquet")
        if reading.text_field:  # plain text has no fields
            if format_of(path) is None or has_header(lines, reading.text_field):
                return InputFormat.CSV
            warnings.warn(
                f"a .txt or .md file with no column {reading.text_field!r} is read as plain text",
                stacklevel=1,
            )
    return InputFormat.TEXT


def _each_line(lines: Lines, source: dict[str, str]) -> Found:
    for number, line in lines:
        try:
            lines.check(number, line := line.rstrip("\r\n"))
            if line and not line.isspace():
                yield Document(line, fields={**source, "line": number})
        except InputError as error:
            yield error
