"""Learning a user's senses, with the ablation: `python -m benchmarks.own_senses DATA [TASK]...`.

It reads the members' opinions from inside one hybrid, which gives each member's own answers and
the vote without it.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

import polyseme
from benchmarks import samples
from polyseme.evaluation.metrics import calibration_error
from polyseme.examples import Example
from polyseme.learning.fitting import Trial
from polyseme.learning.lessons import sense_id
from polyseme.learning.weighting import trial_logits
from polyseme.methods.linear import softmax
from polyseme.methods.vote import Vote
from polyseme.occurrences import Groups
from polyseme.text.tokens import spelling
from polyseme.uses import Use, use_at
from training.practice import Sample

TASKS = "coarse-1 coarse-3 coarse-3-corpus coarse-all twa acronyms".split()


class Split(NamedTuple):
    train: list[Example]
    test: list[Example]
    corpus: list[str] | None = None


def flat(sample: Sample) -> list[Example]:
    return [example for examples in sample.values() for example in examples]


def draw(sample: Sample, shots: int, seed: int) -> Split:
    """`shots` examples of each sense; the rest are both the test and, unlabelled, the corpus."""
    train, test, seen = [], [], Counter()
    for example in random.Random(seed).sample(everything := flat(sample), len(everything)):
        seen[example.word, example.sense] += 1
        (train if seen[example.word, example.sense] <= shots else test).append(example)
    return Split(train, test, [example.text for example in test])


def acronym_splits(sample: Sample) -> Iterator[Split]:
    """The set's parts share no acronym, so examples and tests both come from one."""
    sample = {w: rows for w, rows in sample.items() if len({sense_id(r.sense) for r in rows}) > 1}
    return (draw(sample, 3, seed)._replace(corpus=None) for seed in range(5))


def splits(data: Path, task: str) -> Iterator[Split]:
    if task == "twa":
        yield from (draw(samples.twa(data), 6, seed) for seed in range(3))
    elif task == "acronyms":
        yield from acronym_splits(samples.acronyms(data, "dev"))
    elif task == "coarse-all":
        yield Split(flat(samples.coarse(data, "train")), flat(samples.coarse(data, "test")))
    else:
        _, shots, *corpus = task.split("-")
        texts = (
            [example.text for example in flat(samples.coarse(data, "train"))] if corpus else None
        )
        for number in (1,) if corpus else (1, 2, 3):
            train = flat(samples.coarse(data, "train", int(shots), number))
            yield Split(train, flat(samples.coarse(data, "test")), texts)


def measure(split: Split, uses: dict[tuple, Use], preset: str) -> dict[str, float]:
    tagger = polyseme.learn(split.train, corpus=split.corpus, preset=preset)
    by_word, scores, rights, confidences = defaultdict(list), defaultdict(list), [], []
    for example in split.test:
        by_word[spelling(example.word)].append(example)
        place = example.text, example.start, example.end
        if place not in uses:  # kept from split to split, with the encoder's work on it
            uses[place] = use_at(*place)
    fitted = zip(tagger._lessons, tagger._states, tagger._weightings, strict=True)
    for lesson, states, (weights, doubts) in fitted:
        if not (test := by_word[spelling(lesson.taught.word)]):
            continue
        names = np.array(list(map(sense_id, lesson.taught.names)))
        gold = np.array([sense_id(example.sense) for example in test])
        opinions = {
            learner.name: learner.judge(
                state, learner.describe(state, [uses[e.text, e.start, e.end] for e in test])
            )
            for learner in tagger._learners
            for state in [states[learner.name]]
        }
        parts = trial_logits(Trial(gold, gold, opinions), list(weights.values()))
        doubt = Vote(weights, doubts).doubt(
            opinions, np.zeros(len(test), int), Groups([1] * len(test))
        )
        total = parts.sum(axis=0)
        rights.append((names[total.argmax(axis=1)] == gold) & (doubt <= 0.5))
        confidences.append(softmax(total).max(axis=1) * (1 - doubt))
        scores["commonest sense"].append(max(Counter(gold).values()) / len(gold))
        scores["hybrid"].append(rights[-1].mean())
        scores["answered none"].append(np.mean(doubt > 0.5))
        for name, part in zip(opinions, parts, strict=True):
            voted = opinions[name].confidence > 0
            scores[name].append(np.mean((names[part.argmax(axis=1)] == gold) & voted))
            without = (names[(total - part).argmax(axis=1)] == gold) & (doubt <= 0.5)
            scores[f"added by {name}"].append(rights[-1].mean() - without.mean())
    error = calibration_error(np.concatenate(rights), np.concatenate(confidences))
    return {name: np.mean(each) for name, each in scores.items()} | {"calibration error": error}


def main(
    data: Path,
    tasks: Annotated[list[str] | None, typer.Argument()] = None,
    preset: str = "default",
    names: Annotated[bool, typer.Option(help="Whether the senses' names may be read.")] = True,
) -> None:
    uses: dict[tuple, Use] = {}
    for task in tasks or TASKS:
        chosen = splits(data, task)
        results = [measure(s if names else numbered(s), uses, preset) for s in chosen]
        means = (f"{key} {100 * np.mean([r[key] for r in results]):.1f}" for key in results[0])
        print(f"{task}: {', '.join(means)}", flush=True)


def numbered(split: Split) -> Split:
    numbers = defaultdict(lambda: str(len(numbers)))
    train, test = ([e._replace(sense=numbers[e.sense]) for e in part] for part in split[:2])
    return Split(train, test, split.corpus)


if __name__ == "__main__":
    typer.run(main)
