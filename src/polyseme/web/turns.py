"""Shares the cores between requests, which take short turns on a few threads."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from polyseme.parallel import default_workers

_TURN_SECONDS = 0.05
LONG_CHARACTERS = 10_000
JSON = "application/json"


class Turns:
    def __init__(self) -> None:
        # A turn can end only between pieces, and a long text can go far without one. So long
        # requests have threads of their own, and never keep short ones from theirs.
        self._short, self._long = (ThreadPoolExecutor(default_workers()) for _ in range(2))

    async def respond(self, request: Request, pieces: Iterator[str], characters: int) -> Response:
        """Sends `pieces` as they are made, until they end or the client leaves."""
        run = asyncio.get_running_loop().run_in_executor
        if characters > LONG_CHARACTERS:
            pool, first = self._long, b""
        else:
            pool = self._short
            first, more = await run(pool, _turn, pieces)
            if not more:
                return Response(first, media_type=JSON)

        async def chunks() -> AsyncIterator[bytes]:
            yield first
            more = True
            while more and not await request.is_disconnected():
                chunk, more = await run(pool, _turn, pieces)
                yield chunk

        return StreamingResponse(chunks(), media_type=JSON)


def _turn(pieces: Iterator[str]) -> tuple[bytes, bool]:
    """What was made, and whether there may be more."""
    made, more, end = [], False, time.monotonic() + _TURN_SECONDS
    for piece in pieces:
        made.append(piece)
        if more := time.monotonic() > end:
            break
    return encoded(made), more


def encoded(pieces: Iterable[str]) -> bytes:
    return "".join(pieces).encode(errors="backslashreplace")
