"""Groups documents into shards, each about a second's work for a core."""

import sys
from collections.abc import Iterable, Iterator
from queue import Empty, Queue
from threading import Thread
from typing import NamedTuple

from polyseme.results import Document

# Parts of an output folder are counted in shards, so a change here needs a new version number.
_SHARD_SIZE = 32_000
_PAUSE_SECONDS = 0.02


class Shard(NamedTuple):
    number: int
    first: int
    """How many documents came before it."""
    documents: list[Document]


def shards(documents: Iterable[Document | None]) -> Iterator[Shard | None]:
    """None is a pause in the input, which ends a shard early and is passed on."""
    number = first = 0
    for group in _groups(documents):
        if group:
            yield Shard(number, first, group)
            number, first = number + 1, first + len(group)
        elif group is None:
            yield None


def _groups(documents: Iterable[Document | None]) -> Iterator[list[Document] | None]:
    group: list[Document] = []
    room = _SHARD_SIZE
    try:
        for document in documents:
            size = 0 if document is None else _size(document)
            if document is None or size > room:
                yield group
                group, room = [], _SHARD_SIZE
            if document is None:
                yield None
            else:
                group.append(document)
                room -= size
    except Exception:
        yield group  # the documents before a bad one are still tagged
        raise
    yield group


def _size(document: Document) -> int:
    """In characters. Other fields cost less than text, and an empty document costs a little."""
    size = len(document.text) + 20
    return size if size > _SHARD_SIZE else size + len(repr(document.fields)) // 20


def with_pauses(documents: Iterable[Document]) -> Iterator[Document | None]:
    """Reads on a thread, and gives None whenever the writer of a pipe keeps it waiting."""
    read: Queue[Document | BaseException] = Queue(1)

    # Python aborts if it closes standard input at exit during a read, so the thread holds on to it.
    def fill(_stdin: object) -> None:
        try:
            for document in documents:
                read.put(document)
            read.put(StopIteration())
        except Exception as error:
            read.put(error)

    Thread(target=fill, args=[sys.stdin], daemon=True).start()
    while True:
        try:
            item = read.get(timeout=_PAUSE_SECONDS)
        except Empty:
            yield None
            continue
        if isinstance(item, StopIteration):
            return
        if isinstance(item, BaseException):
            raise item
        yield item
