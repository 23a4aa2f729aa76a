"""Reads documents from Parquet, and writes a row for each word."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from polyseme.errors import InputError
from polyseme.extras import require
from polyseme.formats.jsonl import as_json
from polyseme.formats.lines import is_rereadable
from polyseme.formats.records import NoTextColumn, Record, find_field, no_text
from polyseme.formats.word_rows import COLUMNS, OTHER, as_text, read_word_rows, spread

_ROWS_READ = 64
_ROWS_IN_GROUP = 50_000
_MOST_FIELDS = 200
_TYPES = {bool: "bool", int: "int64", float: "float64", str: "string"}


def parquet_records(
    file: BinaryIO, path: Path, name: str, text_field: str, count: Callable[[int], None]
) -> Iterator[Record]:
    """Numbered by row. `count` is told each batch's share of the file's bytes."""
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    number = size = 0
    with ExitStack() as stack:
        if is_rereadable(path):
            source: BinaryIO = stack.enter_context(path.open("rb"))
            size = path.stat().st_size
        else:  # the index is at the end
            source = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file, source)
        try:
            table = parquet.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
            if find_field(names := table.schema_arrow.names, text_field) is None:
                raise NoTextColumn(f"{name}: the column {no_text(names, text_field)}")
            if len(set(names)) < len(names):
                raise InputError(f"{name}: two columns have one name, in {names!r:.200}")
            for batch in table.iter_batches(_ROWS_READ, use_threads=False):
                count(size * len(batch) // table.metadata.num_rows)
                columns = [
                    # Python has no nanoseconds.
                    (c.cast("string") if _is_moment(arrow, c.type) else c).to_pylist()
                    for c in batch.columns
                ]
                for row in zip(*columns, strict=True):
                    number += 1
                    yield number, dict(zip(names, map(as_json, row), strict=True))
        except InputError:
            raise
        except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(f"{name}:{number + 1}: not readable Parquet ({error})") from error


def _is_moment(arrow: Any, kind: Any) -> bool:
    return bool(arrow.types.is_timestamp(kind) or arrow.types.is_time(kind))


def write_parquet(pieces: Iterable[bytes], out: BinaryIO) -> None:
    """The first group of rows settles which fields have a column, and of what type."""
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    if out.isatty():
        raise InputError("Parquet is not text; name a file with -o")
    rows = (row for row in read_word_rows(pieces) if row[0])
    group = list(islice(rows, _ROWS_IN_GROUP))
    kinds = _kinds(fields for _, fields in group)
    schema = arrow.schema([(n, _TYPES[kind]) for n, kind in (COLUMNS | kinds | OTHER).items()])
    with parquet.ParquetWriter(out, schema, compression="zstd") as writer:
        while group:
            cells, last, own = [], None, []
            for word, fields in group:
                if fields is not last:
                    last, own = fields, spread(fields, _fitting(fields, kinds), kinds)
                cells.append(word + own)
            writer.write_table(
                arrow.table(list(map(list, zip(*cells, strict=True))), schema=schema)
            )
            del cells, group
            group = list(islice(rows, _ROWS_IN_GROUP))


def _kinds(documents: Iterable[dict[str, Any]]) -> dict[str, type]:
    seen: dict[str, set[type]] = {}
    for name, value in chain.from_iterable(fields.items() for fields in documents):
        seen.setdefault(name, set()).update(() if value is None else [type(value)])
    return {name: _kind(kinds) for name, kinds in islice(seen.items(), _MOST_FIELDS)}


def _kind(kinds: set[type]) -> type:
    if kinds in ({bool}, {int}):
        return kinds.pop()
    return float if kinds in ({float}, {int, float}) else str


def _fitting(fields: dict[str, Any], kinds: dict[str, type]) -> dict[str, Any]:
    """The fields that their columns can hold exactly."""
    fitting: dict[str, Any] = {}
    for name, value in fields.items():
        kind = kinds.get(name)
        if kind is str and value is not None:
            fitting[name] = as_text(value)
        elif type(value) is int:
            if (kind is int and abs(value) < 2**63) or (kind is float and abs(value) < 2**53):
                fitting[name] = value
        elif type(value) is kind:
            fitting[name] = value
    return fitting
