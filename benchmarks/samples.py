"""Lexical samples as lists of examples, by word."""

import json
import re
from pathlib import Path

from polyseme.examples import Example

Sample = dict[str, list[Example]]

_TWA_INSTANCE = re.compile(
    r'senseid="\w+%(\w+)"/>\s*<context>(.*?)<head>(.*?)</head>(.*?)</context>', re.DOTALL
)


def twa(data: Path) -> Sample:
    sample: Sample = {}
    for path in sorted(data.glob("twa/*.test")):
        for sense, left, head, right in _TWA_INSTANCE.findall(path.read_text("latin-1")):
            left = " ".join(left.split()) + " "
            text = f"{left}{head} {' '.join(right.split())}"
            example = Example(path.stem, sense, text, len(left), len(left + head))
            sample.setdefault(path.stem, []).append(example)
    return sample


def coarse(data: Path, part: str, shots: int | None = None, draw: int = 1) -> Sample:
    """CoarseWSD-20's "train" or "test" part, or one of its three draws of `shots` a sense."""
    sample: Sample = {}
    for whole in sorted(data.glob("coarsewsd20/CoarseWSD-20/*/")):
        word, names = whole.name, json.loads((whole / "classes_map.txt").read_text("utf-8"))
        folder = (
            data / f"coarsewsd20/CoarseWSD-20_nshot/set{draw}/{word}_{shots}" if shots else whole
        )
        if not folder.exists():  # some words have too few examples of a sense
            continue
        lines, labels = (
            (folder / f"{part}.{kind}.txt").read_text("utf-8").rstrip("\n").split("\n")
            for kind in ("data", "gold")
        )
        for line, label in zip(lines, labels, strict=True):
            index, text = line.split("\t", 1)
            tokens = text.split(" ")
            start = sum(len(token) + 1 for token in tokens[: int(index)])
            example = Example(word, names[label], text, start, start + len(tokens[int(index)]))
            sample.setdefault(word, []).append(example)
    return sample


def acronyms(data: Path, part: str) -> Sample:
    """The English "train" or "dev" part. Items whose sentence lacks the acronym are left out."""
    sample: Sample = {}
    for item in json.loads((data / f"acronyms/english/{part}.json").read_text("utf-8")):
        word, text = item["acronym"], item["sentence"]
        if found := re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text):
            sample.setdefault(word, []).append(Example(word, item["label"], text, *found.span()))
    return sample
