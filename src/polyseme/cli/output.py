"""Where the commands' data goes."""

import gzip
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from polyseme.files import check_output, naming, replacing
from polyseme.formats.lines import STDIN

_REDIRECTED = Path("/dev/stdout")


def is_new_output(file: Path) -> bool:
    """The shell makes the file of `> out.txt` before a command can list the folder that has it."""
    return _REDIRECTED.is_file() and _REDIRECTED.samefile(file) and not file.stat().st_size


def spare_inputs(output: Path, inputs: Iterable[Path]) -> None:
    """Standard input may be a file too."""
    check_output(output, (Path("/dev/stdin") if file == STDIN else file for file in inputs))


@contextmanager
def open_binary(path: Path | None = None, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """`path`, compressed if it ends in `.gz`, or else standard output."""
    if path == Path("-"):
        path = None
    if path:
        spare_inputs(path, inputs)
    with replacing(path) if path else _standard_output(inputs) as file:
        if path and path.suffix.lower() == ".gz":
            with io.BufferedWriter(gzip.GzipFile("", "wb", 6, file, mtime=0)) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield file


@contextmanager
def open_output() -> Iterator[TextIO]:
    """Standard output, for text: UTF-8 whatever the locale."""
    with open_binary() as file:
        out = io.TextIOWrapper(file, "utf-8", "backslashreplace", "\n", file.isatty())
        try:
            yield out
        finally:
            out.detach()


@contextmanager
def _standard_output(inputs: Iterable[Path]) -> Iterator[BinaryIO]:
    if _REDIRECTED.is_file():
        spare_inputs(_REDIRECTED, inputs)
    with naming("standard output"):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
