"""Decides which of a folder's files are documents, and says what it leaves out."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn

from polyseme.errors import InputError
from polyseme.formats.reading import SUFFIXES, TABLES, InputFormat, Reading, format_of
from polyseme.formats.table import printable
from polyseme.store import MANIFEST, is_manifest

_PAPERWORK = re.compile(r"(readme|licen[cs]e|copying|notice|dataset_infos?)(\.|$)", re.IGNORECASE)
_NAMES_SHOWN = 5
# Formats that are often saved under each other's suffix.
_ALIKE = {
    kind: pair
    for pair in ([InputFormat.TEXT, InputFormat.JSONL], [InputFormat.CSV, InputFormat.TSV])
    for kind in pair
}


def files_below(folder: Path, reading: Reading, has_text: Callable[[Path], bool]) -> list[Path]:
    """In name order. `has_text` tells whether a table has the text column."""
    entries = sorted(_entries(folder))
    files = [entry for entry in entries if entry.is_file()]
    found = [file for file in files if format_of(file) and not file.match("*.key.txt")]
    if reading.format:
        alike = _ALIKE.get(reading.format, [reading.format])
        content = [file for file in files if not _PAPERWORK.match(file.name)]
        if any(format_of(file) in alike for file in content):
            found = [file for file in found if format_of(file) in alike]
        else:  # their names say nothing, or something else
            found = content or found
    # A table with no text, beside documents, is often a list of them.
    found = [f for f in found if format_of(f) not in TABLES or has_text(f)] or found
    content = [file for file in found if not _PAPERWORK.match(file.name)]
    if content and InputFormat.TEXT not in map(format_of, content):
        found = content
    plain = set(found)  # a file that has been unpacked is there twice
    found = [f for f in found if f.suffix.lower() != ".gz" or f.with_suffix("") not in plain]
    if not found:
        raise InputError(
            f"{folder}: this folder has no {', '.join(SUFFIXES)} files; "
            "to read others, name their format with --input-format"
        )
    _tell(folder, found, sorted(set(entries) - set(found)), reading)
    return found


def _entries(folder: Path) -> Iterator[Path]:
    """Files and links to folders, apart from hidden ones and a saved model's."""
    for parent, folders, names in os.walk(folder, onerror=_raise):
        here = Path(parent)
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        yield from (here / name for name in folders if (here / name).is_symlink())
        if MANIFEST in names and is_manifest(here / MANIFEST):
            names = [name for name in names if name != MANIFEST and not name.endswith(".npz")]
        yield from (here / name for name in names if name[0] != "." and name != "_SUCCESS")


def _raise(error: OSError) -> NoReturn:
    raise error


def _tell(folder: Path, found: list[Path], left_out: list[Path], reading: Reading) -> None:
    notes = []
    kinds = Counter(reading.format or format_of(file) for file in found)
    if len(kinds) > 1:
        notes.append(f"reading {', '.join(f'{n:,} {kind}' for kind, n in kinds.items())} files")
    if left_out:
        names = [str(file.relative_to(folder)) for file in left_out[:_NAMES_SHOWN]]
        more = len(left_out) - len(names)
        notes.append(
            f"left out {', '.join(names)}{f' and {more:,} more' * bool(more)} "
            "(a file that you name is always read)"
        )
    if notes:
        warnings.warn(printable(f"{folder}: {'; '.join(notes)}"), stacklevel=1)
