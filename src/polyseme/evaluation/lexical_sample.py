"""Scores a tagger on labelled examples of a few words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from polyseme.errors import InputError
from polyseme.evaluation import metrics
from polyseme.examples import Example
from polyseme.learning.lessons import locate, sense_id
from polyseme.results import Document, Target
from polyseme.tagger import Tagger
from polyseme.text.tokens import spelling


def as_items(examples: Iterable[Example]) -> list[tuple[Example, frozenset[str]]]:
    """For `evaluate`, where only an example's own sense is right."""
    return [(example, frozenset([example.sense])) for example in examples]


def evaluate(
    tagger: Tagger, items: Sequence[tuple[Example, frozenset[str]]], min_confidence: float = 0.0
) -> dict[str, Any]:
    """Each item is an example and its acceptable senses. An abstention counts against accuracy."""
    items = [item for item in items if item[0].text]
    if not items:
        raise InputError("there is nothing to score: no row has a text")
    golds = [set(map(sense_id, senses)) for _, senses in items]
    language, rows = tagger.language, defaultdict(list)
    for row, (example, _) in enumerate(items):
        rows[spelling(example.word, language.tokenize)].append(row)
    listed = {word: set(map(sense_id, tagger.senses(word))) for word in rows}
    unknown = [
        row for word, own in rows.items() for row in own if listed[word].isdisjoint(golds[row])
    ]
    if len(unknown) == len(items):
        raise InputError(
            "the model has none of these examples' senses; name the right one with --model"
        )
    documents = [Document(e.text, [Target(*locate(e, language)[0], e.word)]) for e, _ in items]
    words = [word for (word,) in tagger.pipe(documents, min_confidence=min_confidence, top=1)]
    answered = np.array([word.sense is not None for word in words])
    right = np.array(
        [sense_id(w.sense or "") in gold for w, gold in zip(words, golds, strict=True)]
    )
    confidence = np.array([word.confidence for word in words])
    by_word = {
        items[own[0]][0].word: {
            "examples": len(own),
            "accuracy": float(right[own].mean()),
            "commonest_sense": max(Counter(s for row in own for s in golds[row]).values())
            / len(own),
        }
        for own in rows.values()
    }
    return {
        **metrics.score(right, answered)._asdict(),
        **{
            f"mean_{name}": float(np.mean([scores[name] for scores in by_word.values()]))
            for name in ("accuracy", "commonest_sense")
        },
        "unknown_senses": len(unknown),
        "by_word": by_word,
        **metrics.reliability(right, answered, np.where(answered, confidence, np.nan)),
    }
