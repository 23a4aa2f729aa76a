"""Cuts a corpus into shards, which can be counted side by side."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from polyseme.parallel import batches

SHARD_CHARACTERS = 4_000_000

Mapper = Callable[[Callable[[list[str]], Any], Iterable[list[str]]], Iterable[Any]]
"""Like `map`, but it may pickle the function and call it elsewhere."""


def shards(documents: Iterable[str], characters: int = SHARD_CHARACTERS) -> Iterator[list[str]]:
    """A document longer than a shard is cut, which loses the few pairs across the cut."""
    pieces = (
        text[i : i + characters] for text in documents for i in range(0, len(text), characters)
    )
    return batches(pieces, len, lambda _: characters)
