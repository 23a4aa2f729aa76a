"""Names clusters from labelled examples, by representativeness."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.errors import InputError
from polyseme.examples import Example
from polyseme.formats.examples import Examples, gather_examples
from polyseme.inventory.vocabulary import Vocabulary
from polyseme.learning.lessons import locate, sense_id, snippet
from polyseme.methods.learner import Learner
from polyseme.methods.representativeness import log_representativeness, tally
from polyseme.uses import Use, use_at

_LEAST_BACKING = 0.2


class Labels(NamedTuple):
    names: list[str]
    definitions: list[str | None]
    uses: list[Use]
    senses: np.ndarray
    """Each use's place in `names`."""


def read_labels(examples: Examples, vocabulary: Vocabulary) -> Labels:
    """The examples of the vocabulary's one word. Those of other words are passed over."""
    rows = gather_examples(examples)
    word, language = vocabulary.words[0].word, vocabulary.language
    by_sense: dict[str, list[Example]] = {}
    for row in rows:
        if vocabulary.named(row.word) is not None:
            by_sense.setdefault(sense_id(row.sense), []).append(row._replace(word=word))
    groups = list(by_sense.values())
    found = [(i, row) for i, group in enumerate(groups) for row in group if row.text]
    if not found:
        raise InputError(f"the labels have no example of {word!r} with a text")
    snippets = [snippet(row.text, *locate(row, language)[0]) for _, row in found]
    return Labels(
        [group[0].sense for group in groups],
        [next((row.definition for row in group if row.definition), None) for group in groups],
        [use_at(*each, language.tokenize) for each in snippets],
        np.array([sense for sense, _ in found]),
    )


def name_clusters(
    labels: Labels, landed: Sequence[int | None], members: Sequence[Sequence[Use]], learner: Learner
) -> list[int | None]:
    """Each cluster's most representative sense. `landed` has each example's cluster, if any.

    An example of a sense that the corpus lacks still lands somewhere. So a name also needs
    backing: the examples alone must give it to a fair part of the cluster. That settles ties too.
    """
    placed = [i for i, cluster in enumerate(landed) if cluster is not None]
    clusters = np.array([landed[i] for i in placed], int)
    counts = tally(clusters, labels.senses[placed], (len(members), len(labels.names)))
    representativeness = log_representativeness(counts)
    backing = _backing(labels, members, learner)
    return [
        max(
            np.flatnonzero((counts[i] > 0) & (backing[i] >= _LEAST_BACKING)).tolist(),
            key=lambda sense: (representativeness[i, sense], backing[i, sense]),
            default=None,
        )
        for i in range(len(members))
    ]


def _backing(labels: Labels, members: Sequence[Sequence[Use]], learner: Learner) -> np.ndarray:
    state = learner.study([*labels.uses, *(use for uses in members for use in uses)])
    rows = learner.describe(state, labels.uses)
    state = learner.fit(state, rows, labels.senses, [""] * len(labels.names))
    scores = (learner.judge(state, learner.describe(state, uses)).scores for uses in members)
    return np.array(
        [np.eye(len(labels.names))[each.argmax(axis=1)].mean(axis=0) for each in scores]
    )
