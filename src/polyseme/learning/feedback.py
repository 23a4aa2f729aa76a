"""What cross-validation says about a word's examples."""

from typing import NamedTuple

import numpy as np

from polyseme.learning.fitting import Trial
from polyseme.learning.lessons import Lesson, sense_id
from polyseme.learning.weighting import Weighting, trial_logits
from polyseme.methods.linear import softmax

_ENOUGH_EXAMPLES = 3
_ENOUGH_RECALL = 0.6
_SUSPICIOUS = 0.85


class Suspect(NamedTuple):
    """An example that the other examples would give another sense."""

    origin: str
    labelled: str
    looks_like: str
    confidence: float


class Feedback(NamedTuple):
    word: str
    senses: int
    examples: int
    unlabelled: int
    accuracy: float | None
    """Cross-validated. None unless two senses have two examples each."""
    suspects: list[Suspect]
    needs_examples: list[str]
    """The senses with under three examples, or that were often missed."""
    repeats: list[str]
    """The rows without offsets whose text may use the word in several senses."""
    lookalikes: list[str]
    """Sense names that are another with an "s" added."""


def review(lesson: Lesson, trial: Trial, weighting: Weighting) -> Feedback:
    names = lesson.taught.names
    probabilities = softmax(trial_logits(trial, list(weighting.weights.values())).sum(axis=0))
    guesses, confidences = probabilities.argmax(axis=1), probabilities.max(axis=1)
    right = guesses == trial.labels
    suspects = [
        Suspect(
            lesson.origins[trial.examples[i]],
            names[trial.labels[i]],
            names[guesses[i]],
            float(confidences[i]),
        )
        for i in np.argsort(-confidences)
        if not right[i] and confidences[i] > _SUSPICIOUS
    ]
    weak = [
        name
        for sense, name in enumerate(names)
        if lesson.labels.count(sense) < _ENOUGH_EXAMPLES
        or right[trial.labels == sense].mean() < _ENOUGH_RECALL
    ]
    counts = len(names), len(lesson.examples), len(lesson.unlabelled)
    accuracy = float(right.mean()) if len(set(trial.labels)) > 1 else None
    repeats = [lesson.origins[i] for i in lesson.other_uses]
    plurals = {f"{sense_id(name)}s" for name in names}
    lookalikes = [name for name in names if sense_id(name) in plurals]
    return Feedback(lesson.taught.word, *counts, accuracy, suspects, weak, repeats, lookalikes)
