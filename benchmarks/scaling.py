"""Two single-core workers against one: `python -m benchmarks.scaling TEXT_FILE`. Linux only.

Each paragraph of the file is a document. Times are those of the whole command, start-up included.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path

import typer

from benchmarks.command import POLYSEME, polyseme
from polyseme.formats.writers import OutputFormat
from polyseme.workers.release import checksum

LOOPBACK = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"
THREADS_ONLY = """
import sys, polyseme.workers.executor, polyseme.cli
polyseme.workers.executor._SHARDS_BEFORE_PROCESSES = sys.maxsize
polyseme.cli.main()
"""
SAMPLE_DOCUMENTS = 300


def start(command: list[object], cores: list[int], **options: object) -> subprocess.Popen:
    pinned = ["taskset", "-c", ",".join(map(str, cores)), *map(str, command)]
    return subprocess.Popen(pinned, **options)


def timed(command: list[object], cores: list[int]) -> tuple[float, float]:
    """Seconds, and the CPU seconds of the command and its own processes."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    if start(command, cores).wait():
        raise RuntimeError(f"{command} failed")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - began, sum(after[:2]) - sum(before[:2])


@contextmanager
def cluster(cores: list[int]) -> Iterator[str]:
    """The address of a scheduler on loopback, with a worker on each of those cores."""
    from distributed import Client

    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:

        def dask(on: list[int], *arguments: object) -> None:
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                *LOOPBACK,
                "--scheduler-file",
                file,
            ]
            process = stack.enter_context(start(command, on, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)

        file = str(Path(folder, "scheduler.json"))
        dask(cores, "scheduler", "--port=0")
        for core in cores:
            dask([core], "worker", "--nthreads=1", "--no-nanny")
        with Client(scheduler_file=file) as client:
            client.wait_for_workers(len(cores))
            address = client.scheduler.address
        yield address


def write_corpus(source: Path, words: int, corpus: Path) -> int:
    """Repeats the text if it is too short, and returns how many words it wrote."""
    paragraphs = [p for p in source.read_text("utf-8", "replace").split("\n\n") if p.strip()]
    written = 0
    with corpus.open("w") as file:
        for number, text in enumerate(cycle(paragraphs)):
            print(json.dumps({"id": number, "text": text}), file=file)
            if (written := written + len(text.split())) >= words:
                break
    return written


def sizes(corpus: Path) -> None:
    sample, out = corpus.with_name("sample.jsonl"), corpus.with_name("sample.out")
    lines = list(islice(corpus.read_text().splitlines(), SAMPLE_DOCUMENTS))
    sample.write_text("\n".join(lines))
    words = sum(len(json.loads(line)["text"].split()) for line in lines)
    for format in OutputFormat:
        polyseme("tag", sample, "--format", format, "-o", out)
        print(f"{format}: {out.stat().st_size / words:.0f} bytes a word, or GB a billion")


def main(file: Path, words: int = 300_000, repeats: int = 3) -> None:
    cores = sorted(os.sched_getaffinity(0))[:2]
    with tempfile.TemporaryDirectory() as folder:
        corpus, out = Path(folder, "corpus.jsonl"), Path(folder, "out.jsonl")
        words = write_corpus(file, words, corpus)
        tag = ["tag", corpus, "-o", out]
        outputs = set()

        def measure(label: str, command: list[object], on: list[int]) -> tuple[float, float]:
            runs = [timed(command, on) for _ in range(repeats)]
            seconds, cpu = map(statistics.median, zip(*runs, strict=True))
            outputs.add(checksum(out))
            print(f"{label}: {words / seconds:,.0f} words/s, {cpu:.1f} s of CPU in the command")
            return seconds, cpu

        one, cpu = measure("1 local worker", [POLYSEME, *tag, "--workers=1"], cores[:1])
        print(f"  a billion words: {cpu / words * 1e9 / 3600:.0f} core-hours")
        two, _ = measure("2 local workers", [POLYSEME, *tag, "--workers=2"], cores)
        print(f"  {one / two:.2f}x (target 1.7x)")
        two, _ = measure("2 cores, threads only", [sys.executable, "-c", THREADS_ONLY, *tag], cores)
        print(f"  {one / two:.2f}x")
        with cluster(cores[:1]) as address:
            one, _ = measure("1 Dask worker", [POLYSEME, *tag, "--scheduler", address], cores[:1])
        with cluster(cores) as address:
            two, cpu = measure("2 Dask workers", [POLYSEME, *tag, "--scheduler", address], cores)
            _, start_up = timed([POLYSEME, "tag", "--text=", "--scheduler", address], cores)
        print(f"  {one / two:.2f}x (target 1.7x)")
        print(f"  one command can feed {words / (cpu - start_up):,.0f} words/s")
        print("the outputs are", "identical" if len(outputs) == 1 else "DIFFERENT")
        sizes(corpus)


if __name__ == "__main__":
    typer.run(main)
