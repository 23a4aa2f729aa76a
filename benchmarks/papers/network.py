"""Peng, Ito & Furugori's tables and figure."""

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import samples
from benchmarks.own_senses import draw
from benchmarks.papers import published
from benchmarks.papers.page import figure, write_table
from polyseme.examples import Example
from polyseme.formats.raganato import read_raganato
from polyseme.inventory.database import key_lemma
from polyseme.language import open_language
from polyseme.learning.lessons import snippet
from polyseme.methods.network import NetworkLearner
from polyseme.uses import use_at
from training.practice import Sample

SHOTS = 6
DRAWS = 20
# WordNet's senses as the paper's (model-labelled). SemCor has too few uses of its other words.
SEMCOR = {
    "plant%1:03:00::": "living",
    "plant%1:06:01::": "factory",
    "sentence%1:10:00::": "words",
    "sentence%1:04:00::": "punishment",
    "sentence%1:28:00::": "punishment",
}

_use = cache(use_at)
_language = cache(open_language)


@cache
def _learner(preset: str, **changes: Any) -> NetworkLearner:
    return NetworkLearner(replace(NetworkLearner.presets[preset], **changes), _language("en"), {})


def resolved(examples: list[Example], learner: NetworkLearner) -> dict[str, float]:
    """For each sense, how many of the uses that are no example are right, on average over draws."""
    senses = sorted({example.sense for example in examples})
    labels = np.array([senses.index(example.sense) for example in examples])
    uses = [_use(example.text, example.start, example.end) for example in examples]
    studied = learner.study(uses)
    rows, right = learner.describe(studied, uses), np.zeros(len(senses))
    # The origin is a row's number, by which a draw is found among the rows.
    numbered = {"": [example._replace(origin=i) for i, example in enumerate(examples)]}
    for seed in range(DRAWS):
        train, test = ([e.origin for e in part] for part in draw(numbered, SHOTS, seed)[:2])
        state = learner.fit(studied, rows[train], labels[train], [""] * len(senses))
        scores, confidence = learner.judge(state, rows[test])
        hits = (scores.argmax(axis=1) == labels[test]) & (confidence > 0)
        right += np.bincount(labels[test], hits)
    return dict(zip(senses, right / DRAWS, strict=True))


def senses(data: Path) -> None:
    """Table 1."""
    twa, coarse = samples.twa(data), samples.coarse(data, "test")
    cranes = [e._replace(sense=e.sense.strip(")").partition("(")[2]) for e in coarse["crane"]]
    sets = [("TWA", twa[word]) for word in published.SWEEP] + [("CoarseWSD-20", cranes)]
    sets += [("SemCor", examples) for examples in _semcor(data).values()]
    rows, totals = [], []
    for source, examples in sets:
        word, counts = examples[0].word, Counter(example.sense for example in examples)
        ours = [resolved(examples, _learner(preset)) for preset in ("paper", "default")]
        for sense, (instances, right) in published.RESOLVED[word].items():
            tallies = instances, right, counts[sense] - SHOTS, *(each[sense] for each in ours)
            rows.append((source, word, sense, *_rates(*tallies)))
            totals += [tallies] * (source == "TWA")
    rows.insert(len(totals), ("TWA", "**all four**", "", *_rates(*np.sum(totals, axis=0))))
    theirs, _, tests, *_ = np.reshape(totals, (-1, 2, 5)).T
    baselines = [100 * each.max(axis=0).sum() / each.sum() for each in (theirs, tests)]
    rows.insert(
        len(totals) + 1,
        ("TWA", "commonest sense", "", None, baselines[0], None, *baselines[1:] * 2),
    )
    header = "paper: uses", "paper: right", "ours: uses", "`paper` preset", "`default` preset"
    write_table("senses", ["our data", "word", "sense", *header], rows)


def sweep(data: Path) -> None:
    """Table 2 and Figure 2."""
    twa, words = samples.twa(data), list(published.SWEEP)
    right = np.array(
        [
            [sum(resolved(twa[word], learner).values()) for word in words]
            for length in published.LENGTHS
            for learner in [_learner("paper", length=length, sense_length=length)]
        ]
    )
    tests = np.array([len(twa[word]) - 2 * SHOTS for word in words])
    ours, pooled = 100 * right / tests, 100 * right.sum(axis=1) / tests.sum()
    theirs = np.transpose(list(published.SWEEP.values()))
    instances = [sum(count for count, _ in published.RESOLVED[word].values()) for word in words]
    their_four = 100 * np.round(theirs * instances / 100).sum(axis=1) / sum(instances)
    columns = np.column_stack([theirs, their_four]), np.column_stack([ours, pooled])
    rows = [
        (length, *(f"{a:.1f} / {b:.1f}" for a, b in zip(paper, own, strict=True)), ten)
        for length, paper, own, ten in zip(
            published.LENGTHS, *columns, published.TEN_WORDS, strict=True
        )
    ]
    write_table("sweep", ["L", *words, "all four", "the paper's ten"], rows)
    with figure("sweep", 1) as (panel,):
        panel.plot(published.LENGTHS, published.TEN_WORDS, ".:", label="paper, ten words")
        panel.plot(published.LENGTHS, their_four, ".--", label="paper, these four")
        panel.plot(published.LENGTHS, pooled, ".-", label="ours, on TWA")
        panel.set(xlabel="L", ylabel="right, %")


def _rates(instances: int, right: int, tests: int, *ours: float) -> tuple:
    return int(instances), 100 * right / instances, int(tests), *(100 * n / tests for n in ours)


def _semcor(data: Path) -> Sample:
    sample: Sample = {}
    for text, items, _ in read_raganato(data / "semcor"):
        for item in items:
            for key in sorted(item.gold & SEMCOR.keys())[:1]:
                word, context = key_lemma(key), snippet(text, item.start, item.end)
                sample.setdefault(word, []).append(Example(word, SEMCOR[key], *context))
    return dict(sorted(sample.items()))
