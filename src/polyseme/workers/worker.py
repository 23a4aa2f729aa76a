"""What a worker does with a shard, be it a local process or part of a cluster."""

import os
import pickle
import sys
import warnings
from contextlib import suppress
from contextvars import ContextVar
from functools import lru_cache
from threading import Lock
from typing import Any

threads = ContextVar("threads", default=1)
"""How many this worker may use for one shard."""
_turn = Lock()  # catching warnings is not thread-safe, and a Dask worker can have many threads
_unpack = lru_cache(1)(pickle.loads)  # opening a model takes longer than a shard does


def run(work: bytes, shard: bytes) -> bytes:
    """Calls a pickled function on a pickled shard. `outcome` reads what it returns."""
    result = error = None
    with _turn, warnings.catch_warnings(record=True) as caught:
        try:
            result = _unpack(work)(pickle.loads(shard))
        except Exception as failure:
            error = failure
    return pickle.dumps((result, error, [warning.message for warning in caught]))


def outcome(reply: bytes) -> Any:
    """Warns, raises or returns, as the function did on the worker."""
    result, error, caught = pickle.loads(reply)
    for warning in caught:
        warnings.warn(warning, stacklevel=1)
    if error:
        raise error
    return result


def serve() -> None:
    """Answers requests on standard input until it closes, as it does if the parent is killed."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing printed gets among the replies
    work = b""
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError), replies:
        while True:
            new, shard = pickle.load(sys.stdin.buffer)
            work = new or work
            pickle.dump(run(work, shard), replies)
            replies.flush()
