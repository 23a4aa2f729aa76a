"""Runs a model on one passage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.errors import InputError
from polyseme.inventory.wordnet import WordNet
from polyseme.methods.protocol import Method, Opinion
from polyseme.model import Model
from polyseme.occurrences import Occurrences
from polyseme.results import Alternative, Ballot, Target, Word
from polyseme.text.passages import Passage

_NONE_FITS = "none of these senses fits"
_NO_OPINION = "every method abstained"


@dataclass(frozen=True)
class Options:
    min_confidence: float
    top: int
    explain: bool
    coarse: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"the least confidence must be from 0 to 1, not {self.min_confidence}")
        if self.top < 1:
            raise InputError(f"top must be at least 1, not {self.top}")


def grouped_inventory(model: Model) -> WordNet:
    if not isinstance(model.inventory, WordNet):
        raise InputError(
            "coarse senses are groups of WordNet's senses, and a model made by learn or induce "
            "has none; leave out either the model or the coarse option"
        )
    return model.inventory


def decide(
    model: Model, passage: Passage, targets: Sequence[Target] | None, options: Options
) -> Iterator[tuple[Target, Word]]:
    """The words that the spotter finds, or those of the `targets` that have candidates."""
    if targets is None:
        occurrences = model.spotter.find(passage)
        spans, tokens = occurrences.spans.tolist() if occurrences else [], passage.tokens
        targets = [Target(tokens[first].start, tokens[end - 1].end) for first, end in spans]
    else:
        occurrences, targets = model.spotter.locate(passage, targets)
    if not occurrences:
        return
    by_span, by_reading = occurrences.by_span, occurrences.by_reading
    opinions = {method.name: method.score(occurrences) for method in model.methods}
    doubt = model.vote.doubt(opinions, occurrences.senses, by_span)
    probabilities = model.vote.probabilities(opinions, occurrences.senses, by_span, by_reading)
    probabilities *= by_reading.spread(occurrences.weights) * by_span.spread(1 - doubt)
    heard = np.any([opinion.confidence for opinion in opinions.values()], axis=0).tolist()
    sizes, name = by_span.sizes, model.inventory.sense
    if options.coarse:
        probabilities = _pooled(model, occurrences, probabilities)
        sizes, name = by_span.sum(probabilities >= 0), grouped_inventory(model).group
    order = by_span.ranking(probabilities)
    senses, confidences = occurrences.senses[order].tolist(), probabilities[order].round(4).tolist()
    rows = zip(targets, by_span.starts.tolist(), sizes.tolist(), doubt.tolist(), strict=True)
    explained = model.methods if options.explain else ()
    ballots = [
        _ballots(model, occurrences, each, opinions[each.name], options.coarse)
        for each in explained
    ]
    for i, (target, start, size, none_fits) in enumerate(rows):
        ranking = tuple(
            Alternative(name(senses[row]), confidences[row])
            for row in range(start, start + min(size, options.top))
        )
        reason = _NONE_FITS if none_fits > 0.5 else None if heard[i] else _NO_OPINION
        word = _word(passage.text, target, ranking, reason, options.min_confidence)
        word.votes = tuple(map(next, ballots))
        yield target, word


def _pooled(model: Model, occurrences: Occurrences, probabilities: np.ndarray) -> np.ndarray:
    """Each coarse group's probability at its likeliest sense, and -1 at its others."""
    by_span, heads = occurrences.by_span, grouped_inventory(model).sense_group
    groups = by_span.spread(np.arange(len(by_span))) * len(heads) + heads[occurrences.senses]
    order = by_span.ranking(probabilities)
    _, likeliest, group = np.unique(groups[order], return_index=True, return_inverse=True)
    pooled = np.full(len(order), -1.0)
    pooled[order[likeliest]] = np.bincount(group, probabilities[order])
    return pooled


def _word(
    text: str,
    at: Target,
    ranking: tuple[Alternative, ...],
    reason: str | None,
    min_confidence: float,
) -> Word:
    sense, confidence = ranking[0]
    span = at.start, at.end, text[at.start : at.end], sense.lemma, sense.pos
    if reason or confidence < min_confidence:
        reason = reason or f"confidence is below {min_confidence:g}"
        return Word(*span, None, confidence, ranking, reason)
    return Word(*span, sense, confidence, ranking[1:])


def _ballots(
    model: Model, occurrences: Occurrences, method: Method, opinion: Opinion, coarse: bool
) -> Iterator[Ballot]:
    """One method's ballot on each occurrence."""
    by_span, by_reading = occurrences.by_span, occurrences.by_reading
    logits = model.vote.logits(method.name, opinion, occurrences.senses, by_span)
    all_shares = by_reading.softmax(logits) * by_reading.spread(occurrences.weights)
    name = model.inventory.sense
    if coarse:
        all_shares, name = _pooled(model, occurrences, all_shares), grouped_inventory(model).group
    for i, confidence in enumerate(opinion.confidence.tolist()):
        if not confidence:
            yield Ballot(method.name, None, 0.0, 0.0, ())
            continue
        shares = all_shares[by_span[i]]
        best = int(shares.argmax())
        yield Ballot(
            method.name,
            name(int(occurrences.candidates[i].senses[best])),
            round(float(shares[best]), 4),
            round(confidence, 4),
            tuple(method.explain(occurrences, i, best)),
        )
