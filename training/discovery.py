"""Fits how `induce` weighs the signs that two clusters are different senses.

Run `python -m training.discovery MASC`. Each kind of space gets a logistic regression on the pairs
that come up for merging in MASC's words, and in made-up words that borrow their uses.
"""

import json
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression

from polyseme.examples import Example
from polyseme.induction.discovery import WEIGHTS, originals
from polyseme.induction.separation import FEWEST_USES
from polyseme.induction.spaces import Space, space_of
from polyseme.language import open_language
from polyseme.methods.clustering import centroids, merged
from polyseme.methods.rows import unit
from training import practice
from training.practice import Sample


class Design(NamedTuple):
    """Chosen on the development sets of `benchmarks.induction`."""

    method: str
    signs: list[str]
    lean: float
    """Log odds in favour of two senses, as far as four in five one-sense words stay whole."""


DESIGNS = {
    "wordnet": Design("encoder", ["gap", "spread", "share"], 0.4),
    # Only the embedded encoder, on the words it knows, gives a sense a place and a size.
    "encoder": Design("encoder", ["distance", "mixing", "company"], 0.5),
    "word-space": Design("word-space", ["company", "size"], 1.45),
}
Group = tuple[float, list[list[Example]]]
"""A weight, and the practice words that share it."""


def practice_groups(masc: Sample) -> dict[str, list[Group]]:
    wordnet, draw = open_language().wordnet, random.Random(0)
    common = {key: each for key, each in masc.items() if len(each) >= 50 and wordnet.find(key[:-2])}
    nouns = {key: each for key, each in common.items() if key.endswith(".n")}
    mixed = [each for each in common.values() if len(practice.commonest(each)) < 0.95 * len(each)]

    def drawn(words: list[list[Example]], least: int, most: int) -> list[list[Example]]:
        return [draw.sample(each, min(len(each), draw.randint(least, most))) for each in words]

    def in_one_sense(words: list[list[Example]]) -> list[list[Example]]:
        return list(map(practice.commonest, words))

    real = drawn(draw.sample(mixed, 70), 50, 120)
    grafts = list(practice.grafts(nouns, 30).values())
    names = list(practice.pseudowords(nouns, 24).values())
    # Word Space is quick, and needs more uses.
    long_real = drawn(draw.sample(mixed, 40), 100, 200)
    long_names = list(practice.pseudowords(nouns, 40, 120).values())
    return {
        "wordnet": [(3, real), (2, grafts), (1.5, in_one_sense(real)), (1, drawn(grafts, 14, 40))],
        "encoder": [(2, names), (1, in_one_sense(names))],
        "word-space": [
            (1, long_real),
            (2, long_names),
            (0.5, in_one_sense(long_real)),
            (1, in_one_sense(long_names)),
        ],
    }


def placed(examples: list[Example], method: str) -> tuple[Space, np.ndarray]:
    """The space of a practice word, and the senses of the uses that it keeps."""
    uses, word, learner, english = practice.posed(examples, method)
    kept = originals(uses)
    _, senses = np.unique([examples[i].sense for i in kept], return_inverse=True)
    return space_of(uses, kept, word, learner, english), senses


def merges(space: Space, senses: np.ndarray, weights: dict[str, float]) -> Iterator[list[float]]:
    """For each merge down to one cluster: its importance, how unlike the senses are, the signs."""
    labels, apart = space.pieces, partial(space.separation.odds, weights=weights)
    while labels.max():
        fewer = merged(labels, apart, labels.max())
        pair = tuple(np.unique(labels[fewer == _grown(labels, fewer)]))
        smaller = np.bincount(labels)[list(pair)].min()
        if smaller >= FEWEST_USES:
            mixes = unit(centroids(np.eye(senses.max() + 1)[senses], labels))
            signs, unlike = space.separation.signs(labels), 1 - (mixes @ mixes.T)[pair]
            yield [(smaller / len(labels)) ** 0.5, unlike, *(signs[name][pair] for name in weights)]
        labels = fewer


def _grown(labels: np.ndarray, fewer: np.ndarray) -> int:
    """The cluster of `fewer` that is made of two."""
    return (np.bincount(fewer) != np.bincount(labels)[:-1]).argmax()


def fit(design: Design, groups: list[Group]) -> dict[str, float]:
    spaces = [(share, [placed(each, design.method) for each in words]) for share, words in groups]
    # Which pairs come up depends on the weights, so the fit is repeated with its own.
    weights = dict.fromkeys(design.signs, 0.0) | {"gap": 1.0}
    for _ in range(2):
        tables = []
        for share, words in spaces:
            table = np.array([row for word in words for row in merges(*word, weights)])
            table[:, 0] *= share / table[:, 0].sum()
            tables.append(table[:, : 2 + len(design.signs)])
        importance, unlike, *signs = np.vstack(tables).T
        # A pair counts as both answers, each in proportion.
        model = LogisticRegression(C=1000, tol=1e-6).fit(
            np.tile(signs, 2).T,
            np.repeat([1, 0], len(unlike)),
            np.concatenate([importance * unlike, importance * (1 - unlike)]).clip(0),
        )
        weights = dict(zip(design.signs, model.coef_[0], strict=True))
    weights["bias"] = model.intercept_[0] + design.lean
    return {name: round(float(weight), 2) for name, weight in weights.items()}


def build_discovery(masc: Path, out: Path = WEIGHTS) -> None:
    groups = practice_groups(practice.masc(masc))
    fitted = {kind: fit(design, groups[kind]) for kind, design in DESIGNS.items()}
    out.write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    typer.run(build_discovery)
