"""Opens a file or standard input, gzipped or not, as numbered lines of text."""

import gzip
import io
import re
import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Self, cast

from polyseme.errors import InputError
from polyseme.results import MAX_CHARACTERS

STDIN = Path("-")
MAX_BYTES = 256 * 2**20
"""Of a file that is read whole."""
GZIP_ERRORS = gzip.BadGzipFile, EOFError, zlib.error
Line = tuple[int, str]

_MOST_BLANK_LINES = 1_000_000
_PIECE = 1 << 20
_UNDECODED = re.compile("[\ud800-\udfff]")


class _Counted(io.RawIOBase):
    def __init__(self, file: Any, count: Callable[[int], None]) -> None:
        self._file, self._count = file, count

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._file.readinto1(buffer)
        self._count(size)
        return size


@contextmanager
def open_bytes(path: Path, count: Callable[[int], None] = lambda _: None) -> Iterator[BinaryIO]:
    """`count` is told the size of each read, before decompression."""
    stdin = sys.stdin.buffer if sys.stdin else io.BytesIO()
    with nullcontext(stdin) if path == STDIN else path.open("rb") as raw:
        file = io.BufferedReader(_Counted(raw, count), 1 << 16)
        packed = file.peek(2).startswith(b"\x1f\x8b")
        yield cast(BinaryIO, gzip.GzipFile(fileobj=file) if packed else file)


def is_rereadable(path: Path) -> bool:
    """Unlike standard input or a pipe."""
    return path != STDIN and path.is_file()


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or utf-16") from error


class Lines:
    """Numbered lines, with their line ends as they are and without a byte order mark.

    Bytes that are not text pass through, so that one bad record need not end the file: call
    `check` on each record. With no `encoding`, the user has no choice but UTF-8.
    """

    def __init__(self, file: BinaryIO, name: str, encoding: str | None = None) -> None:
        self.name, self._encoding = name, encoding
        check_encoding(encoding or "utf-8")
        self._stream = io.TextIOWrapper(file, encoding or "utf-8", "surrogateescape", newline="")
        self._ahead: deque[Line] = deque()
        self._number = self._blanks = 0
        self._failure: InputError | None = None
        self.ended = False

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Line:
        if self._ahead:
            return self._ahead.popleft()
        line = self._read(self._stream.readline)
        if len(line) == _PIECE and line[-1] not in "\r\n":
            line = self._long_line(line)
        if not line:
            self.ended = True
            raise StopIteration
        self._number += 1
        self._blanks = self._blanks + 1 if line.isspace() else 0
        if self._blanks > _MOST_BLANK_LINES:
            raise self.error(self._number, f"at most {_MOST_BLANK_LINES:,} lines can be blank")
        return self._number, line.removeprefix("\ufeff") if self._number == 1 else line

    def checked(self) -> Iterator[Line]:
        """For a reader that stops at the first bad line."""
        for number, line in self:
            self.check(number, line)
            yield number, line

    def unread(self, lines: Sequence[Line]) -> None:
        self._ahead.extendleft(reversed(lines))

    def peek(self, count: int) -> list[str]:
        """The next lines that are not blank, or fewer if they are long. They stay unread."""
        taken: list[Line] = []
        filled: list[str] = []
        size = 0
        try:
            for number, line in self:
                taken.append((number, line))
                filled += [line] * bool(line.strip("\ufeff \t\r\n"))
                self.check_size(number, size := size + len(line))
                if len(filled) == count or (filled and size > _PIECE):
                    break
        except InputError as error:
            if not filled:
                raise
            self._failure = error  # the lines before it are still good
        self.unread(taken)
        return filled

    def whole(self, limit: int | None = None) -> str:
        """All of the text, checked. No line may have been taken."""
        text = "".join(line for _, line in self._ahead)
        self._ahead.clear()
        self.check(1, text)
        for piece in iter(partial(self._read, self._stream.read), ""):
            if "\0" in piece or (not piece.isascii() and _UNDECODED.search(piece)):
                self.check(1 + text.count("\n"), piece)
            self.check_size(1, len(text) + len(piece), limit)
            # In a `for` loop, CPython grows the string in place, whereas a join holds it twice.
            text += piece if text or self._number else piece.removeprefix("\ufeff")
        return text

    def check(self, number: int, text: str) -> None:
        """Raises if `text`, which starts on line `number`, came from bytes that are not text."""
        if (at := text.find("\0")) >= 0:
            problem = "this is binary or UTF-16 data (it has a NUL)"
        elif not text.isascii() and (found := _UNDECODED.search(text)):
            at, byte = found.start(), ord(found[0]) & 0xFF
            problem = f"not {(self._encoding or 'utf-8').upper()} text (byte 0x{byte:02x})"
        else:
            return
        raise self._undecodable(number + text.count("\n", 0, at), problem)

    def check_size(self, number: int, size: int, limit: int | None = None) -> None:
        if size > (limit := limit or MAX_CHARACTERS):
            cure = "; if each line of plain text is a document, use --lines" * (limit != MAX_BYTES)
            raise self.error(
                number, f"a document or record can have at most {limit:,} characters{cure}"
            )

    def error(self, number: int, problem: object) -> InputError:
        return InputError(f"{self.name}:{number}: {problem}")

    def _long_line(self, start: str) -> str:
        line = start
        for piece in iter(partial(self._read, self._stream.readline), ""):
            line += piece
            if len(line) > MAX_CHARACTERS:
                self.check(self._number + 1, start)  # binary data is the likelier cause
                self.check_size(self._number + 1, len(line))
            if piece[-1] in "\r\n":
                break
        return line

    def _read(self, read: Callable[[int], str]) -> str:
        if self._failure:
            raise self._failure
        try:
            return read(_PIECE)
        except GZIP_ERRORS as error:
            problem = f"the gzip data is cut short or damaged, here or further on ({error})"
            raise self.error(self._number + 1, problem) from error
        except UnicodeError as error:
            problem = f"not {self._encoding} text, here or further on"
            raise self._undecodable(self._number + 1, problem) from error

    def _undecodable(self, number: int, problem: str) -> InputError:
        cure = "name its encoding with --encoding, or " * bool(self._encoding)
        return self.error(number, f"{problem}; if it is text, {cure}save it as UTF-8")


def read_lines(file: BinaryIO, name: str, encoding: str | None = None) -> Iterator[Line]:
    return Lines(file, name, encoding).checked()


def read_text(path: Path, encoding: str | None = None) -> str:
    """A whole file, with its line ends as they are."""
    check_file(path)
    with open_bytes(path) as file:
        return Lines(file, str(path), encoding).whole(MAX_BYTES)


def lines_of(text: str, path: Path) -> Lines:
    """The lines of what `read_text` gave."""
    return Lines(io.BytesIO(text.encode()), str(path))


def numbered(text: str) -> Iterator[Line]:
    """The lines that are not blank, without their ends or the marks that joined files leave."""
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if (line := line.lstrip("\ufeff").rstrip("\n")).strip():
            yield number, line


def check_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: no such file")
    if path.is_dir():
        raise InputError(f"{path}: this is a folder, not a file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: this file can have at most {MAX_BYTES // 2**20} MB")
