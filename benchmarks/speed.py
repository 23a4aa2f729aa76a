"""Speed beside one pass of BERT-base: `python -m benchmarks.speed TEXT_FILE`. Linux only."""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import typer

import polyseme
from benchmarks.command import POLYSEME
from polyseme.text.passages import passages

SENTENCE = "We fished from the bank, then paid the cheque into the bank."


def run(*arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes of one command, start-up included."""
    start = time.perf_counter()
    process = subprocess.Popen([POLYSEME, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def bert_speeds(text: str) -> dict[str, float]:
    """Words a second for the forward pass alone, over the passages that Polyseme would read."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = "google-bert/bert-base-uncased"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    windows = sorted((text[p.tokens[0].start : p.tokens[-1].end] for p in passages(text)), key=len)
    speeds = {}
    for label, size in ("one passage a call", 1), ("batches of 16, sorted by length", 16):
        batches = [
            tokenizer(windows[i : i + size], padding=True, return_tensors="pt")
            for i in range(0, len(windows), size)
        ]
        with torch.inference_mode():
            model(**batches[0])
            taken = seconds(lambda batches=batches: [model(**batch) for batch in batches])
        speeds[label] = len(text.split()) / taken
    return speeds


def made_up_examples(sentences: list[str]) -> Iterator[dict[str, str]]:
    """Six sentences for each of the 20 commonest long words, with arbitrary senses."""
    counts = Counter(re.findall(r"\b[a-z]{7,}\b", " ".join(sentences)))
    for word, _ in counts.most_common(20):
        own = [sentence for sentence in sentences if f" {word} " in sentence][:6]
        yield from (
            {"word": word, "sense": "ab"[i % 2], "text": text} for i, text in enumerate(own)
        )


def main(file: Path, words: int = 100_000) -> None:
    pieces = re.findall(r"\S+\s*", file.read_text("utf-8", "replace"))[:words]
    text = "".join(pieces)
    short = re.split(r"(?<=[.!?])\s+", text)
    cold, memory = zip(*(run("tag", "--text", SENTENCE) for _ in range(7)), strict=True)
    print(f"one sentence, cold process: {statistics.median(cold):.2f} s, {max(memory):.0f} MB")

    times = {}
    with tempfile.TemporaryDirectory() as folder:
        long_file, short_file = Path(folder, "long.txt"), Path(folder, "short.jsonl")
        long_file.write_text(text, "utf-8")
        short_file.write_text("\n".join(json.dumps({"text": each}) for each in short))
        for label, path in ("one document", long_file), (f"{len(short)} sentences", short_file):
            taken, peak = run("tag", path, "--format=jsonl")
            times[f"command, {label} ({peak:.0f} MB)"] = taken
        examples, model = Path(folder, "examples.jsonl"), Path(folder, "model")
        examples.write_text("\n".join(map(json.dumps, made_up_examples(short))))
        taken, peak = run("learn", examples, "-o", model)
        print(f"learn, 20 words x 6 examples: {taken:.1f} s, {peak:.0f} MB")
        taken, _ = run("tag", "--model", model, "--text", SENTENCE)
        print(f"one sentence with that model: {taken:.2f} s")
        taken, peak = run("tag", "--model", model, long_file, "--format=jsonl")
        times[f"command with that model, one document ({peak:.0f} MB)"] = taken
    times["Python `tag`, one document"] = seconds(lambda: polyseme.load().tag(text))
    times["Python `pipe`, sentences"] = seconds(lambda: list(polyseme.load().pipe(short)))

    baselines = bert_speeds("".join(pieces[:10_000]))
    for label, speed in baselines.items():
        print(f"bert-base-uncased, {label}: {speed:.0f} words/s")
    for label, taken in times.items():
        speed = len(pieces) / taken
        ratios = " and ".join(f"{speed / baseline:.1f}x" for baseline in baselines.values())
        print(f"{label}: {speed:.0f} words/s, {ratios}")


if __name__ == "__main__":
    typer.run(main)
