"""Workers that belong to a Dask cluster, and share no files with this machine."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from polyseme.errors import InputError, PolysemeError
from polyseme.extras import require
from polyseme.workers.release import release

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_LOOKS = 1


class Cluster:
    def __init__(self, address: str) -> None:
        self._distributed = require("distributed", "dask")
        self._address = address
        port = 0
        with suppress(ValueError):
            _, port = self._distributed.comm.get_address_host_port(address)
        if not 0 < port < 2**16:
            raise InputError(f"{address!r} is not an address like tcp://HOST:8786")
        config = require("dask", "dask").config
        self._patience = require("dask.utils", "dask").parse_timedelta(
            config.get("distributed.comm.timeouts.connect")
        )
        config.set(
            {"distributed.admin.large-graph-warning-threshold": "1 TB"}  # a model is large
        )
        self._work: tuple[bytes, Any] = b"", None
        self._running: list[tuple[str, Any]] = []
        self._workers: list[str] = []
        self._looked = float("-inf")
        self._task = _task(release())
        # Its tracebacks would only repeat what is raised here.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        with ThreadPoolExecutor(1) as thread:  # in a notebook, this one has an event loop already
            thread.submit(asyncio.run, self._knock()).result()
        self._client = self._distributed.Client(address, set_as_default=False)

    def size(self) -> int:
        with self._connected():
            return len(self._look())

    def submit(self, work: bytes, shard: bytes) -> Any:
        with self._connected():
            if self._work[0] is not work:
                # A task, since scattered data would die with the workers that hold it.
                self._work = work, self._client.submit(bytes, work, pure=False)
            # Left to itself, the scheduler favours the workers that already hold the model.
            self._running = [pair for pair in self._running if not pair[1].done()]
            busy = Counter(worker for worker, _ in self._running)
            worker = min(self._look(), key=busy.__getitem__)
            future = self._client.submit(
                self._task,
                self._work[1],
                shard,
                pure=False,
                workers=[worker],
                allow_other_workers=True,
            )
        self._running.append((worker, future))
        return future

    def wait(self, future: Any) -> bytes:
        with self._connected():
            while True:
                with suppress(TimeoutError):
                    reply: bytes | str = future.result(_SECONDS_BETWEEN_LOOKS)
                    break
                self._look()
        if isinstance(reply, str):
            raise PolysemeError(f"{reply}, and this is {release()}; install the same on all")
        return reply

    def close(self) -> None:
        self._client.close()

    async def _knock(self) -> None:
        """A `Client` can wait for ever on a port that serves something else, like a dashboard."""
        security = self._distributed.Security().get_connection_args("client")
        try:
            async with (
                asyncio.timeout(min(self._patience, _SECONDS_TO_CONNECT)),
                self._distributed.rpc(self._address, connection_args=security) as scheduler,
            ):
                found = (await scheduler.identity())["type"]
        except (OSError, MemoryError, ValueError):  # another protocol reads as an absurd length
            found = None
        except (TypeError, RuntimeError) as error:  # TLS is not set up, or is required
            raise PolysemeError(f"cannot connect to {self._address}: {error}") from error
        if found != "Scheduler":
            raise PolysemeError(f"no Dask scheduler answers at {self._address}")

    def _look(self) -> list[str]:
        """The workers' addresses. With none, it gives them time to start."""
        start = time.monotonic()
        while not self._workers or time.monotonic() > self._looked + _SECONDS_BETWEEN_LOOKS:
            self._workers, self._looked = list(self._client.nthreads()), time.monotonic()
            if not self._workers:
                if self._looked > start + self._patience:
                    raise PolysemeError(
                        f"the Dask scheduler has had no workers for {self._patience:g} s; "
                        f"start some with `dask worker {self._address}`"
                    )
                time.sleep(0.1)
        return self._workers

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except self._distributed.KilledWorker as error:
            raise PolysemeError(
                "several Dask workers died on the same text; see their logs and memory limit"
            ) from error
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise PolysemeError(f"lost the Dask scheduler at {self._address}") from error
            raise


def _task(expected: str) -> Callable[[bytes, bytes], bytes | str]:
    """A closure travels by value, so it runs even where Polyseme is missing or different."""

    def polyseme_shard(work: bytes, shard: bytes) -> bytes | str:
        from distributed import get_worker

        try:
            from polyseme.workers import release, worker

            found = release.release()
        except ImportError as error:
            found = f"no usable Polyseme ({error})"
        if found != expected:
            return f"the Dask worker at {get_worker().address} has {found}"
        worker.threads.set(get_worker().state.nthreads)
        return worker.run(work, shard)

    return polyseme_shard
