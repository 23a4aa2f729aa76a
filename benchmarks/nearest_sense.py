"""How often a cluster gets its right WordNet sense: `python -m benchmarks.nearest_sense MASC`.

The clusters are the true senses of MASC's nouns and verbs.
"""

import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import typer

from polyseme.induction.nearest import nearest_senses
from polyseme.inventory import open_wordnet
from polyseme.uses import use_at
from training import practice
from training.masc import read_sense_map

_FEWEST_USES, _MOST_USES = 8, 12


def main(masc: Path) -> None:
    wordnet, keys, right = open_wordnet(), read_sense_map(masc), defaultdict(list)
    for word, examples in practice.masc(masc).items():
        lemma, _, pos = word.rpartition(".")
        senses, clusters = defaultdict(list), {}
        for example in examples:
            if example.sense in keys:
                senses[example.sense].append(example)
        for sense, own in senses.items():
            if len(own) >= _FEWEST_USES:
                random.Random(0).shuffle(own)
                clusters[sense] = [use_at(e.text, e.start, e.end) for e in own[:_MOST_USES]]
        if len(clusters) < 2:
            continue
        together = nearest_senses(lemma, list(clusters.values()), wordnet)
        entries = wordnet.named(lemma, pos)
        first = wordnet.keys[entries[0].senses.start] if entries else None
        for (sense, uses), nearest in zip(clusters.items(), together, strict=True):
            right["with the other clusters"].append(nearest in keys[sense])
            right["alone"].append(nearest_senses(lemma, [uses], wordnet)[0] in keys[sense])
            right["first sense"].append(first in keys[sense])
    for name, marks in right.items():
        print(f"{name}: {np.mean(marks):.1%} of {len(marks)}")


if __name__ == "__main__":
    typer.run(main)
