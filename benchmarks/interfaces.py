"""What spaCy and the server cost over the library: `python -m benchmarks.interfaces TEXT_FILE`."""

import asyncio
import json
import re
import statistics
import subprocess
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil
import typer

import polyseme
from benchmarks.command import POLYSEME

_ROUNDS = 5


class Cost(NamedTuple):
    seconds: float
    cpu: float


def cost(work: Callable[[], Iterable[object]]) -> Cost:
    start, cpu = time.perf_counter(), time.process_time()
    deque(work(), 0)
    return Cost(time.perf_counter() - start, time.process_time() - cpu)


def compare_spacy(texts: list[str]) -> None:
    import spacy

    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("polyseme").tagger
    works = [lambda: tagger.pipe(texts), lambda: nlp.pipe(texts)]
    # In alternation, so that a change in the machine's load falls on both. The first warms up.
    _, *rounds = ([cost(work) for work in works] for _ in range(1 + _ROUNDS))
    seconds = statistics.median(ours.seconds / library.seconds for library, ours in rounds)
    cpu = statistics.median(ours.cpu / library.cpu for library, ours in rounds)
    print(f"spaCy, tokenizer included: {seconds - 1:+.1%} time, {cpu - 1:+.1%} CPU time")


async def load(port: int, texts: list[str], clients: int, seconds: float) -> list[tuple]:
    """Each request's status and time. Bare sockets, since the clients share the server's cores."""
    head = b"POST /tag HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    bodies = cycle([json.dumps({"text": text}).encode() for text in texts])
    end, done = time.perf_counter() + seconds, []

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=1 << 28)
        while (start := time.perf_counter()) < end:
            body = next(bodies)
            writer.write(b"%sContent-Length: %d\r\n\r\n%s" % (head, len(body), body))
            headers = await reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"content-length: (\d+)", headers)
            await (
                reader.readexactly(int(length[1])) if length else reader.readuntil(b"\n0\r\n\r\n")
            )
            done.append((int(headers.split()[1]), time.perf_counter() - start))
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return done


def compare_server(texts: list[str], clients: int, seconds: float) -> None:
    with subprocess.Popen([POLYSEME, "serve", "--port=0"], stderr=subprocess.PIPE) as process:
        try:
            port = int(re.search(rb":(\d+) ", process.stderr.readline())[1])
            asyncio.run(load(port, texts, clients, 2))
            times = psutil.Process(process.pid).cpu_times
            before, start = sum(times()[:2]), time.perf_counter()
            done = asyncio.run(load(port, texts, clients, seconds))
            server = Cost(time.perf_counter() - start, sum(times()[:2]) - before)
        finally:
            process.terminate()
    sent, tagger = list(islice(cycle(texts), len(done))), polyseme.load()
    cost(lambda: tagger.pipe(sent[: int(len(sent) * 2 / seconds)]))  # the same warming up
    library = cost(lambda: tagger.pipe(sent))
    statuses, waits = zip(*done, strict=True)
    percentiles = statistics.quantiles(waits, n=100)
    words = sum(len(text.split()) for text in sent)
    print(
        f"server, {clients} clients: {len(done):,} requests, "
        f"{sum(status != 200 for status in statuses)} errors, "
        f"median {percentiles[49]:.3f} s, 99th percentile {percentiles[98]:.3f} s\n"
        f"  {words / server.seconds:,.0f} words/s, {library.seconds / server.seconds:.0%} of "
        f"the library's {words / library.seconds:,.0f}; by CPU time, {library.cpu / server.cpu:.0%}"
    )


def main(
    file: Path, size: int = 100, spacy_words: int = 30_000, clients: int = 16, seconds: float = 60
) -> None:
    """Each text is whole sentences of the file, packed to at least `size` words."""
    warnings.simplefilter("ignore", polyseme.LanguageWarning)
    texts, words = [], []
    for sentence in re.split(r"(?<=[.!?])\s+", file.read_text("utf-8", "replace")):
        words += sentence.split()
        if len(words) >= size:
            texts.append(" ".join(words))
            words = []
    mean = statistics.mean(len(text.split()) for text in texts)
    print(f"texts of {mean:.0f} words on average")
    if spacy_words:
        compare_spacy(texts[: round(spacy_words / mean)])
    if seconds:
        compare_server(texts, clients, seconds)


if __name__ == "__main__":
    typer.run(main)
