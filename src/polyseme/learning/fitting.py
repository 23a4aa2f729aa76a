"""Fits every method to one word, and cross-validates it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from polyseme.language import Language
from polyseme.learning.lessons import Lesson, Snippet
from polyseme.learning.repeated import settle
from polyseme.methods.learner import UNLABELLED, Learner, State
from polyseme.methods.protocol import Opinion
from polyseme.parallel import default_workers, ordered_map
from polyseme.uses import Use, use_at

_FOLDS = 5


class Trial(NamedTuple):
    """The methods' opinions on some of a word's examples, each while it was held out."""

    examples: np.ndarray
    labels: np.ndarray
    opinions: Mapping[str, Opinion]


def fit_words(
    lessons: Sequence[Lesson],
    learners: Sequence[Learner],
    language: Language,
    workers: int | None = None,
) -> Iterator[tuple[dict[str, State], Trial]]:
    """While this thread fits a word, others encode the uses of the next."""
    encoder = next((learner for learner in learners if learner.name == "encoder"), None)

    def read(snippet: Snippet) -> Use:
        use = use_at(*snippet, language.tokenize)
        if encoder:
            encoder.describe({}, [use])  # its passage keeps the result
        return use

    snippets = (each for lesson in lessons for each in lesson.examples + lesson.unlabelled)
    ahead = ordered_map(read, snippets, (workers or default_workers()) if encoder else 1)
    for lesson in lessons:
        uses = list(islice(ahead, len(lesson.examples) + len(lesson.unlabelled)))
        if encoder:
            settle(lesson, uses, encoder, language)
        yield _fit(lesson, uses, learners)


def _fit(
    lesson: Lesson, uses: Sequence[Use], learners: Sequence[Learner]
) -> tuple[dict[str, State], Trial]:
    labels = np.array(lesson.labels + [UNLABELLED] * len(lesson.unlabelled), int)
    descriptions, folds = lesson.descriptions(), _folds(labels)
    states, opinions = {}, {}
    for learner in learners:
        studied = learner.study(uses)
        rows = learner.describe(studied, uses)
        states[learner.name] = learner.fit(studied, rows, labels, descriptions)
        judged = [Opinion(np.zeros((0, len(descriptions))), np.zeros(0))]
        for fold in folds:
            # Left out altogether: as unlabelled uses, they would be judged as no new text is.
            rest = np.setdiff1d(np.arange(len(uses)), fold)
            state = learner.fit(studied, rows[rest], labels[rest], descriptions)
            judged.append(learner.judge(state, rows[fold]))
        opinions[learner.name] = Opinion(*map(np.concatenate, zip(*judged, strict=True)))
    held = np.concatenate([np.zeros(0, int), *folds])
    return states, Trial(held, labels[held], opinions)


def _folds(labels: np.ndarray) -> list[np.ndarray]:
    """Stratified, and leaving each sense an example to learn from."""
    folds: list[list[int]] = [[] for _ in range(_FOLDS)]
    for sense in range(labels.max(initial=0) + 1):
        own = np.flatnonzero(labels == sense).tolist()
        for i, example in enumerate(own if len(own) > 1 else ()):
            folds[i % _FOLDS].append(example)
    return [np.array(fold) for fold in folds if fold]
