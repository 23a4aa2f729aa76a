"""Scores from each target's outcome. All are fractions, from 0 to 1."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

_BINS = 10
_THRESHOLDS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


class Score(NamedTuple):
    targets: int
    precision: float
    recall: float
    f1: float


def score(right: np.ndarray, answered: np.ndarray) -> Score:
    hits, answers, targets = int(right.sum()), int(answered.sum()), len(right)
    return Score(
        targets,
        hits / max(answers, 1),
        hits / max(targets, 1),
        2 * hits / max(answers + targets, 1),
    )


def bootstrap_interval(right: np.ndarray, answered: np.ndarray) -> tuple[float, float]:
    """The 95% percentile interval of F1 when targets are resampled."""
    count = len(right)
    shares = np.array([right.sum(), (answered & ~right).sum(), (~answered).sum()]) / count
    # F1 depends only on how many draws fall on each outcome, and those counts are multinomial.
    hits, misses, _ = np.random.default_rng(0).multinomial(count, shares, 10_000).T
    low, high = np.percentile(2 * hits / (hits + misses + count), [2.5, 97.5])
    return float(low), float(high)


def calibration_error(right: np.ndarray, confidence: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    which = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(which, right - confidence)).sum() / max(len(right), 1))


class Kept(NamedTuple):
    min_confidence: float
    coverage: float
    precision: float | None


def precision_by_coverage(
    right: np.ndarray, confidence: np.ndarray, targets: int, thresholds: Sequence[float]
) -> list[Kept]:
    """For the answers that each threshold keeps, their share of `targets` and their precision."""
    kept = [right[confidence >= threshold] for threshold in thresholds]
    return [
        Kept(threshold, len(answers) / targets, float(answers.mean()) if len(answers) else None)
        for threshold, answers in zip(thresholds, kept, strict=True)
    ]


def coverage_at(precision: float, right: np.ndarray, confidence: np.ndarray, targets: int) -> float:
    """The largest share of `targets` that some threshold keeps at `precision` or better."""
    order = np.argsort(-confidence)
    kept = np.arange(1, len(order) + 1)
    reachable = np.diff(confidence[order], append=-1) != 0  # a threshold cannot part equals
    good = reachable & (right[order].cumsum() >= precision * kept)
    return float(kept[good].max(initial=0) / targets)


def reliability(right: np.ndarray, answered: np.ndarray, confidence: np.ndarray) -> dict[str, Any]:
    """How far the F1 and the confidences can be trusted. A missing confidence is NaN."""
    rated = ~np.isnan(confidence)
    answers = right[rated], confidence[rated]
    curve = precision_by_coverage(*answers, len(right), _THRESHOLDS)
    return {
        "f1_interval": bootstrap_interval(right, answered),
        "calibration_error": calibration_error(*answers),
        "coverage_at_90_precision": coverage_at(0.9, *answers, len(right)),
        "precision_by_coverage": [kept._asdict() for kept in curve],
    }
