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
from typing import Any

import numpy as np

from polyseme.errors import ModelError
from polyseme.files import replacing

FORMAT = "polyseme-model"
FORMAT_VERSION = 1
MANIFEST = "model.json"

_ARRAYS = re.compile(r"arrays-[0-9a-f]{16}\.npz")
_PARTIAL = re.compile(r"\.polyseme-[0-9a-f]{8}\.partial")  # left by a killed `replacing`


def write_folder(path: Path, manifest: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """Makes or replaces a model. Other files in a model's folder are left alone."""
    data = _pack(arrays)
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
    check_destination(path)
    path.resolve().mkdir(parents=True, exist_ok=True)
    current = _array_file(path, checksum)
    with _locked(path, exclusive=True):
        with replacing(current) as file:
            file.write(data)
        with replacing(path / MANIFEST) as file:
            file.write(text + b"\n")
        for stale in list(path.iterdir()):
            if stale != current and _is_ours(stale):
                stale.unlink(missing_ok=True)


def read_folder(path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The manifest and the arrays, as they were given to `write_folder`."""
    if not path.exists():
        raise ModelError(f"{path}: no such model folder")
    if not path.is_dir():
        raise ModelError(f"{path}: a model is a folder, and this is a file")
    try:
        with _locked(path, exclusive=False):
            record = _read_record(path)
            manifest = record.get("model")
            if _checksum(json.dumps(manifest).encode()) != record.get("model_sha256"):
                raise _damaged(path, f"{MANIFEST} is missing, cut short or altered")
            checksum = str(record.get("arrays_sha256"))
            file = _array_file(path, checksum)
            if not file.is_file():
                raise _damaged(path, f"{file.name} is missing")
            data = file.read_bytes()
    except OSError as error:
        raise ModelError(f"{error.filename or path}: {error.strerror}") from error
    if _checksum(data) != checksum:
        raise _damaged(path, f"{file.name} is cut short or altered")
    try:
        return record["model"], _unpack(data)
    except (KeyError, ValueError, zipfile.BadZipFile) as error:
        raise _damaged(path, str(error)) from error


def check_destination(path: Path) -> None:
    """Raises ModelError unless `path` is absent, an empty folder or a model, and can be written."""
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if not nearest.is_dir():
        raise ModelError(f"{nearest}: this is a file, so a model folder cannot be made there")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise ModelError(f"{nearest}: this folder cannot be written to")
    if nearest == path and not all(map(_is_ours, path.iterdir())):
        try:
            _read_record(path)
        except ModelError as error:
            raise ModelError(f"{error}. It is left as it is; choose another folder") from error


def is_manifest(file: Path) -> bool:
    return file.name == MANIFEST and _has_arrays(file.parent)


def _has_arrays(folder: Path) -> bool:
    return any(_ARRAYS.fullmatch(entry.name) for entry in folder.iterdir())


def _read_record(path: Path) -> dict[str, Any]:
    """What `model.json` holds, or nothing if it is damaged. A foreign or newer folder raises."""
    file = path / MANIFEST
    text = file.read_bytes() if file.is_file() else b""
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        record = None
    if not record or not isinstance(record, dict):
        if _has_arrays(path) or f'"format": "{FORMAT}"'.encode() in text:
            return {}
        record = {}
    if record.get("format") != FORMAT:
        cause = f"its {MANIFEST} is of another kind" if file.exists() else f"it has no {MANIFEST}"
        raise ModelError(f"{path}: this folder is not a Polyseme model ({cause})")
    version = record.get("format_version")
    if isinstance(version, int | float) and version > FORMAT_VERSION:
        raise ModelError(
            f"{path}: this model is in a newer format (version {version}) than this Polyseme "
            f"reads (version {FORMAT_VERSION}); upgrade Polyseme to use it"
        )
    return record if version == FORMAT_VERSION else {}


def _damaged(path: Path, cause: str) -> ModelError:
    return ModelError(f"{path}: this model is damaged ({cause}); copy it or learn it again")


def _is_ours(file: Path) -> bool:
    return bool(_ARRAYS.fullmatch(file.name) or _PARTIAL.fullmatch(file.name)) and file.is_file()


def _array_file(path: Path, checksum: str) -> Path:
    return path / f"arrays-{checksum[:16]}.npz"


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _pack(arrays: Mapping[str, np.ndarray]) -> bytes:
    """As `np.savez_compressed`, which would pickle objects and cannot take every name."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.save(file, array, allow_pickle=False)
    return buffer.getvalue()


def _unpack(data: bytes) -> dict[str, np.ndarray]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {
            name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
            for name in archive.namelist()
        }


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
