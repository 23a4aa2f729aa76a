"""An ordered, lazy map over threads. The encoder releases the GIL, so threads fill the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 8  # past this, they only queue for the GIL
_AHEAD_PER_THREAD = 4


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # The spare thread uses a core while another waits for the GIL.
    return min(cores + 1, _MOST_THREADS) if cores and cores > 1 else 1


def ordered_map(function: Callable[[T], R], items: Iterable[T], workers: int) -> Iterator[R]:
    """Like `map`. If reading `items` fails, the results of those before it still come first."""
    if workers == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(workers, "polyseme")
    try:
        futures = (pool.submit(function, item) for item in items)
        yield from map(Future.result, ahead(futures, lambda: workers * _AHEAD_PER_THREAD))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def batches(
    items: Iterable[T], size: Callable[[T], int], room: Callable[[int], int]
) -> Iterator[list[T]]:
    """Runs of items. One ends when its size reaches the `room` for the size of all before it."""
    batch: list[T] = []
    before = own = 0
    try:
        for item in items:
            batch.append(item)
            if (own := own + size(item)) >= room(before):
                yield batch
                batch, before, own = [], before + own, 0
    except Exception:
        yield batch  # the items before a bad one are still done
        raise
    if batch:
        yield batch


def ahead(futures: Iterable[Future[R] | None], room: Callable[[], int]) -> Iterator[Future[R]]:
    """Draws on `futures` ahead of the caller, so that up to `room()` of them are under way.

    None is a pause in the input: a chance to pass on those that are done.
    """
    pending: deque[Future[R]] = deque()
    try:
        for future in futures:
            if future is not None:
                pending.append(future)
            while pending and (len(pending) > room() or pending[0].done()):
                yield pending.popleft()
    except Exception:
        yield from pending
        raise
    yield from pending
