"""Finding senses without labels: `python -m benchmarks.induction DATA [TASK]...`.

TWA and the one-sense tasks give `polyseme.induce` the texts, and tag the labelled words with its
model. The other sets label one use in a text, often of one part of speech, while `induce` would
take every use. So their uses go straight to `discover`, the step that `induce` calls.
"""

import random
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from sklearn.metrics import adjusted_rand_score, pair_confusion_matrix, v_measure_score

import polyseme
from benchmarks import samples
from polyseme.examples import Example
from polyseme.induction.discovery import discover
from polyseme.induction.induce import METHODS
from training.practice import Sample, grafts, masc, posed, pseudowords

TESTS = "twa twa-one coarse-one semeval2010".split()
DEVELOPMENT = "masc coarse-train coarse-train-one senseval pseudowords grafts chinese".split()
_ONE_SENSE_USES = range(10, 101)


def read(task: str, data: Path, corpora: Path) -> Sample:
    readers = {
        "twa": lambda: samples.twa(data),
        "twa-one": lambda: by_sense(samples.twa(data)),
        "coarse-one": lambda: capped(by_sense(samples.coarse(data, "test")), _ONE_SENSE_USES),
        "semeval2010": lambda: samples.semeval2010(data),
        "masc": lambda: {
            word: examples
            for word, examples in capped(masc(data / "masc_noad"), range(60, 151)).items()
            if len({example.sense for example in examples}) > 1
        },
        "coarse-train": lambda: capped(samples.coarse(data, "train"), range(10, 251)),
        "coarse-train-one": lambda: capped(
            by_sense(samples.coarse(data, "train")), _ONE_SENSE_USES
        ),
        "senseval": lambda: capped(samples.senseval(corpora), range(10, 351)),
        "pseudowords": lambda: pseudowords(samples.coarse(data, "train"), 15, 70),
        "grafts": lambda: grafts(samples.coarse(data, "train"), 20),
        "chinese": lambda: samples.chinese(data),
    }
    return readers[task]()


def by_sense(sample: Sample) -> Sample:
    senses = defaultdict(list)
    for word, examples in sample.items():
        for example in examples:
            senses[f"{word} {example.sense}"].append(example)
    return senses


def capped(sample: Sample, sizes: range) -> Sample:
    """Leaves out the words with too few examples, and draws from those with too many."""
    return {
        word: random.Random(0).sample(examples, min(len(examples), sizes[-1]))
        for word, examples in sample.items()
        if len(examples) >= sizes[0]
    }


def induced(examples: list[Example], method: str) -> polyseme.InducedTagger:
    return polyseme.induce(examples[0].word, [e.text for e in examples], method=method)


def tagged(examples: list[Example], method: str) -> list[str]:
    tagger = induced(examples, method)
    return [
        str(tagger.tag(e.text, [polyseme.Target(e.start, e.end, tagger.word)])[0].sense)
        for e in examples
    ]


def discovered(examples: list[Example], method: str, code: str = "en") -> np.ndarray:
    return discover(*posed(examples, method, code)).labels


def scores(examples: list[Example], labels: list) -> list[float]:
    gold = [example.sense for example in examples]
    (_, joined), (parted, together) = pair_confusion_matrix(gold, labels)
    paired = 2 * together / (2 * together + joined + parted)
    return [
        adjusted_rand_score(gold, labels),
        paired,
        v_measure_score(gold, labels),
        len(set(labels)),
    ]


def report(name: str, sample: Sample, labels: dict[str, list]) -> None:
    """F-score and V-measure weigh words by their examples, as SemEval-2010's scorers do."""
    each = {word: scores(examples, labels[word]) for word, examples in sample.items()}
    for part, ending in ("", ""), (", nouns", ".n"), (", verbs", ".v"):
        if words := [word for word in sample if word.endswith(ending)]:
            table = np.array([each[word] for word in words])
            rand, *means, senses = table.mean(axis=0)
            f, v = 100 * np.average(table[:, 1:3], 0, [len(sample[word]) for word in words])
            print(
                f"{name}{part}: adjusted Rand {rand:.3f}, F {f:.1f}, V {v:.1f},"
                f" geometric mean {np.sqrt(f * v):.1f}"
                f" (words alike: {100 * np.sqrt(np.prod(means)):.1f}), senses {senses:.1f}",
                flush=True,
            )


def main(
    data: Path,
    tasks: Annotated[
        list[str] | None,
        typer.Argument(help=f"By default {', '.join(TESTS)}. Tune on {', '.join(DEVELOPMENT)}."),
    ] = None,
    corpora: Annotated[Path, typer.Option(help="NLTK's, for senseval.")] = Path("corpora"),
) -> None:
    for task in tasks or TESTS:
        sample = read(task, data, corpora)
        if task.endswith("-one"):
            for method in METHODS:
                ones = sum(len(induced(each, method).clusters) == 1 for each in sample.values())
                print(f"{task}, {method}: one sense for {ones} of {len(sample)}", flush=True)
            continue
        label = {"twa": tagged, "chinese": partial(discovered, code="zh")}.get(task, discovered)
        for method in ["word-space"] if task == "chinese" else METHODS:
            report(f"{task}, {method}", sample, {w: label(e, method) for w, e in sample.items()})
        report(f"{task}, one cluster", sample, {w: [0] * len(e) for w, e in sample.items()})
        report(f"{task}, a cluster each", sample, {w: [*range(len(e))] for w, e in sample.items()})


if __name__ == "__main__":
    typer.run(main)
