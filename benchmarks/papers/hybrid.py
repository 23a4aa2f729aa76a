"""Semantic Space and the hybrid on Chai & Hsu's pseudowords, which they left unmeasured."""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.papers import published
from benchmarks.papers.corpora import ALL, Corpora
from benchmarks.papers.page import write_table
from benchmarks.papers.word_space import FOUR, TRAINING
from polyseme.encoder import Encoder
from polyseme.evaluation.pseudowords import Split, teach
from polyseme.results import Document, Target

FEW = 10


def methods(corpora: Corpora, data: Path) -> None:
    paper = {
        "method": ["word-space", "semantic-space"],
        "preset": "paper",
        "thesaurus": data / "roget1911/22.txt",
    }
    runs = [("paper", ALL, paper), ("default", ALL, {}), ("default", FEW, {})]
    scores: dict[str, dict[tuple, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name in FOUR:
        with _remembered_encodings():
            for test in "Journal", "held-out":
                split = corpora.split(name, TRAINING[test], test)
                commonest = max(Counter(example.sense for example in split.tests).values())
                scores[test]["commonest word", "", ""].append(100 * commonest / len(split.tests))
                for preset, labels, options in runs:
                    split = corpora.split(name, TRAINING[test], test, labels)
                    for method, accuracy in _accuracies(split, options).items():
                        if labels == ALL or method == "hybrid":
                            row = method, preset, "all" if labels == ALL else labels
                            scores[test][row].append(accuracy)
    papers = {
        "Journal": ("word-space, published", published.JOURNAL),
        "held-out": ("word-space, published, on its training text", published.BROWN),
    }
    for test, (label, curves) in papers.items():
        found = {(label, "", "all"): [curves[name][0] for name in FOUR]} | scores[test]
        rows = [(*row, *each, f"**{np.mean(each):.1f}**") for row, each in found.items()]
        write_table(f"methods {test}", ["method", "preset", "labels a word", *FOUR, "mean"], rows)


def _accuracies(split: Split, options: dict[str, Any]) -> dict[str, float]:
    """Each member's ballot is what it would answer alone, so one model serves for all."""
    documents = [Document(e.text, [Target(e.start, e.end, e.word)]) for e in split.tests]
    answers = teach(split, **options).pipe(documents, explain=True)
    right = Counter[str]()
    for example, (word,) in zip(split.tests, answers, strict=True):
        for ballot in word.votes:
            right[ballot.method] += ballot.sense == example.sense
        right["hybrid"] += word.sense == example.sense
    return {method: 100 * count / len(documents) for method, count in right.items()}


def _remembered_encodings() -> Any:
    """A pseudoword's models read mostly the same passages."""
    encode = cache(Encoder.encode)
    return patch.object(Encoder, "encode", lambda self, *lists: encode(self, *map(tuple, lists)))
