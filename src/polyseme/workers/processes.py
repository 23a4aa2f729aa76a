"""Workers that are processes on this machine.

`ProcessPoolExecutor` would run the caller's script again in each, leave them behind after
`kill -9`, and hang if one is killed in the middle of a reply. A pipe to each has none of that.
"""

import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from threading import Lock, get_ident
from typing import Any

from polyseme.errors import PolysemeError

_TRIES = 3
_MOST_BY_DEFAULT = 32  # each takes memory of its own
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_PROGRAM = f"import gc; gc.set_threshold(100_000); from {__package__}.worker import serve; serve()"


def default_processes() -> int:
    # Unlike the standard library's count, it heeds a container's quota.
    from joblib import cpu_count  # type: ignore[import-untyped]

    return min(int(cpu_count()), _MOST_BY_DEFAULT)


class Processes:
    """A thread minds each process, and both start only when there is a shard for them."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._threads = ThreadPoolExecutor(size, "polyseme")
        self._children: dict[int, _Child] = {}
        self._lock, self._closed = Lock(), False

    def size(self) -> int:
        return self._size

    def submit(self, work: bytes, shard: bytes) -> Future[bytes]:
        return self._threads.submit(self._run, work, shard)

    def wait(self, future: Future[bytes]) -> bytes:
        return future.result()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children.values():
                child.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self._children.values():
            child.stop()

    def _run(self, work: bytes, shard: bytes) -> bytes:
        thread, status = get_ident(), None
        for _ in range(_TRIES):
            with self._lock:
                if self._closed:
                    break
                child = self._children[thread] = self._children.get(thread) or _Child()
            try:
                return child.ask(work, shard)
            except (OSError, EOFError, pickle.UnpicklingError):
                with self._lock:
                    status = self._children.pop(thread).stop()
        raise PolysemeError(
            f"{_TRIES} worker processes died on the same text (exit status {status}); "
            "if memory is short, ask for fewer with --workers"
        )


class _Child:
    def __init__(self) -> None:
        self._work = b""
        self.process: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent to answer
        )

    def ask(self, work: bytes, shard: bytes) -> bytes:
        pickle.dump((None if work is self._work else work, shard), self.process.stdin)
        self.process.stdin.flush()
        self._work = work
        reply: bytes = pickle.load(self.process.stdout)
        return reply

    def stop(self) -> int:
        with suppress(OSError), self.process:  # closing a broken pipe fails
            self.process.kill()
        return int(self.process.wait())
