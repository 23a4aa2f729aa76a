"""The files that a tagger is opened from, for a worker that cannot see them."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import polyseme
from polyseme.inventory.definitions import cache_file
from polyseme.store import MANIFEST
from polyseme.tagger import Tagger

_CACHE = "POLYSEME_CACHE"


def model_files(model: Path | None) -> list[Path]:
    """Without whatever else the user keeps in the folder."""
    return [] if model is None else [model / MANIFEST, *sorted(model.glob("arrays-*.npz"))]


def definition_files() -> list[Path]:
    return [cache_file()] if os.access(cache_file(), os.R_OK) else []


def take(model: Path | None) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in model_files(model) + definition_files()}


def restore(files: dict[str, bytes], threads: int) -> Tagger:
    """It has the sender's definitions or none, whatever this machine's cache holds."""
    own = os.environ.get(_CACHE, "")
    with TemporaryDirectory(prefix="polyseme-", ignore_cleanup_errors=True) as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        os.environ[_CACHE] = folder
        try:
            return polyseme.load(folder if MANIFEST in files else None, workers=threads)
        finally:
            os.environ[_CACHE] = own
