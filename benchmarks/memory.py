"""Peak memory of reading, tagging and writing corpora of 1M and 10M words.

    python -m benchmarks.memory [--formats jsonl tsv ...] [--shapes lines.jsonl one.txt ...]

By default a stand-in tagger marks one word in ten, so the figures are those of the readers and
writers. With `--model DIR`, the whole of `polyseme tag --workers 1` is measured.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import polyseme
from polyseme.formats.writers import OutputFormat, encoded, join

SENTENCE = "They all sat by the bank and saw {} boats. "  # ten words
SHAPES = ("lines.jsonl", "rows.csv", "one.txt", "one.jsonl")


def make(path: Path, words: int) -> None:
    """Documents of 50 words, or one that is a single line."""
    texts = ("".join(SENTENCE.format(i + j) for j in range(5)) for i in range(0, words // 10, 5))
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.name == "lines.jsonl":
            file.writelines(json.dumps({"id": i, "text": t}) + "\n" for i, t in enumerate(texts))
        elif path.name == "rows.csv":
            csv.writer(file).writerow(["id", "text"])
            csv.writer(file).writerows(enumerate(texts))
        else:
            file.write('{"text": "' * (path.suffix == ".jsonl"))
            file.writelines(texts)
            file.write('"}\n' * (path.suffix == ".jsonl"))


def stand_in(path: str, format: str) -> None:
    sense = polyseme.Sense("river", lemma="bank", label="river", definition=None)

    def words(text: str):
        for found in re.finditer("bank", text):
            yield polyseme.Word(*found.span(), "bank", "bank", "n", sense, 0.9)

    results = ((document, words(document.text)) for document in polyseme.read(path))
    join(OutputFormat(format), encoded(OutputFormat(format), results, 0), sys.stdout.buffer)


def peak_megabytes(path: Path, format: str, model: str | None) -> float:
    if model:
        command = ["polyseme", "tag", path, "--format", format, "--model", model, "--workers", "1"]
    else:
        command = ["benchmarks.memory", "--stand-in", path, format]
    process = subprocess.Popen([sys.executable, "-m", *command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--formats", nargs="+", default=list(OutputFormat))
    parser.add_argument("--shapes", nargs="+", default=SHAPES, choices=SHAPES)
    parser.add_argument("--words", nargs="+", type=int, default=[10**6, 10**7])
    parser.add_argument("--model")
    parser.add_argument("--stand-in", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.stand_in:
        return stand_in(*arguments.stand_in)
    print("input\twords\tfile MB\toutput\tpeak MB")
    with tempfile.TemporaryDirectory() as folder:
        for shape in arguments.shapes:
            for words in arguments.words:
                make(path := Path(folder, shape), words)
                size = path.stat().st_size / 1e6
                for format in arguments.formats:
                    peak = peak_megabytes(path, format, arguments.model)
                    print(f"{shape}\t{words:,}\t{size:.0f}\t{format}\t{peak:.0f}", flush=True)


if __name__ == "__main__":
    main()
