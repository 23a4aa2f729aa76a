"""Runs a model on a batch of passages. No answer depends on the batch."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from polyseme.errors import InputError
from polyseme.inventory.wordnet import WordNet
from polyseme.methods.protocol import Method, Opinion
from polyseme.model import Model
from polyseme.occurrences import Groups, Occurrences
from polyseme.results import Alternative, Ballot, Target, Word
from polyseme.text.passages import Passage
from polyseme.uses import Use, token_span

_NONE_FITS = "none of these senses fits"
_NO_OPINION = "every method abstained"

Decision = tuple[Passage, Target | None, Word]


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


def find(model: Model, passages: Sequence[Passage], options: Options) -> Iterator[Decision]:
    """The words that the spotter finds."""
    if occurrences := model.spotter.find(passages):
        spans = [(use.start, use.end) for use in occurrences.uses]
        for use, word in zip(
            occurrences.uses, _decide(model, occurrences, spans, options), strict=True
        ):
            yield use.passage, None, word


def answer(
    model: Model, asked: Iterable[tuple[Passage, Target]], options: Options
) -> Iterator[Decision]:
    """The words of those targets that have candidates."""
    placed = [(Use(p, span), t) for p, t in asked if (span := token_span(p, t.start, t.end))]
    occurrences, targets = model.spotter.locate(placed)
    if occurrences:
        words = _decide(model, occurrences, [(t.start, t.end) for t in targets], options)
        yield from zip((use.passage for use in occurrences.uses), targets, words, strict=True)


def _decide(
    model: Model, occurrences: Occurrences, spans: list[tuple[int, int]], options: Options
) -> Iterator[Word]:
    """A word for each occurrence, at those offsets."""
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
    shown = Groups(sizes.clip(max=options.top))
    rows = order[shown.spread(by_span.starts - shown.starts) + np.arange(shown.sizes.sum())]
    senses = map(name, occurrences.senses[rows].tolist())
    ranked = tuple(map(Alternative, senses, probabilities[rows].round(4).tolist()))
    explained = model.methods if options.explain else ()
    ballots = [
        _ballots(model, occurrences, each, opinions[each.name], options.coarse)
        for each in explained
    ]
    bounds = pairwise([*shown.starts.tolist(), len(ranked)])
    columns = occurrences.uses, spans, bounds, doubt.tolist(), heard
    for use, (start, end), (first, stop), none_fits, opined in zip(*columns, strict=True):
        sense, confidence = ranked[first]
        word = Word(
            start, end, use.passage.text[start:end], sense.lemma, sense.pos, None, confidence
        )
        if none_fits > 0.5 or not opined:
            word.reason = _NONE_FITS if none_fits > 0.5 else _NO_OPINION
        elif confidence < options.min_confidence:
            word.reason = f"confidence is below {options.min_confidence:g}"
        else:
            word.sense, first = sense, first + 1
        word.alternatives = ranked[first:stop]
        if ballots:
            word.votes = tuple(map(next, ballots))
        yield word


def _pooled(model: Model, occurrences: Occurrences, probabilities: np.ndarray) -> np.ndarray:
    """Each coarse group's probability at its likeliest sense, and -1 at its others."""
    by_span, heads = occurrences.by_span, grouped_inventory(model).sense_group
    groups = by_span.spread(np.arange(len(by_span))) * len(heads) + heads[occurrences.senses]
    order = by_span.ranking(probabilities)
    _, likeliest, group = np.unique(groups[order], return_index=True, return_inverse=True)
    pooled = np.full(len(order), -1.0)
    pooled[order[likeliest]] = np.bincount(group, probabilities[order])
    return pooled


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
