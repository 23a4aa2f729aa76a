"""Where the commands' data goes."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from enum import StrEnum
from pathlib import Path
from typing import TextIO

from polyseme.errors import InputError
from polyseme.files import replacing


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


@contextmanager
def open_output(path: Path | None = None, inputs: Iterable[Path] = ()) -> Iterator[TextIO]:
    """UTF-8 whatever the locale, to `path` or else to standard output."""
    if path == Path("-"):
        path = None
    if path and path.is_file() and any(file.exists() and path.samefile(file) for file in inputs):
        raise InputError(f"{path} is also an input; name another output")
    with replacing(path) if path else nullcontext(sys.stdout.buffer) as file:
        # JSON can carry half of a surrogate pair, and the backslash form is its JSON escape.
        out = io.TextIOWrapper(file, "utf-8", "backslashreplace", "\n", file.isatty())
        try:
            yield out
        finally:
            out.flush()
            out.detach()
