"""Cuts a corpus into shards, which can be counted side by side."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

SHARD_CHARACTERS = 4_000_000

Mapper = Callable[[Callable[[list[str]], Any], Iterable[list[str]]], Iterable[Any]]
"""Like `map`, but it may pickle the function and call it elsewhere."""


def shards(documents: Iterable[str], characters: int = SHARD_CHARACTERS) -> Iterator[list[str]]:
    """A document longer than a shard is cut, which loses the few pairs across the cut."""
    shard: list[str] = []
    size = 0
    for document in documents:
        for start in range(0, len(document), characters):
            shard.append(document[start : start + characters])
            size += len(shard[-1])
            if size >= characters:
                yield shard
                shard, size = [], 0
    if shard:
        yield shard
