"""What is made of the clusters: `python -m benchmarks.induced_models quality|wordnet|scale ...`."""

import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import typer

import polyseme
from benchmarks import samples
from benchmarks.command import POLYSEME
from benchmarks.speed.measuring import run
from polyseme.evaluation.metrics import calibration_error
from polyseme.examples import Example
from polyseme.induction.nearest import nearest_senses
from polyseme.inventory import open_wordnet
from polyseme.uses import use_at

app = typer.Typer()
_USES, _HELD_OUT, _LABELS = 100, 40, 3
# Model-labelled. The set's own mapping also lacks the two basses and the animal seal, which are
# in WordNet.
_NOT_IN_WORDNET = """apple_apple_inc. arm_arm_architecture hood_hood_(comics) seal_seal_(musician)
    square_square_(company)""".split()


@app.command()
def quality(data: Path, method: str = "encoder", part: str = "train") -> None:
    """Agreement, calibration and naming on CoarseWSD-20."""
    agree, right, confidences, named, named_right = [], [], [], [], []
    for word, examples in samples.coarse(data, part).items():
        random.Random(0).shuffle(examples)
        held, corpus = examples[:_HELD_OUT], examples[_HELD_OUT:][:_USES]
        if len(corpus) < _HELD_OUT:
            continue
        induced = polyseme.induce(word, [e.text for e in corpus], method=method)
        tags, lesson = _tags(induced, corpus), induced._lesson
        for (text, start, end), label in zip(lesson.examples, lesson.labels, strict=True):
            (tag,) = induced.tag(text, [polyseme.Target(start, end)])
            agree.append(tag.sense == lesson.taught.names[label])
        truths = defaultdict(Counter)
        for example, tag in zip(corpus, tags, strict=True):
            truths[tag.sense][example.sense] += 1
        for example, tag in zip(held, _tags(induced, held), strict=True):
            if tag.sense and len(induced.clusters) > 1:
                right.append(truths[tag.sense].most_common(1)[0][0] == example.sense)
                confidences.append(tag.confidence)
        spare = examples[_HELD_OUT + _USES :] or held
        senses = sorted({example.sense for example in spare})
        labelled = induced.label(
            [e for sense in senses for e in [e for e in spare if e.sense == sense][:_LABELS]]
        )
        for example, tag in zip(corpus, _tags(labelled, corpus), strict=True):
            named.append(tag.sense in senses)
            named_right.append(tag.sense == example.sense)
    error = calibration_error(np.array(right), np.array(confidences))
    print(f"tags that agree with the clusters: {np.mean(agree):.1%}")
    print(f"held out: {np.mean(right):.1%} right, mean confidence {np.mean(confidences):.1%}")
    print(f"calibration error: {error:.3f}")
    print(f"{_LABELS} labels a sense: {np.mean(named):.1%} named, {np.mean(named_right):.1%} right")


def _tags(tagger: polyseme.Tagger, examples: list[Example]) -> list[polyseme.Word]:
    return [tagger.tag(e.text, [polyseme.Target(e.start, e.end, e.word)])[0] for e in examples]


@app.command()
def wordnet(data: Path) -> None:
    """How often no sense fits, with the true senses of CoarseWSD-20's training part as clusters."""
    unfit, inventory = defaultdict(list), open_wordnet()
    for word, examples in samples.coarse(data, "train").items():
        clusters = defaultdict(list)
        for example in examples:
            clusters[example.sense].append(example)
        for own in clusters.values():
            random.Random(0).shuffle(own)
        uses = [[use_at(e.text, e.start, e.end) for e in own[:40]] for own in clusters.values()]
        for sense, nearest in zip(clusters, nearest_senses(word, uses, inventory), strict=True):
            unfit["lacks" if sense in _NOT_IN_WORDNET else "has"].append(nearest is None)
    for kind, marks in unfit.items():
        print(f"no sense fits {sum(marks)} of the {len(marks)} that WordNet {kind}")


@app.command()
def scale(occurrences: list[int], method: str = "encoder", assign: bool = False) -> None:
    """Time and peak memory on a file with one occurrence a line."""
    lines = (Path(__file__).parent.parent / "examples/cranes.txt").read_text("utf-8").splitlines()
    for count in occurrences:
        with tempfile.TemporaryDirectory() as folder:
            corpus = Path(folder, "corpus.txt")
            with corpus.open("w", encoding="utf-8") as file:
                file.writelines(f"Note {i}: {lines[i % len(lines)]}\n" for i in range(count))
            options = ["--method", method, *["--assign", Path(folder, "all.csv")] * assign]
            command = [POLYSEME, "induce", "crane", corpus, "-o", Path(folder, "model"), *options]
            cost = run(command, Path(folder, "out"))
            print(f"{count:,} occurrences: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    app()
