"""Fits how the vote on a user's senses weighs each method, on practice tasks drawn from MASC.

`python -m training.vote MASC_NOAD_FOLDER`. The encoder never saw MASC's tags.
"""

import json
import random
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import typer

from polyseme.embedded import EMBEDDED
from polyseme.encoder import cosines
from polyseme.examples import Example
from polyseme.inventory import open_wordnet
from polyseme.inventory.wordnet import WordNet
from polyseme.language import English
from polyseme.learning.learners import METHODS
from polyseme.learning.lessons import Lesson, make_lessons
from polyseme.learning.weighting import FITTED_NEW_SENSES, doubt_evidence, evidence
from polyseme.methods.learner import UNLABELLED, Learner, learn_state
from polyseme.model import open_encoder_method
from polyseme.text.passages import sentences
from polyseme.text.tokens import tokenize
from polyseme.uses import Use, use_at
from training.masc import read_masc
from training.practice import default_learner, respelled

_USES = 150
_SHOTS = (1, 1, 2, 3, 6, 12, None)  # None: two thirds of the uses, in their natural proportions
_DISTINCT = 0.66  # users teach senses that are clearly apart: the most cosine between two


class Task(NamedTuple):
    """The held-out uses of one word. Arrays start with (methods, uses)."""

    evidence: np.ndarray
    scores: np.ndarray
    confidence: np.ndarray
    labels: np.ndarray
    """UNLABELLED for a sense that was not taught."""


def tagged_nouns(masc: Path) -> dict[str, list[Example]]:
    """Each in its sentence, with its WordNet keys as the sense."""
    found = defaultdict(list)
    for text, items, _ in read_masc(masc):
        starts = [sentence[0].start for sentence in sentences(text, tokenize(text))] + [len(text)]
        for start, end, word, gold in items:
            if gold and word.get("pos") == "NOUN":
                low, high = (
                    starts[bisect_right(starts, start) - 1],
                    starts[bisect_left(starts, end)],
                )
                sense, span = ",".join(sorted(gold)), (start - low, end - low)
                found[word["lemma"]].append(Example(word["lemma"], sense, text[low:high], *span))
    return found


