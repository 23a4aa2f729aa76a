"""Scores a tagger on an all-words set."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from polyseme.errors import InputError
from polyseme.evaluation import metrics
from polyseme.formats.raganato import Item, LabelledText
from polyseme.inventory.database import key_lemma, key_pos
from polyseme.inventory.sense import Sense
from polyseme.results import PARTS_OF_SPEECH, Document, Word
from polyseme.tagger import Tagger


class Verdict(StrEnum):
    RIGHT = "right"
    OTHER_SENSE = "other sense"
    OTHER_ENTRY = "other lemma or part of speech"
    LONGER_SPAN = "longer span"
    SHORTER_SPAN = "shorter span"
    NOT_FOUND = "not found"
    ABSTAINED = "abstained"


class Outcome(NamedTuple):
    pos: str
    first_is_right: bool
    verdict: Verdict
    confidence: float
    """NaN unless the gold span got a sense."""


def evaluate(
    tagger: Tagger,
    texts: Sequence[LabelledText],
    raw: bool = False,
    min_confidence: float = 0.0,
    coarse: bool = False,
) -> dict[str, Any]:
    """With `raw`, the tagger sees the text alone and must find each gold span exactly.

    With `coarse`, an answer is right if its group holds a gold sense, and so is the first sense.
    """
    columns = zip(*_outcomes(tagger, texts, raw, min_confidence, coarse), strict=True)
    pos, first, verdicts, confidence = map(np.array, columns)
    # A missed span is a wrong answer and no abstention, or precision would hide the loss.
    right, answered = verdicts == Verdict.RIGHT, verdicts != Verdict.ABSTAINED

    def scores(subset: np.ndarray) -> dict[str, Any]:
        result = metrics.score(right[subset], answered[subset])._asdict()
        return result | {"first_sense_f1": float(first[subset].sum() / max(subset.sum(), 1))}

    return {
        "mode": "raw text" if raw else "targets given",
        "coarse": coarse,
        **scores(np.ones(len(right), bool)),
        "by_pos": {tag: scores(pos == tag) for tag in PARTS_OF_SPEECH if tag in pos},
        "not_first_sense": scores(~first),
        "verdicts": dict(Counter(verdicts.tolist()).most_common()),
        **metrics.reliability(right, answered, confidence),
    }


def _outcomes(
    tagger: Tagger, texts: Sequence[LabelledText], raw: bool, min_confidence: float, coarse: bool
) -> Iterator[Outcome]:
    instances = [[item for item in text.items if item.gold] for text in texts]
    documents = (
        Document(text.text, None if raw else [item.target() for item in items])
        for text, items in zip(texts, instances, strict=True)
    )
    results = tagger.pipe(documents, min_confidence=min_confidence, top=1, coarse=coarse)
    for items, words in zip(instances, results, strict=True):
        ends = [word.end for word in words]
        for item in items:
            i = bisect_right(ends, item.start)
            word = words[i] if i < len(words) and words[i].start < item.end else None
            lemma, pos = key_lemma(min(item.gold)), key_pos(min(item.gold))
            senses = tagger.senses(lemma, coarse=coarse)
            right = [_is_gold(s, item) for s in senses if (s.lemma, s.pos) == (lemma, pos)]
            if not any(right):
                name = item.attributes["id"]
                raise InputError(f"instance {name}: {min(item.gold)} is no WordNet 3.0 sense key")
            yield Outcome(pos, right[0], *_judge(item, word, lemma, pos))


def _is_gold(sense: Sense, item: Item) -> bool:
    return not item.gold.isdisjoint(sense.members or [sense])


def _judge(item: Item, word: Word | None, lemma: str, pos: str) -> tuple[Verdict, float]:
    if word is None:
        return Verdict.NOT_FOUND, np.nan
    if (word.start, word.end) != (item.start, item.end):
        longer = len(word.text) > item.end - item.start
        return Verdict.LONGER_SPAN if longer else Verdict.SHORTER_SPAN, np.nan
    if word.sense is None:
        return Verdict.ABSTAINED, np.nan
    if _is_gold(word.sense, item):
        return Verdict.RIGHT, word.confidence
    same_entry = (word.lemma, word.pos) == (lemma, pos)
    return Verdict.OTHER_SENSE if same_entry else Verdict.OTHER_ENTRY, word.confidence
