"""Writes and reads model folders: a manifest in `model.json`, and a file of arrays.

The array file is named by its checksum and written first, so the one rename that replaces
`model.json` switches from the whole old model to the whole new one.
"""

import hashlib
import io
import json
import os
import re
import sys
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from polyseme.errors import InputError, ModelError
from polyseme.files import CLUTTER, PARTIAL, check_output, check_writable, making, replacing
from polyseme.inventory.tables import load_array
from polyseme.lazy import Lazy

FORMAT = "polyseme-model"
FORMAT_VERSION = 1
MANIFEST = "model.json"

_ARRAYS = re.compile(r"arrays-[0-9a-f]{16}\.npz")

Arrays = Mapping[str, np.ndarray]
Files = dict[str, bytes]
"""A model's files, by name."""


def write_folder(path: Path, manifest: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """Makes or replaces a model. Other files in a model's folder are left alone."""
    files = pack(manifest, arrays)
    check_destination(path)
    with making(path), _locked(path, exclusive=True):
        kept = set(path.iterdir())
        try:
            for name, data in files.items():
                with replacing(path / name) as file:
                    file.write(data)
        finally:
            # The folder is asked, since Ctrl-C can come just after the rename.
            if (path / MANIFEST).is_file() and (path / MANIFEST).read_bytes() == files[MANIFEST]:
                kept = {path / name for name in files}
            for stale in filter(_is_ours, set(path.iterdir()) - kept):
                stale.unlink(missing_ok=True)


def read_folder(path: Path) -> tuple[dict[str, Any], Arrays]:
    """The manifest and the arrays, as they were given to `write_folder`."""
    return unpack(read_files(path), path)


def read_files(path: Path) -> Files:
    try:
        if not path.exists():
            raise ModelError(f"{path}: no such model folder")
        if not path.is_dir():
            raise ModelError(f"{path}: a model is a folder, and this is a file")
        with _locked(path, exclusive=False):
            return {file.name: file.read_bytes() for file in model_files(path)}
    except OSError as error:
        raise ModelError(f"{error.filename or path}: {error.strerror}") from error


def model_files(folder: Path) -> list[Path]:
    """Without whatever else the user keeps in the folder."""
    found = (file for file in folder.iterdir() if _ARRAYS.fullmatch(file.name))
    return list(filter(Path.is_file, [folder / MANIFEST, *sorted(found)]))


def pack(manifest: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Files:
    """In the order that they must be written."""
    data = _zip(arrays)
    checksum = _checksum(data)
    record = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "arrays_sha256": checksum,
        "model_sha256": _checksum(json.dumps(manifest).encode()),
        "model": manifest,
    }
    # A lone surrogate, as in a file name that is not UTF-8, becomes JSON's own escape for it.
    text = json.dumps(record, ensure_ascii=False, indent=1).encode(errors="backslashreplace")
    return {_array_name(checksum): data, MANIFEST: text + b"\n"}


def unpack(files: Files, origin: Path | str) -> tuple[dict[str, Any], Arrays]:
    """The reverse of `pack`. `origin` names the model in messages."""
    record = _record(files, origin)
    if _checksum(json.dumps(record.get("model")).encode()) != record.get("model_sha256"):
        raise damaged(origin, f"{MANIFEST} is missing, cut short or altered")
    name = _array_name(checksum := str(record.get("arrays_sha256")))
    if name not in files:
        raise damaged(origin, f"{name} is missing")
    if _checksum(files[name]) != checksum:
        raise damaged(origin, f"{name} is cut short or altered")
    with _reading(origin):
        return record["model"], _unzip(files[name], origin)


def check_destination(path: Path) -> None:
    """Raises ModelError unless `path` is absent, an empty folder or a model, and can be written."""
    try:
        check_writable(path)
        check_output(path / MANIFEST)
    except InputError as error:
        raise ModelError(str(error)) from error
    if path.exists() and not all(_is_ours(f) or f.name in CLUTTER for f in path.iterdir()):
        try:
            _record(read_files(path), path)
        except ModelError as error:
            raise ModelError(f"{error}. It is left as it is; choose another folder") from error


def is_manifest(file: Path) -> bool:
    return file.name == MANIFEST and len(model_files(file.parent)) > 1


def damaged(origin: Path | str, cause: str) -> ModelError:
    return ModelError(f"{origin}: this model is damaged ({cause}); copy it or learn it again")


def _record(files: Files, origin: Path | str) -> dict[str, Any]:
    """What `model.json` holds, or nothing if it is damaged. A foreign or newer model raises."""
    text = files.get(MANIFEST, b"")
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        record = None
    if not record or not isinstance(record, dict):
        if files.keys() - {MANIFEST} or f'"format": "{FORMAT}"'.encode() in text:
            return {}
        record = {}
    if record.get("format") != FORMAT:
        cause = f"its {MANIFEST} is of another kind" if files else f"it has no {MANIFEST}"
        raise ModelError(f"{origin}: this folder is not a Polyseme model ({cause})")
    version = record.get("format_version")
    if isinstance(version, int | float) and version > FORMAT_VERSION:
        raise ModelError(
            f"{origin}: this model is in a newer format (version {version}) than this Polyseme "
            f"reads (version {FORMAT_VERSION}); upgrade Polyseme to use it"
        )
    return record if version == FORMAT_VERSION else {}


def _is_ours(file: Path) -> bool:
    return bool(_ARRAYS.fullmatch(file.name) or file.match(PARTIAL)) and file.is_file()


def _array_name(checksum: str) -> str:
    return f"arrays-{checksum[:16]}.npz"


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _zip(arrays: Mapping[str, np.ndarray]) -> bytes:
    """As `np.savez_compressed`, which would pickle objects and cannot take every name."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.save(file, array, allow_pickle=False)
    return buffer.getvalue()


def _unzip(data: bytes, origin: Path | str) -> Arrays:
    """Lazily: a model has 30 arrays for each of its words, and a text needs those of only a few."""
    # Early releases of Python 3.12 lose their place in an archive that two threads read at once.
    archive, lock = zipfile.ZipFile(io.BytesIO(data)), Lock()

    def read(name: str) -> np.ndarray:
        with _reading(origin), lock:
            return load_array(io.BytesIO(archive.read(f"{name}.npy")))

    return Lazy(dict.fromkeys(name.removesuffix(".npy") for name in archive.namelist()), read)


@contextmanager
def _reading(origin: Path | str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # zipfile, zlib and NumPy each have several
        raise damaged(origin, str(error)) from error


@contextmanager
def _locked(folder: Path, exclusive: bool) -> Iterator[None]:
    """Keeps one save from removing the arrays that another save, or a load, is about to use."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
        yield
    finally:
        os.close(descriptor)
