"""Maps a function over shards, wherever the user asked for the work to be done."""

import io
import pickle
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import cached_property
from itertools import chain
from typing import Any, Protocol, Self, TypeVar

from polyseme.errors import InputError
from polyseme.language import English, open_language
from polyseme.parallel import ahead
from polyseme.workers.processes import Processes, default_processes
from polyseme.workers.worker import outcome

T = TypeVar("T")
R = TypeVar("R")

_SHARDS_BEFORE_PROCESSES = 4  # a short input is done before they could start
_START_SECONDS = 2.5  # what a process loses to loading the model and filling its caches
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
        self._wall = self._cpu = 0.0  # seconds spent on those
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
            yield self._run_here(work, shard)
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

    def _run_here(self, work: Callable[[T], R], shard: T) -> R:
        wall, cpu = time.perf_counter(), time.process_time()
        result = work(shard)
        self._wall += time.perf_counter() - wall
        self._cpu += time.process_time() - cpu
        self._done_here += 1
        return result

    @cached_property
    def _cores(self) -> int:
        return default_processes()

    def _started(self) -> Pool | None:
        if not self._pool and self._workers != 1 and self._done_here >= _SHARDS_BEFORE_PROCESSES:
            size = self._workers or self._cores
            # Threads may fill a few cores. Processes pay once those have idled as long as a start.
            if size > 1 and (self._workers or self._wall - self._cpu / size > _START_SECONDS):
                self._pool = Processes(size)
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
