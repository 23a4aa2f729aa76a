"""One word in two senses, on TWA: `python -m benchmarks.two_senses DATA`."""

import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import typer

from benchmarks import command, samples
from polyseme.examples import Example
from polyseme.text.passages import sentences
from polyseme.text.tokens import tokenize

# TWA's labels as the ends of WordNet's noun sense keys (model-labelled).
KEYS = {
    "bass": {"fish": "05:00 13:01 13:02", "music": "06:02 07:01 10:00 10:01 18:00"},
    "crane": {"bird": "05:00", "machine": "06:00"},
    "motion": {"legal": "10:01", "physical": "04:00 04:01 10:00 11:00 19:00 26:00"},
    "palm": {"hand": "08:00", "tree": "20:00"},
    "plant": {"factory": "06:01", "living": "03:00"},
    "tank": {"container": "06:00 06:02 23:00", "vehicle": "06:01"},
}


def own_sentence(use: Example) -> Example:
    tokens = next(s for s in sentences(use.text, tokenize(use.text)) if s[-1].end >= use.end)
    start, end = tokens[0].start, tokens[-1].end
    return use._replace(text=use.text[start:end], start=use.start - start, end=use.end - start)


def accuracy(groups: list[list[Example]], joint: str = " ") -> float:
    """Tags each group as one text. The answer is the likeliest sense that has a TWA label."""
    documents = []
    for group in groups:
        text, targets = "", []
        for use in group:
            text = (text if joint == " " else text.rstrip(".!? ")) + joint * bool(text)
            span = {"start": len(text) + use.start, "end": len(text) + use.end}
            targets.append(span | {"lemma": use.word, "pos": "n"})
            text += use.text
        documents.append({"text": text, "targets": targets})
    right = []
    for group, words in zip(groups, command.tag(documents, "--top=20"), strict=True):
        for use, word in zip(group, words, strict=True):
            ranked = [each["sense"][-7:-2] for each in [word, *word["alternatives"]]]
            labels = (
                name for key in ranked for name, keys in KEYS[use.word].items() if key in keys
            )
            right.append(next(labels) == use.sense)
    return 100 * float(np.mean(right))


def main(data: Path) -> None:
    shuffler, pairs = random.Random(0), []
    for uses_of_word in samples.twa(data).values():
        by_label = defaultdict(list)
        for use in uses_of_word:
            by_label[use.sense].append(own_sentence(use))
        sides = [shuffler.sample(uses, len(uses)) for uses in by_label.values()]
        pairs += [shuffler.sample(pair, 2) for pair in zip(*sides, strict=False)]
    print(f"{len(pairs)} pairs; one answer for both of a pair scores 50.0")
    print(f"apart: {accuracy([[use] for pair in pairs for use in pair]):.1f}")
    print(f"joined as two sentences: {accuracy(pairs):.1f}")
    print(f"joined into one sentence: {accuracy(pairs, ', and '):.1f}")


if __name__ == "__main__":
    typer.run(main)