def practice_words(masc: dict[str, list[Example]], wordnet: WordNet) -> Iterator[list[Example]]:
    """Real words with distinct senses, then made-up acronyms that each stand for several nouns."""
    method, draw, real = open_encoder_method(wordnet), random.Random(0), 0
    for word, uses in sorted(masc.items()):
        numbers = {wordnet.keys[s]: s for entry in wordnet.named(word, "n") for s in entry.senses}
        kept: dict[str, np.ndarray] = {}
        for sense, count in Counter(use.sense for use in uses).most_common():
            if count >= 12 and set(sense.split(",")) <= numbers.keys():
                vectors = method.sense_vectors(np.array([numbers[key] for key in sense.split(",")]))
                if all(
                    cosines(vectors[:, None], other).max() < _DISTINCT for other in kept.values()
                ):
                    kept[sense] = vectors
        if len(kept) > 1:
            real += 1
            yield [
                use._replace(sense=str(list(kept).index(use.sense)))
                for use in uses
                if use.sense in kept
            ]
    common = sorted(word for word, uses in masc.items() if len(uses) >= 40)
    for _ in range(real // 2):
        acronym = "".join(draw.sample("BCDFGLMNPRST", 3))
        yield [
            respelled(use, acronym, str(i))
            for i, word in enumerate(draw.sample(common, draw.choice([2, 2, 3])))
            for use in masc[word][:150]
        ]


def tasks(examples: list[Example], learners: list[Learner], language: English) -> Iterator[Task]:
    draw = random.Random(0)
    (lesson,) = make_lessons(draw.sample(examples, min(len(examples), _USES)), language)
    uses, labels = [use_at(*snippet) for snippet in lesson.examples], np.array(lesson.labels)
    senses = len(lesson.taught.names)
    for shots in _SHOTS:
        for with_corpus in False, True:
            order = np.array(draw.sample(range(len(uses)), len(uses)))
            by_sense = [order[labels[order] == sense] for sense in range(senses)]
            taught = [own[: max(min(shots or len(own), 2 * len(own) // 3), 1)] for own in by_sense]
            yield _task(
                lesson, uses, np.concatenate(taught), order, with_corpus, learners, language
            )
            # The last sense plays one that the user did not think of.
            fewer = np.concatenate(taught[:-1])
            yield _task(lesson, uses, fewer, order, with_corpus, learners[:1], language)


def _task(
    lesson: Lesson,
    uses: list[Use],
    taught: np.ndarray,
    order: np.ndarray,
    with_corpus: bool,
    learners: list[Learner],
    language: English,
) -> Task:
    labels = np.array(lesson.labels)
    senses = labels[taught].max() + 1
    rest = order[~np.isin(order, taught)]
    unlabelled, tested = (
        (rest[len(rest) // 3 + 1 :], rest[: len(rest) // 3 + 1])
        if with_corpus
        else (rest[:0], rest[:40])
    )
    studied = [uses[i] for i in np.concatenate([taught, unlabelled])]
    known = np.concatenate([labels[taught], np.full(len(unlabelled), UNLABELLED)])
    opinions = []
    for learner in learners:
        state = learn_state(learner, studied, known, [""] * senses)
        opinions.append(learner.judge(state, learner.describe(state, [uses[i] for i in tested])))
    amounts = Lesson(
        lesson.taught._replace(names=[""] * senses), list(taught), [], [], list(unlabelled)
    )
    truth = np.where(labels[tested] < senses, labels[tested], UNLABELLED)
    return Task(evidence(amounts, language), *map(np.array, zip(*opinions, strict=True)), truth)


def _minimise(parameters: torch.Tensor, loss) -> list:
    optimizer = torch.optim.LBFGS([parameters], max_iter=200, line_search_fn="strong_wolfe")

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        (value := loss()).backward()
        return value

    optimizer.step(step)
    return parameters.detach().numpy().round(3).tolist()


def fit_weights(tasks: list[Task], methods: list[int]) -> dict[str, list]:
    """For each method, its base and slope as exp(coefficients @ evidence)."""
    widest = max(task.scores.shape[2] for task in tasks)

    def padded(array: np.ndarray, filler: float) -> np.ndarray:
        return np.pad(array, [(0, 0), (0, 0), (0, widest - array.shape[2])], constant_values=filler)

    scores, absent, confidence = (
        torch.tensor(np.concatenate(parts, axis=1), dtype=torch.float64)
        for parts in zip(
            *(
                (
                    padded(t.scores[methods], 0),
                    padded(0 * t.scores[:1], -1e4),
                    t.confidence[methods],
                )
                for t in tasks
            ),
            strict=True,
        )
    )
    known = torch.tensor(np.concatenate([[task.evidence] * len(task.labels) for task in tasks]))
    labels = torch.tensor(np.concatenate([task.labels for task in tasks]))
    # The start gives each method's scores a spread of about a third of a logit.
    start = torch.zeros(len(methods), 2, known.shape[1], dtype=torch.float64)
    start[:, :, 0] = (0.3 / (scores[..., 0] - scores[..., 1]).std(1)).log()[:, None]
    coefficients = start.clone().requires_grad_()

    def loss() -> torch.Tensor:
        base, slope = (coefficients @ known.T).exp().unbind(1)
        logits = (((base + slope * confidence) * (confidence > 0))[..., None] * scores).sum(
            0
        ) + absent[0]
        return (
            torch.nn.functional.cross_entropy(logits, labels)
            + 2e-4 * (coefficients - start).square().sum()
        )

    return dict(zip([METHODS[i] for i in methods], _minimise(coefficients, loss), strict=True))


def fit_doubt(tasks: list[Task]) -> dict[str, list]:
    """The logit that no sense fits, from the encoder's confidence."""
    known = torch.tensor(
        np.concatenate([[doubt_evidence(t.evidence)] * len(t.labels) for t in tasks])
    )
    confidence = torch.tensor(np.concatenate([task.confidence[0] for task in tasks]))
    new = torch.tensor(np.concatenate([task.labels == UNLABELLED for task in tasks]))
    weights = torch.where(
        new, FITTED_NEW_SENSES / new.sum(), (1 - FITTED_NEW_SENSES) / (~new).sum()
    )
    coefficients = torch.zeros(2, known.shape[1], dtype=torch.float64, requires_grad=True)

    def loss() -> torch.Tensor:
        base, slope = coefficients @ known.T
        each = torch.nn.functional.binary_cross_entropy_with_logits
        return 50 * each(base + slope * confidence, new.double(), weights, reduction="sum")

    return {METHODS[0]: _minimise(coefficients, loss)}


def build_vote(masc: Path, out: Path = EMBEDDED / "learned_vote.json") -> None:
    language = English(wordnet := open_wordnet())
    learners = [default_learner(method, language) for method in METHODS]
    words = practice_words(tagged_nouns(masc), wordnet)
    everything = [
        task for word in words for task in tasks(word, learners, language) if len(task.labels)
    ]
    closed = [task for task in everything if len(task.scores) == len(METHODS)]
    methods = list(range(len(METHODS)))
    fitted = {
        "hybrid": fit_weights(closed, methods),
        "no encoder": fit_weights(closed, methods[1:]),
        "alone": {name: rows for i in methods for name, rows in fit_weights(closed, [i]).items()},
        "doubt": fit_doubt(everything),
    }
    out.write_text(json.dumps(fitted) + "\n")


if __name__ == "__main__":
    typer.run(build_vote)
