"""The files that a tagger is opened from, for a worker that cannot see them."""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from polyseme import store
from polyseme.inventory.definitions import CACHE_VARIABLE, cache_file
from polyseme.loading import from_files, load, to_files
from polyseme.tagger import Tagger


def definition_files() -> list[Path]:
    return [cache_file()] if os.access(cache_file(), os.R_OK) else []


def take(tagger: Tagger) -> store.Files:
    """From memory, since the model's folder may have been replaced since it was opened."""
    return _definitions() | to_files(tagger)


def restore(files: store.Files, threads: int) -> Tagger:
    """It has the sender's definitions or none, whatever this machine's cache holds."""
    name = cache_file().name
    with ExitStack() as stack:
        # A local worker has the same ones, and so has nothing to leave behind when it is killed.
        if files.get(name) != _definitions().get(name):
            cache = TemporaryDirectory(prefix="polyseme-", ignore_cleanup_errors=True)
            stack.callback(os.environ.update, {CACHE_VARIABLE: os.environ.get(CACHE_VARIABLE, "")})
            os.environ[CACHE_VARIABLE] = stack.enter_context(cache)
            if name in files:
                cache_file().write_bytes(files[name])
        if store.MANIFEST in files:
            return from_files(files, "the model sent to a worker", threads)
        return load(workers=threads)


def _definitions() -> store.Files:
    return {file.name: file.read_bytes() for file in definition_files()}
