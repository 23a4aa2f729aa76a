"""Reads documents from plain text and JSON Lines, in files, folders or standard input."""

import json
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from polyseme.errors import InputError
from polyseme.results import MAX_CHARACTERS, Document
from polyseme.store import is_manifest

STDIN = Path("-")
_LOOKS_LIKE_JSON = re.compile(r'\s*(\{\s*("|$)|\[\s*\{\s*")')


class InputFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"


@dataclass(frozen=True)
class Reading:
    """How to read files."""

    format: InputFormat | None = None
    text_field: str = "text"
    lines: bool = False
    encoding: str = "utf-8"
    skip_bad: bool = False


Skipped = Callable[[InputError], None]
Progress = Callable[[int], None]


_SUFFIXES = {
    ".txt": InputFormat.TEXT,
    ".md": InputFormat.TEXT,
    ".jsonl": InputFormat.JSONL,
    ".ndjson": InputFormat.JSONL,
    ".json": InputFormat.JSONL,
}


@dataclass(frozen=True)
class Documents:
    """The documents of some files. Each pass over them reads the files anew."""

    files: Sequence[Path]
    reading: Reading
    skipped: Skipped | None = None
    progress: Progress | None = None

    def __iter__(self) -> Iterator[Document]:
        return read_documents(self.files, self.reading, self.skipped, self.progress)


def find_files(paths: Iterable[Path], reading: Reading = Reading()) -> list[Path]:  # noqa: B008
    """Checks that each path exists, and replaces a folder by the documents below it.

    Pass `reading`: its format and text field decide which of a folder's files are documents.
    """
    files = []
    for path in paths:
        if path != STDIN and not path.exists():
            raise InputError(f"{path}: no such file or folder (for a sentence, use --text)")
        if path == STDIN or not path.is_dir():
            files.append(path)
            continue
        found = sorted(
            file
            for file in path.rglob("*")
            if file.suffix.lower() in _SUFFIXES
            and file.is_file()
            and not is_manifest(file)
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
        )
        if not found:
            raise InputError(f"{path}: this folder has no {', '.join(_SUFFIXES)} files")
        files += found
    return files


def read_documents(
    files: Iterable[Path],
    reading: Reading = Reading(),  # noqa: B008
    skipped: Skipped | None = None,
    progress: Progress | None = None,
) -> Iterator[Document]:
    """`skipped` hears of each bad record passed over, and `progress` of the bytes read in all."""
    kind = reading.format if isinstance(reading, Reading) else reading
    done = 0
    for path in files:
        if path == STDIN:
            yield from _read(sys.stdin.buffer, None, kind) if sys.stdin else ()
        else:
            with path.open("rb") as file:
                yield from _read(file, str(path), kind or _SUFFIXES.get(path.suffix.lower()))
            if progress:
                progress(done := done + path.stat().st_size)


def read_lines(file: BinaryIO, name: str) -> Iterator[tuple[int, str]]:
    """Numbered lines of UTF-8, with their line ends as they are and without a byte order mark."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_CHARACTERS + 1), b""), 1):
        if b"\0" in line:
            raise InputError(f"{name}:{number}: this is binary or UTF-16 data, not UTF-8 text")
        if len(line) > MAX_CHARACTERS:
            raise InputError(f"{name}:{number}: a line can have at most {MAX_CHARACTERS:,} bytes")
        try:
            yield number, (line.removeprefix(BOM_UTF8) if number == 1 else line).decode()
        except UnicodeDecodeError as error:
            raise InputError(
                f"{name}:{number}: not UTF-8 text (byte 0x{error.object[error.start]:02x}); "
                "if it is text, save it as UTF-8"
            ) from error


def _read(file: BinaryIO, source: str | None, kind: InputFormat | None) -> Iterator[Document]:
    name = source or "<stdin>"
    lines = read_lines(file, name)
    if kind is None:
        head = []
        for number, line in lines:
            head.append((number, line))
            if line.strip():
                kind = InputFormat.JSONL if _LOOKS_LIKE_JSON.match(line) else InputFormat.TEXT
                break
        lines = chain(head, lines)
    if kind is InputFormat.JSONL:
        for number, line in lines:
            # A mark inside the file is left by joining files that each had one.
            if line := line.lstrip("\ufeff").strip():
                try:
                    yield _from_json(line)
                except InputError as error:
                    raise InputError(f"{name}:{number}: {error}") from error
    else:
        parts, size = [], 0
        for number, line in lines:
            parts.append(line)
            if (size := size + len(line)) > MAX_CHARACTERS:
                raise InputError(
                    f"{name}:{number}: a document can have at most {MAX_CHARACTERS:,} characters"
                )
        yield Document("".join(parts), fields={"source": source} if source else {})


def _from_json(line: str) -> Document:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(
            f"broken JSON at column {error.colno} ({error.msg}); each line must be one object"
        ) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"unreadable JSON ({error})") from error
    if not isinstance(record, dict):
        raise InputError('each line must be one JSON object with a "text" field')
    text, targets = _field(record, "text"), _field(record, "targets")
    if text is None:
        raise InputError(f'"text" is missing or null; the fields are {list(record)!r:.200}')
    if targets is None:
        return Document(text, None, record)
    if not isinstance(targets, list):
        raise InputError('"targets" must be a list of objects with "start" and "end"')
    return Document(text, targets, record)


def _field(record: dict[str, Any], name: str) -> Any:
    """Spreadsheet exports often have "Text" for "text"."""
    if name in record:
        return record[name]
    return next((value for key, value in record.items() if key.strip().lower() == name), None)
