"""Wall time and peak memory of a program, from a cold start. Linux only."""

import asyncio
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread

import psutil

from benchmarks.command import POLYSEME

_CLIENTS = 16


@dataclass
class Cost:
    seconds: float = 0
    megabytes: float = 0


@contextmanager
def _watched(command: list[object], **streams: object) -> Iterator[tuple[subprocess.Popen, Cost]]:
    """Memory is the largest sum of the resident sets of the program and its workers."""
    cost, done, start = Cost(), Event(), time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), **streams)
    parent = psutil.Process(process.pid)

    def watch() -> None:
        while not done.wait(0.02 if time.perf_counter() < start + 2 else 0.25):
            with suppress(psutil.Error, OSError, TypeError):  # it has just ended
                # The kernel's own high-water mark misses no spike between two looks.
                status = Path(f"/proc/{process.pid}/status").read_text()
                highest = 1024 * int(re.search(r"VmHWM:\s*(\d+)", status)[1])
                total = sum(each.memory_info().rss for each in [parent, *parent.children()])
                cost.megabytes = max(cost.megabytes, highest / 1e6, total / 1e6)

    Thread(target=watch).start()
    try:
        yield process, cost
    finally:
        cost.seconds = time.perf_counter() - start
        done.set()
        process.kill()
        process.wait()


def run(command: list[object], output: Path, **variables: str) -> Cost:
    streams = {"stderr": subprocess.PIPE, "env": os.environ | variables}
    with output.open("wb") as out, _watched(command, stdout=out, **streams) as (process, cost):
        _, messages = process.communicate()
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{messages.decode()}")
    return cost


def serve(options: list[object], documents: Path, output: Path) -> Cost:
    """From starting the server to its last answer, with a request for each document."""
    bodies = documents.read_bytes().splitlines()
    command = [POLYSEME, "serve", "--port=0", *options]
    with _watched(command, stderr=subprocess.PIPE) as (process, cost):
        port = int(re.search(rb":(\d+) ", process.stderr.readline())[1])
        answers = asyncio.run(_ask(port, bodies))
    output.write_bytes(b"\n".join(answers))
    return cost


async def _ask(port: int, bodies: list[bytes]) -> list[bytes]:
    """On bare sockets, since the clients share the server's cores."""
    head = b"POST /tag HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    waiting, answers = enumerate(bodies), [b""] * len(bodies)

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for number, body in waiting:
            writer.write(b"%sContent-Length: %d\r\n\r\n%s" % (head, len(body), body))
            headers = await reader.readuntil(b"\r\n\r\n")
            if length := re.search(rb"content-length: (\d+)", headers):
                answers[number] = await reader.readexactly(int(length[1]))
            else:
                answers[number] = b"".join([chunk async for chunk in _chunks(reader)])
            if not headers.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(answers[number].decode())
        writer.close()

    await asyncio.gather(*(client() for _ in bodies[:_CLIENTS]))
    return answers


async def _chunks(reader: asyncio.StreamReader):
    size = 1
    while size:
        size = int(await reader.readline(), 16)
        yield (await reader.readexactly(size + 2))[:-2]
