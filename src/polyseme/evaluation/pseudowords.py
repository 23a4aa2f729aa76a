"""Scores a method with no labels: two words become one, and it must tell them apart again."""

import heapq
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from polyseme.errors import InputError
from polyseme.evaluation import lexical_sample
from polyseme.evaluation.masking import MASK, Pseudoword
from polyseme.examples import Example
from polyseme.language import open_language
from polyseme.learning.corpus import Corpus, corpus_reader
from polyseme.learning.learn import learn
from polyseme.learning.learned import LearnedTagger
from polyseme.learning.lessons import Snippet, snippet

EXAMPLES = 1000
TESTS = 5000

Texts = Callable[[], Iterable[str]]

_BLANK = "_"
_REACH = 150  # characters on each side that are compared to find a copied passage
_BYTES_OF_A_COPY = 25  # not characters, of which a Chinese sentence has few
_WORD = re.compile(r"\w+")
_STOP = re.compile(r"[.!?]\W*\s|[。！？]")


class Occurrence(NamedTuple):
    number: int
    """Its place among all the masked forms of its corpus."""
    word: int
    context: Snippet


class Split(NamedTuple):
    """One pseudoword's examples and tests. Their senses are numbers, since names would be read."""

    examples: list[Example]
    tests: list[Example]
    senses: dict[str, str]
    """The word that each sense stands for."""
    corpus: Texts
    """The training text, in which only the unlabelled uses are left as masks."""
    overlap: int
    """How many uses in the test text are in the training text too."""


def evaluate(
    pseudowords: Sequence[str],
    train: Corpus,
    test: Corpus,
    *,
    examples: int = EXAMPLES,
    tests: int = TESTS,
    allow_overlap: bool = False,
    language: str = "en",
    **options: Any,
) -> dict[str, Any]:
    """Each pseudoword's scores, as fractions. The corpora and `options` are as `learn` takes them.

    Up to `examples` uses of each word in `train` are labelled, and up to `tests` uses of each
    pseudoword in `test` are scored. An abstention counts against accuracy.
    """
    if not pseudowords or min(examples, tests) < 1:
        raise InputError("there must be at least one pseudoword, one example and one test")
    tongue, corpora = open_language(language), (corpus_reader(train), corpus_reader(test))
    # All are drawn before any is learned, so that a missing word is reported at once.
    splits = {
        name: draw(Pseudoword(name, tongue), *corpora, examples, tests, allow_overlap)
        for name in pseudowords
    }
    scores = {
        name: _score(teach(split, language=language, **options), split)
        for name, split in splits.items()
    }
    means = {
        f"mean_{key}": float(np.mean([each[key] for each in scores.values()]))
        for key in ("accuracy", "commonest_word")
    }
    return means | {"by_pseudoword": scores}


def draw(
    pseudoword: Pseudoword,
    train: Texts,
    test: Texts,
    examples: int = EXAMPLES,
    tests: int = TESTS,
    allow_overlap: bool = False,
) -> Split:
    """Seeded samples of both corpora. Tests that `train` also has are left out, unless allowed."""
    seen: set[int] = set()
    samples: dict[int, _Sample] = {}
    for use in occurrences(pseudoword, train()):
        seen.add(_fingerprint(use.context))
        if use.word not in samples:
            samples[use.word] = _Sample(examples)
        samples[use.word].offer(use)
    if missing := [word for i, word in enumerate(pseudoword.words) if i not in samples]:
        raise InputError(f"the training text never uses {' or '.join(map(repr, missing))}")
    tested, overlap = _Sample(tests), 0
    for use in occurrences(pseudoword, test()):
        copied = _fingerprint(use.context) in seen
        overlap += copied
        if allow_overlap or not copied:
            tested.offer(use)
    if not tested.kept():
        raise InputError(
            f"every use of {pseudoword.name} in the test text is in the training text too; "
            "test on other text, or pass --allow-overlap"
            if overlap
            else f"the test text never uses {' or '.join(map(repr, pseudoword.words))}"
        )
    # Numbered as they first occur, so that even the labels are alike if the words are swapped.
    senses = {word: str(number) for number, word in enumerate(samples, 1)}
    labelled = sorted(chain.from_iterable(sample.kept() for sample in samples.values()))
    numbers = {use.number for use in labelled}
    return Split(
        [Example(MASK, senses[use.word], *use.context) for use in labelled],
        [Example(MASK, senses[use.word], *use.context) for use in tested.kept()],
        {senses[i]: word for i, word in enumerate(pseudoword.words)},
        lambda: _unlabelled(pseudoword, train(), numbers),
        overlap,
    )


