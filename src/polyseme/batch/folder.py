"""An output folder of numbered parts, in which a run that was cut short can go on.

The input alone decides what each part holds, and a part gets its name only when it is complete.
So the parts that exist are the whole record of progress.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from itertools import chain, groupby
from math import isqrt
from pathlib import Path

from polyseme.batch.schemas import unify
from polyseme.batch.sharding import Shard
from polyseme.batch.tagging import Tagged
from polyseme.errors import InputError
from polyseme.files import CLUTTER, PARTIAL, check_writable, making, replacing
from polyseme.formats.documents import STDIN
from polyseme.formats.lines import is_rereadable
from polyseme.formats.writers import OutputFormat, join
from polyseme.workers.release import checksum

# Arrow, Spark and Dask pass over names that start with a dot or an underscore.
_MARKER = "_SUCCESS"
_RECORD = ".polyseme-run.json"
_LOCK = ".polyseme-run.lock"
_PART = "part-" + "[0-9]" * 6 + ".*"
_MOST_SHARDS_A_PART = 100


class Parts:
    def __init__(self, folder: Path, format: OutputFormat) -> None:
        self._folder, self._format = folder, format
        self.kept = {path.name for path in folder.glob(_PART)}
        """The parts that earlier runs finished."""

    def lacks(self, shard: Shard | None) -> bool:
        return shard is not None and self._path(shard.number).name not in self.kept

    def write(self, results: Iterable[Tagged]) -> None:
        for path, group in groupby(results, lambda tagged: self._path(tagged[0])):
            (self._folder / _MARKER).unlink(missing_ok=True)
            self._write(path, chain.from_iterable(data for _, data in group))
        if not self._path(0).exists():  # no documents, and readers need a file
            self._write(self._path(0), [])
        if self._format is OutputFormat.PARQUET:
            unify(sorted(self._folder.glob(_PART)))

    def _write(self, path: Path, data: Iterable[bytes]) -> None:
        with replacing(path) as file:
            join(self._format, data, file)

    def _path(self, shard: int) -> Path:
        """Parts have 1, 2, 3... shards: a short run loses little, and a long one has few files."""
        growing = min(shard, _MOST_SHARDS_A_PART * (_MOST_SHARDS_A_PART - 1) // 2)
        part = (isqrt(8 * growing + 1) - 1) // 2 + (shard - growing) // _MOST_SHARDS_A_PART
        return self._folder / f"part-{part:06}{self._format.suffix}"


@contextmanager
def open_parts(
    folder: Path, format: OutputFormat, run: Mapping[str, object], inputs: Sequence[Path]
) -> Iterator[Parts]:
    """`run` names all that the output depends on, and must be as it was for the parts there."""
    check_writable(folder)
    record = folder / _RECORD
    with making(folder), _claimed(folder):
        parts, wanted = Parts(folder, format), json.dumps(run, indent=1)
        if parts.kept:
            _compare(record, json.loads(wanted))
        else:
            (folder / _MARKER).unlink(missing_ok=True)
            with replacing(record) as file:
                file.write(wanted.encode())
        for stale in folder.glob(PARTIAL):
            stale.unlink()
        stamps = list(map(_stamp, inputs))
        yield parts
        for path, stamp in zip(inputs, stamps, strict=True):
            if _stamp(path) != stamp:
                raise InputError(f"{path} changed during the run, so {folder} is not marked done")
        (folder / _MARKER).touch()


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """Keeps other runs out. One that ends before its first part leaves nothing."""
    from filelock import FileLock, Timeout

    ours = [_LOCK, PARTIAL, *CLUTTER]
    names = sorted(path.name for path in folder.iterdir())
    if _RECORD in names:
        ours += [_RECORD, _MARKER, _PART]
    for name in names:
        if not any(fnmatchcase(name, pattern) for pattern in ours):
            raise InputError(
                f"{folder} holds other things, such as {name!r}; name a new or empty folder"
            )
    try:
        held = FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is writing to {folder}; wait for it to end") from None
    with held:
        try:
            yield
        finally:
            if not any(folder.glob(_PART)):
                with suppress(OSError):  # Windows does not remove an open file
                    (folder / _RECORD).unlink(missing_ok=True)
                    (folder / _LOCK).unlink()


def check_inputs(folder: Path, paths: Sequence[Path], files: Sequence[Path]) -> None:
    """`files` are what was found at `paths`."""
    out = folder.resolve()
    for path in paths:
        if path != STDIN and out.is_relative_to(path.resolve()):
            raise InputError(f"{folder} would be read as input from {path}; name one outside it")
    for file in files:
        if not is_rereadable(file):
            name = "standard input" if file == STDIN else file
            raise InputError(
                f"a run to a folder needs files that it can read again, unlike {name}; "
                "save the input first, or give -o a file's name"
            )
        if file.resolve().is_relative_to(out):
            raise InputError(f"{folder} holds the input {file}; name another output")


def fingerprint(parts: Iterable[str | Path]) -> str:
    """Of texts, and of the contents of files."""
    summed = hashlib.sha256()
    for part in parts:
        summed.update(ascii(checksum(part) if isinstance(part, Path) else part).encode())
    return summed.hexdigest()


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns


def _compare(record: Path, run: dict[str, object]) -> None:
    try:
        earlier = dict(json.loads(record.read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{record} is damaged; name a new output folder") from error
    if changed := [name for name in run if run[name] != earlier.get(name)]:
        raise InputError(
            f"cannot resume in {record.parent}: the {' and the '.join(changed)} changed since that "
            "run began; run it as it was, or name a new output folder"
        )
