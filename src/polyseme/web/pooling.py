"""Tags the tiny requests that wait at the same time as one batch, which shares out fixed costs."""

import asyncio
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict
from threading import Lock

from polyseme.deciding import Options
from polyseme.parallel import default_workers
from polyseme.results import Document
from polyseme.streaming import Words
from polyseme.tagger import Tagger

TINY_CHARACTERS = 500
_LARGEST_BATCH = 8

Result = tuple[Document, Words]


class Pooling:
    """Nobody waits for company: a free thread takes whatever is there."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._threads, self._lock = ThreadPoolExecutor(default_workers()), Lock()
        self._waiting: deque[tuple[Options, Document, Future[Result]]] = deque()

    async def tag(self, document: Document, options: Options) -> Result:
        future: Future[Result] = Future()
        future.set_running_or_notify_cancel()  # it is too little work to be worth cancelling
        self._waiting.append((options, document, future))
        self._threads.submit(self._take)
        return await asyncio.wrap_future(future)

    def _take(self) -> None:
        with self._lock:
            if not self._waiting:
                return
            batch = [self._waiting.popleft()]
            while (
                self._waiting and self._waiting[0][0] == batch[0][0] and len(batch) < _LARGEST_BATCH
            ):
                batch.append(self._waiting.popleft())
        options, documents, futures = zip(*batch, strict=True)
        try:
            results = list(self._tagger.stream(documents, **asdict(options[0])))
        except Exception as error:
            for future in futures:
                future.set_exception(error)
        else:
            for future, result in zip(futures, results, strict=True):
                future.set_result(result)