def occurrences(pseudoword: Pseudoword, texts: Iterable[str]) -> Iterator[Occurrence]:
    """The uses of the words as they were named, each in its masked context."""
    numbers = count()
    for gaps, words in map(pseudoword.split, texts):
        text, end = MASK.join(gaps), 0
        for gap, word, number in zip(gaps[:-1], words, numbers, strict=False):
            end += len(gap) + len(MASK)
            if word is not None:
                yield Occurrence(number, word, snippet(text, end - len(MASK), end))


def teach(split: Split, **options: Any) -> LearnedTagger:
    with TemporaryDirectory() as folder:
        # Several methods read the corpus. On disk, it is masked once and need not fit in memory.
        corpus = Path(folder, "corpus.jsonl")
        with corpus.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps({"text": text}) + "\n" for text in split.corpus())
        return learn(split.examples, corpus=corpus, **options)


def _score(tagger: LearnedTagger, split: Split) -> dict[str, Any]:
    report = lexical_sample.evaluate(tagger, lexical_sample.as_items(split.tests))
    examples, tests = (
        {word: counts[sense] for sense, word in split.senses.items()}
        for counts in (Counter(e.sense for e in part) for part in (split.examples, split.tests))
    )
    return {
        "examples": examples,
        "unlabelled": tagger.feedback[0].unlabelled,
        "tests": tests,
        "overlap": split.overlap,
        "accuracy": report["mean_accuracy"],
        "precision": report["precision"],
        "commonest_word": report["mean_commonest_sense"],
    }


def _unlabelled(pseudoword: Pseudoword, texts: Iterable[str], labelled: set[int]) -> Iterator[str]:
    """An example that stayed in the corpus would be studied twice."""
    numbers = count()
    for gaps, words in map(pseudoword.split, texts):
        masks = [
            _BLANK if word is None or number in labelled else MASK
            for word, number in zip(words, numbers, strict=False)
        ]
        yield "".join(gap + mask for gap, mask in zip(gaps, [*masks, ""], strict=True))


def _fingerprint(use: Snippet) -> int:
    """Of the words of its sentence or, if that is short enough to recur by chance, its passage."""
    text, start, end = use
    # Spacing is evened out first, so that the same words are within reach however they are wrapped.
    before = " ".join(text[:start].split())[-_REACH:] + " "
    after = " ".join(text[end:].split())[:_REACH]
    sides = _STOP.split(before)[-1], _STOP.split(after)[0]
    if len("".join(sides).encode(errors="replace")) < _BYTES_OF_A_COPY:
        sides = before, after
    return hash(tuple("".join(_WORD.findall(side.casefold())) for side in sides))


class _Sample:
    """A uniform sample of a stream: the uses that drew the highest lots."""

    def __init__(self, size: int) -> None:
        self._size, self._lots = size, random.Random(0)
        self._heap: list[tuple[float, Occurrence]] = []

    def offer(self, use: Occurrence) -> None:
        add = heapq.heappush if len(self._heap) < self._size else heapq.heappushpop
        add(self._heap, (self._lots.random(), use))

    def kept(self) -> list[Occurrence]:
        return sorted(use for _, use in self._heap)
