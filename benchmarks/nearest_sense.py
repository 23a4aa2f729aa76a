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
from polyseme.learning.corpus import context
from polyseme.uses import use_at
from training.masc import read_masc

_FEWEST_USES, _MOST_USES = 8, 12


def main(masc: Path) -> None:
    words, keys = defaultdict(lambda: defaultdict(list)), {}
    for text, items, _ in read_masc(masc):
        for start, end, word, gold in items:
            if word.get("pos") in ("NOUN", "VERB") and gold:
                words[word["lemma"], word["pos"]][word["sense"]].append(context(text, start, end))
                keys[word["sense"]] = gold
    wordnet, right = open_wordnet(), defaultdict(list)
    for (lemma, pos), senses in words.items():
        clusters = {}
        for sense, contexts in senses.items():
            if len(contexts) >= _FEWEST_USES:
                random.Random(0).shuffle(contexts)
                clusters[sense] = [use_at(*each) for each in contexts[:_MOST_USES]]
        if len(clusters) < 2:
            continue
        together = nearest_senses(lemma, list(clusters.values()), wordnet)
        entries = wordnet.named(lemma, pos[0].lower())
        first = wordnet.keys[entries[0].senses.start] if entries else None
        for (sense, uses), nearest in zip(clusters.items(), together, strict=True):
            right["with the other clusters"].append(nearest in keys[sense])
            right["alone"].append(nearest_senses(lemma, [uses], wordnet)[0] in keys[sense])
            right["first sense"].append(first in keys[sense])
    for name, marks in right.items():
        print(f"{name}: {np.mean(marks):.1%} of {len(marks)}")


if __name__ == "__main__":
    typer.run(main)
