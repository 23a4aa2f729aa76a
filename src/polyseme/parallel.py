"""An ordered, lazy map over threads. The encoder releases the GIL, so threads fill the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 8  # past this, they only queue for the GIL
_AHEAD_PER_THREAD = 8


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # The spare thread uses a core while another waits for the GIL.
    return min(cores + 1, _MOST_THREADS) if cores and cores > 1 else 1


def ordered_map(function: Callable[[T], R], items: Iterable[T], workers: int) -> Iterator[R]:
    """Like `map`. If reading `items` fails, the results of those before it still come first."""
    if workers == 1:
        yield from map(function, items)
        return
    pending: deque[Future[R]] = deque()
    pool = ThreadPoolExecutor(workers, "polyseme")
    source = iter(items)
    try:
        while True:
            try:
                item = next(source)
            except Exception as stop:
                while pending:
                    yield pending.popleft().result()
                if isinstance(stop, StopIteration):
                    return
                raise
            pending.append(pool.submit(function, item))
            if len(pending) > workers * _AHEAD_PER_THREAD:
                yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
