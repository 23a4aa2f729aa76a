"""Writes a file so that its name never holds half of it."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from polyseme.errors import InputError

PARTIAL = f".polyseme-{'[0-9a-f]' * 8}.partial"
"""The pattern of the name that a file has until it is whole. Only a killed process leaves one."""
CLUTTER = (".DS_Store", "Thumbs.db", "desktop.ini")
"""What file managers leave in a folder that the user takes to be empty."""
_OF_WRITING = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EPIPE, errno.EBADF)
_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


def check_output(output: Path, inputs: Iterable[Path] = ()) -> None:
    """Finds now what would otherwise fail, or be overwritten, once the work is done."""
    if output.is_file() and any(f.exists() and output.samefile(f) for f in inputs):
        raise InputError(f"{output} is also an input; name another output")
    if not _is_stream(output):
        if output.exists() and not os.access(output, os.W_OK):  # a rename would not ask
            raise InputError(f"{output}: this file cannot be written to")
        check_writable(output.resolve().parent if output.is_symlink() else output.parent)


def check_writable(folder: Path) -> None:
    """`folder` need not exist yet."""
    nearest = next(filter(Path.exists, (folder, *folder.absolute().parents)))
    if not nearest.is_dir():
        raise InputError(f"{nearest}: this is a file, so a folder cannot be made there")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{nearest}: this folder cannot be written to")


@contextmanager
def making(folder: Path) -> Iterator[None]:
    """Makes `folder` and its parents. Those that it made are removed if they are left empty."""
    folder = folder.resolve()
    missing = list(takewhile(lambda place: not place.exists(), (folder, *folder.parents)))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for place in missing:
            with suppress(OSError):
                place.rmdir()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an error."""
    if _is_stream(path):
        with naming(path), path.open("ab") as file:
            yield file
        return
    final = path.resolve()
    partial = final.with_name(f".polyseme-{secrets.token_hex(4)}.partial")
    try:
        with naming(path, alias=partial):
            with partial.open("xb") as file:
                if final.exists():
                    shutil.copymode(final, partial)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(final)
    finally:
        with suppress(OSError):  # it was renamed, or could never be made
            partial.unlink()


@contextmanager
def naming(name: Path | str, alias: Path | None = None) -> Iterator[None]:
    """Puts `name` in the error of a failed write, which names no file, and in place of `alias`."""
    try:
        yield
    except OSError as error:
        if error.filename == str(alias) or (not error.filename and error.errno in _OF_WRITING):
            error.filename = str(name)
        raise


def _is_stream(path: Path) -> bool:
    """A pipe or a device cannot be replaced, and a file that the shell has opened must not be."""
    return str(path).startswith(_DESCRIPTORS) or (path.exists() and not path.is_file())
