"""Maps a function over shards, wherever the user asked for the work to be done."""

import io
import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain
from typing import Any, Protocol, Self, TypeVar

from polyseme.errors import InputError
from polyseme.language import English, open_language
from polyseme.parallel import ahead
from polyseme.workers.worker import outcome

T = TypeVar("T")
R = TypeVar("R")

_SHARDS_BEFORE_PROCESSES = 4  # a short input is done before they could start
_AHEAD_PER_WORKER = 3


class Pool(Protocol):
    """Workers that each call `worker.run`."""

    def size(self) -> int: ...

    def submit(self, work: bytes, shard: bytes) -> Future[bytes]: ...

    def wait(self, future: Future[bytes]) -> bytes: ...

    def close(self) -> None: ...


class Executor:
    """This process and `workers` local ones (by default, one a core), or else a Dask cluster."""

    def __init__(self, workers: int | None = None, scheduler: str | None = None) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"workers must be at least 1, not {workers}")
        self.remote = scheduler is not None
        self._workers = workers
        self._pool: Pool | None = None
        self._done_here = 0
        self._packed: tuple[object, bytes] = None, b""
        if scheduler is not None:
            from polyseme.workers.cluster import Cluster

            self._pool = Cluster(scheduler)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.close()

    def map(self, work: Callable[[T], R], shards: Iterable[T | None]) -> Iterator[R]:
        """Lazy and in order. Workers get pickled copies. None is a pause in the input."""
        shards = iter(shards)
        for shard in shards:
            if shard is None:
                continue
            if pool := self._started():
                break
            self._done_here += 1
            yield work(shard)
        else:
            return
        if self._packed[0] is not work:
            self._packed = work, _pack(work)
        futures = (
            None if each is None else pool.submit(self._packed[1], pickle.dumps(each))
            for each in chain([shard], shards)
        )
        for future in ahead(futures, lambda: pool.size() * _AHEAD_PER_WORKER):
            yield outcome(pool.wait(future))

    def _started(self) -> Pool | None:
        if not self._pool and self._workers != 1 and self._done_here >= _SHARDS_BEFORE_PROCESSES:
            from polyseme.workers.processes import Processes, default_processes

            self._workers = self._workers or default_processes()
            if self._workers > 1:
                self._pool = Processes(self._workers)
        return self._pool


def _pack(work: object) -> bytes:
    """A language is full of caches and open files, so it travels as its code."""
    from polyseme.language.spaced import Spaced

    class Packer(pickle.Pickler):
        def reducer_override(self, obj: Any) -> Any:
            is_language = isinstance(obj, English | Spaced)
            return (open_language, (obj.code,)) if is_language else NotImplemented

    Packer(packed := io.BytesIO()).dump(work)
    return packed.getvalue()
