"""Peak memory of reading, tagging and writing corpora of 1M and 10M words.

    python -m benchmarks.memory [--format tsv]... [--shape one.txt]... [--words N]...

By default a stand-in tagger marks one word in ten, so the figures are those of the readers and
writers. With `--model DIR`, the whole of `polyseme tag --workers 1` is measured.
"""

import csv
import json
import os
import sys
import tempfile
from enum import StrEnum
from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.command import POLYSEME
from benchmarks.speed.measuring import run
from polyseme.formats.writers import OutputFormat

SENTENCE = "They all sat by the bank and saw {} boats. "  # ten words


class Shape(StrEnum):
    LINES = "lines.jsonl"
    ROWS = "rows.csv"
    ONE_TEXT = "one.txt"
    ONE_RECORD = "one.jsonl"


def make(path: Path, words: int) -> None:
    """Documents of 50 words, or one that is a single line."""
    texts = ("".join(SENTENCE.format(i + j) for j in range(5)) for i in range(0, words // 10, 5))
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.name == Shape.LINES:
            file.writelines(json.dumps({"id": i, "text": t}) + "\n" for i, t in enumerate(texts))
        elif path.name == Shape.ROWS:
            csv.writer(file).writerow(["id", "text"])
            csv.writer(file).writerows(enumerate(texts))
        else:
            file.write('{"text": "' * (path.suffix == ".jsonl"))
            file.writelines(texts)
            file.write('"}\n' * (path.suffix == ".jsonl"))


def peak_megabytes(path: Path, format: OutputFormat, model: Path | None) -> float:
    if model:
        command = [POLYSEME, "tag", path, "--format", format, "--model", model, "--workers=1"]
    else:
        command = [sys.executable, "-m", "benchmarks.stand_in", path, format]
    return run(command, Path(os.devnull)).megabytes


def main(
    formats: Annotated[list[OutputFormat] | None, typer.Option("--format")] = None,
    shapes: Annotated[list[Shape] | None, typer.Option("--shape")] = None,
    sizes: Annotated[list[int] | None, typer.Option("--words")] = None,
    model: Path | None = None,
) -> None:
    print("input\twords\tfile MB\toutput\tpeak MB")
    with tempfile.TemporaryDirectory() as folder:
        for shape, words in product(shapes or Shape, sizes or (10**6, 10**7)):
            make(path := Path(folder, shape), words)
            size = path.stat().st_size / 1e6
            for format in formats or OutputFormat:
                peak = peak_megabytes(path, format, model)
                print(f"{shape}\t{words:,}\t{size:.0f}\t{format}\t{peak:.0f}", flush=True)


if __name__ == "__main__":
    typer.run(main)
