"""Gives a folder's Parquet parts one schema, since readers take the first part's for all."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from polyseme.extras import require
from polyseme.files import replacing

_EXACT_IN_A_FLOAT = 2**53


def unify(parts: Sequence[Path]) -> None:
    """Parts differ only if the documents' own fields do. Those that need it are written again."""
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    schema = arrow.schema(_types(parts, parquet).items())
    for part in parts:
        if parquet.read_schema(part) == schema:
            continue
        with (
            replacing(part) as file,
            parquet.ParquetFile(part) as old,
            parquet.ParquetWriter(file, schema, compression="zstd") as new,
        ):
            for rows in old.iter_batches():
                own = dict(zip(rows.schema.names, rows.columns, strict=True))
                columns = [own.get(name, arrow.nulls(len(rows))) for name in schema.names]
                new.write_table(arrow.table(columns, schema.names).cast(schema))


def _types(parts: Sequence[Path], parquet: Any) -> dict[str, str]:
    """For each column, a type that holds all of its values."""
    declared: dict[str, str] = {}
    held: dict[str, set[str]] = defaultdict(set)
    large = set()
    for metadata in map(parquet.read_metadata, parts):
        for column, field in enumerate(metadata.schema.to_arrow_schema()):
            kind = str(field.type)
            declared.setdefault(field.name, kind)
            for group in map(metadata.row_group, range(metadata.num_row_groups)):
                values = group.column(column).statistics
                if values is None or values.num_values:  # a column of nulls fits any type
                    held[field.name].add(kind)
                    if kind == "int64" and max(-values.min, values.max) > _EXACT_IN_A_FLOAT:
                        large.add(field.name)
    for name, kinds in held.items():
        numbers = kinds == {"int64", "double"} and name not in large
        declared[name] = "double" if numbers else kinds.pop() if len(kinds) == 1 else "string"
    return declared
