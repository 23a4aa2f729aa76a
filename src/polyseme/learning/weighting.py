"""Sets the vote's weights for each word.

`training.vote` fitted, on MASC, how each method's weight depends on the evidence that a word has.
The user's own cross-validation then corrects that: first for all words together, then for each.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.embedded import EMBEDDED
from polyseme.language import English, Language
from polyseme.learning.fitting import Trial
from polyseme.learning.lessons import Lesson
from polyseme.methods.learner import Learner
from polyseme.methods.linear import softmax
from polyseme.methods.vote import Vote
from polyseme.occurrences import Groups

# How far a weight's logarithm is expected to be from the step before.
_MODEL_SPREAD = 0.5
_WORD_SPREAD = 0.3
FITTED_NEW_SENSES = 0.04
"""The share of untaught senses that the doubt's coefficients assume."""


class Weighting(NamedTuple):
    """One word's base and slope by method, as `Vote` takes them."""

    weights: dict[str, list[float]]
    doubts: dict[str, list[float]]


def evidence(lesson: Lesson, language: Language) -> np.ndarray:
    per_sense = len(lesson.examples) / len(lesson.taught.names)
    listed = isinstance(language, English) and language.wordnet.find(lesson.taught.word)
    unknown = lesson.taught.acronym or not listed
    # Capped where the data that the coefficients were fitted on ends.
    amounts = np.log1p([min(per_sense, 50), min(len(lesson.unlabelled), 150) / 10])
    return np.array([1, *amounts, unknown], float)


def doubt_evidence(known: np.ndarray) -> np.ndarray:
    """A prototype settles within a few examples, and its uses' distance from it does too."""
    return np.asarray(np.minimum(known, [1, np.log1p(4), np.inf, 1]))


def weigh(
    lessons: Sequence[Lesson],
    trials: Sequence[Trial],
    learners: Sequence[Learner],
    language: Language,
) -> list[Weighting]:
    fitted = json.loads((EMBEDDED / "learned_vote.json").read_text("utf-8"))
    names = [learner.name for learner in learners]
    # How near a sense's uses lie is known only for the embedded encoder.
    doubters = [
        each for each in learners if each.name in fitted["doubt"] and not each.settings.model
    ]
    company = "alone" if len(names) == 1 else "hybrid" if "encoder" in names else "no encoder"
    coefficients = np.array([fitted[company][name] for name in names])
    known = [evidence(lesson, language) for lesson in lessons]
    pairs = [np.exp(coefficients @ each) for each in known]  # (methods, 2) for each word
    common = _corrections(trials, pairs, _MODEL_SPREAD)
    weightings = []
    for lesson, trial, own, each in zip(lessons, trials, pairs, known, strict=True):
        own = own * common
        own = own * _corrections([trial], [own], _WORD_SPREAD)
        # Without examples of a sense, there is no telling how near its uses should be.
        exemplified = len(set(lesson.labels)) == len(lesson.taught.names)
        doubts = {}
        for learner in doubters:
            base, slope = np.array(fitted["doubt"][learner.name]) @ doubt_evidence(each)
            share = learner.settings.new_senses * exemplified
            doubts[learner.name] = [base + _logit(share) - _logit(FITTED_NEW_SENSES), slope]
        weightings.append(Weighting(dict(zip(names, own.tolist(), strict=True)), doubts))
    return weightings


def _logit(share: float) -> float:
    share = min(max(share, 1e-12), 1 - 1e-12)
    return float(np.log(share / (1 - share)))


def trial_logits(trial: Trial, weights: Sequence[Sequence[float]] | np.ndarray) -> np.ndarray:
    """Each method's part in the vote, of shape (methods, examples, senses)."""
    vote, parts = Vote(dict(zip(trial.opinions, weights, strict=True))), []
    for name, opinion in trial.opinions.items():
        count, senses = opinion.scores.shape
        flat = opinion._replace(scores=opinion.scores.ravel())
        logits = vote.logits(name, flat, np.zeros(0), Groups(np.full(count, senses)))
        parts.append(logits.reshape(count, senses))
    return np.array(parts)


def _corrections(trials: Sequence[Trial], pairs: Sequence[np.ndarray], spread: float) -> np.ndarray:
    """The likeliest factor for each method's weights, as a column."""
    from scipy.optimize import minimize

    parts = [trial_logits(trial, own) for trial, own in zip(trials, pairs, strict=True)]

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = logs @ logs / (2 * spread**2), logs / spread**2
        for trial, logits in zip(trials, parts, strict=True):
            scaled = np.exp(logs)[:, None, None] * logits
            errors, right = (
                softmax(scaled.sum(axis=0)),
                (np.arange(len(trial.labels)), trial.labels),
            )
            # A label is taken to be wrong now and then, so that one bad row cannot sway the vote.
            likelihood = errors[right] + 0.01
            trust = errors[right] / likelihood
            errors[right] -= 1
            value -= np.log(likelihood).sum()
            gradient = gradient + (scaled * errors * trust[:, None]).sum(axis=(1, 2))
        return value, gradient

    start = np.zeros(len(pairs[0]))
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(-5, 5)] * len(start))
    factors: np.ndarray = np.exp(found.x)[:, None]
    return factors
