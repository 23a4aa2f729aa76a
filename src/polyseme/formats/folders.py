"""Decides which of a folder's files are documents, and says what it leaves out."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn

from polyseme.errors import InputError
from polyseme.formats.lines import Lines, open_bytes
from polyseme.formats.reading import (
    SUFFIXES,
    TABLES,
    InputFormat,
    Reading,
    format_of,
    unpacked_name,
)
from polyseme.formats.table import printable
from polyseme.store import MANIFEST, is_manifest

_PAPERWORK = re.compile(r"(readme|licen[cs]e|copying|notice|dataset_infos?)(\.|$)", re.IGNORECASE)
# Of names with no suffix. Spark and Arrow start their own with "_", and a backup ends in "~".
_HOUSEKEEPING = re.compile(
    r"_|.*~$|(readme|licen[cs]e|copying|copyright|notice|authors|citation|changelog|changes|contents"
    r"|manifest|version|makefile|dockerfile|(md5|sha\d+)sums)([-_.]|$)",
    re.IGNORECASE,
)
_SUFFIX = re.compile(r"\.\d*[a-z]")  # "wsj.0001" and "Mr. Smith" have none
_NAMES_SHOWN = 5
_LINES_SAMPLED = 100
# Formats that are often saved under each other's suffix.
_ALIKE = {
    kind: pair
    for pair in ([InputFormat.TEXT, InputFormat.JSONL], [InputFormat.CSV, InputFormat.TSV])
    for kind in pair
}


def files_below(
    folder: Path,
    reading: Reading,
    has_text: Callable[[Path], bool],
    has_record: Callable[[Path], bool],
) -> list[Path]:
    """In name order.

    `has_text` tells whether a table has the text column, and `has_record` whether a file has
    a good record near its start.
    """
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
    usable = [f for f in found if format_of(f) not in TABLES or has_text(f)]
    found = _with_bare(folder, usable, list(filter(_is_bare, files)), reading, has_record) or found
    content = [file for file in found if not _PAPERWORK.match(file.name)]
    if InputFormat.TEXT not in map(format_of, content) and (content or len(found) < len(files)):
        found = content
    plain = set(found)  # a file that has been unpacked is there twice
    found = [f for f in found if f.suffix.lower() != ".gz" or f.with_suffix("") not in plain]
    if not found:
        raise InputError(
            f"{folder}: this folder has no documents in {', '.join(SUFFIXES)} files; "
            "to read others, name their format with --input-format"
        )
    _tell(folder, found, sorted(set(entries) - set(found)), reading)
    return found


def _is_bare(file: Path) -> bool:
    """Whether its name has no suffix, and could be a document's."""
    name = unpacked_name(file)
    return not (_SUFFIX.search(name) or _HOUSEKEEPING.match(name))


def _with_bare(
    folder: Path,
    found: list[Path],
    bare: list[Path],
    reading: Reading,
    has_record: Callable[[Path], bool],
) -> list[Path]:
    """Files with no suffix are documents if a format is named, or if they outnumber the others."""

    def is_document(file: Path) -> bool:
        if not file.stat().st_size:
            return False
        if reading.format is not InputFormat.TEXT and (reading.format or reading.text_field):
            return has_record(file)
        return "\0" not in "".join(_opening(file, reading))

    named = [file for file in found if format_of(file) and not _PAPERWORK.match(file.name)]
    if not (reading.format or reading.text_field) and {*map(format_of, named)} - {InputFormat.TEXT}:
        return found  # one file of records can be the whole corpus, so a count says nothing
    needed = 1 if reading.format else len(named) + 1
    if len(bare) < needed or len(bare := list(filter(is_document, bare))) < needed:
        return found
    if len(bare) > len(named):
        names = {name for f in bare for name in (f.name, f.relative_to(folder).as_posix())}
        found = [file for file in found if not _is_list_of(names, file, reading)]
    return sorted({*found, *bare})


def _is_list_of(names: set[str], file: Path, reading: Reading) -> bool:
    """Whether its lines each start with a file's name, as in the `cats.txt` of NLTK's corpora."""
    lines = _opening(file, reading) if format_of(file) is InputFormat.TEXT else []
    return len(lines) > 1 and all(re.split(r"[\s,;]", line)[0] in names for line in lines)


def _opening(file: Path, reading: Reading) -> list[str]:
    try:
        with open_bytes(file) as stream:
            return Lines(stream, str(file), reading.encoding).peek(_LINES_SAMPLED)
    except InputError:  # for the reading to report
        return []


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
    kinds = Counter(reading.format or format_of(file) or "suffixless" for file in found)
    if len(kinds) > 1:
        notes.append(f"reading {', '.join(f'{n:,} {kind}' for kind, n in kinds.items())} files")
    if len(left_out) > len(found):
        notes.append(f"reading only {len(found):,} of {len(found) + len(left_out):,} files")
    if left_out:
        names = [str(file.relative_to(folder)) for file in left_out[:_NAMES_SHOWN]]
        more = len(left_out) - len(names)
        notes.append(
            f"left out {', '.join(names)}{f' and {more:,} more' * bool(more)} "
            "(a file that you name is always read)"
        )
    if notes:
        warnings.warn(printable(f"{folder}: {'; '.join(notes)}"), stacklevel=1)
