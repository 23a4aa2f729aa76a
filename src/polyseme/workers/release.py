"""Names this installation, so that results from two different ones are never mixed."""

import hashlib
from functools import cache
from pathlib import Path

from polyseme import __version__
from polyseme.embedded import EMBEDDED


@cache
def release() -> str:
    """The version, and a checksum of the embedded model."""
    files = (
        file for file in EMBEDDED.rglob("*") if file.suffix in (".onnx", ".npy", ".npz", ".json")
    )
    summed = hashlib.sha256("".join(sorted(map(checksum, files))).encode()).hexdigest()
    return f"Polyseme {__version__} (embedded model {summed[:12]})"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
