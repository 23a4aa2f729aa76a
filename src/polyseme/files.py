"""Writes a file so that its name never holds half of it."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from polyseme.errors import InputError


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    if output.is_file() and any(f.exists() and output.samefile(f) for f in inputs):
        raise InputError(f"{output} is also an input; name another output")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an error."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as file:
            yield file
        return
    final = path.resolve()
    partial = final.with_name(f".polyseme-{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            if final.exists():
                shutil.copymode(final, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(final)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)
