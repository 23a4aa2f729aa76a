"""Describes the senses that were found."""

import html
import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.formats.table import meaning
from polyseme.induction.excerpts import passage, sentence
from polyseme.induction.nearest import nearest_senses
from polyseme.inventory.sense import Sense
from polyseme.language import English, Language
from polyseme.uses import Use

_WORDS = 8
_SENTENCES = 3
_LONGEST_SENTENCE = 180
_FEWEST_WORDS = 4
_ALIKE = 0.7  # sentences that share more of their terms than this say the same


class Survey(NamedTuple):
    """What an induced model remembers of its corpus, besides the sampled uses and their senses."""

    total: int
    """The word's occurrences."""
    counts: list[int]
    """Each sense's part of them."""
    exact: bool
    """Whether every occurrence was given a sense. If not, `counts` are scaled up from a sample."""
    offsets: list[int]
    """Of each sampled use in its document."""
    vectors: np.ndarray
    """Each sampled use's, in the space that was clustered."""


class Cluster(NamedTuple):
    """A sense that was found."""

    name: str
    share: float
    occurrences: int
    words: list[str]
    """Those that set its contexts apart from the others'; for an only sense, the commonest."""
    sentences: list[str]
    """The most typical first."""
    wordnet: Sense | None
    """The nearest WordNet sense. None if none fits, or the language is not English."""


def wordnet_note(cluster: Cluster, language: Language) -> str:
    """Empty where WordNet has no say."""
    if cluster.wordnet:
        return f"{cluster.wordnet} {meaning(cluster.wordnet)}"
    return "no sense fits" if isinstance(language, English) else ""


def rank_members(labels: Sequence[int], vectors: np.ndarray) -> list[list[int]]:
    """Each cluster's rows, from the most typical: near its centre, and far from the others'."""
    from polyseme.methods.rows import unit

    groups = [np.flatnonzero(np.equal(labels, label)) for label in range(max(labels) + 1)]
    cosines = vectors @ unit(np.array([vectors[rows].mean(axis=0) for rows in groups])).T
    ranked = []
    for label, rows in enumerate(groups):
        rival = np.delete(cosines[rows], label, axis=1).max(axis=1, initial=-1)
        ranked.append(rows[np.argsort(rival / 2 - cosines[rows, label], kind="stable")].tolist())
    return ranked


def describe(
    word: str,
    names: Sequence[str],
    members: Sequence[Sequence[Use]],
    survey: Survey,
    language: Language,
) -> list[Cluster]:
    """`members` has each cluster's uses, from the most typical."""
    nearest: Sequence[Sense | None] = [None] * len(names)
    if isinstance(language, English):
        nearest = nearest_senses(word, members, language.wordnet)
    shares = [count / survey.total for count in survey.counts]
    words = _distinctive(word, members, language)
    sentences = [_typical(uses, language) for uses in members]
    return list(map(Cluster, names, shares, survey.counts, words, sentences, nearest))


def _distinctive(
    word: str, members: Sequence[Sequence[Use]], language: Language
) -> list[list[str]]:
    """Ranked by what each adds to the divergence of a cluster's contexts from the rest."""
    own = {"", *language.terms(word)}

    def terms(use: Use) -> set[str]:
        text, start, end = passage(use)
        # Newswire and posts often keep the likes of "&lt;", which are no words.
        return set(language.terms(html.unescape(f"{text[:start]}\n{text[end:]}"))) - own

    counts = [Counter(term for use in uses for term in terms(use)) for uses in members]
    everywhere, size = sum(counts, Counter()), sum(map(len, members))
    found = []
    for uses, inside in zip(members, counts, strict=True):
        scores = {}
        for term, count in sorted(inside.items()):
            here = count / len(uses)
            elsewhere = (everywhere[term] - count + 0.5) / (size - len(uses) + 1)
            score = here if len(members) == 1 else here * math.log(here / elsewhere)
            if score > 0 and count >= min(2, len(uses)):
                scores[term] = score
        found.append(sorted(scores, key=scores.__getitem__, reverse=True)[:_WORDS])
    return found


def _is_hard_to_read(text: str, language: Language) -> bool:
    """Tables, run-on sentences and the stubs beside them are often the most typical."""
    return (
        len(text) > _LONGEST_SENTENCE
        or sum(map(str.isdigit, text)) > len(text) / 8
        or len(language.terms(text)) < _FEWEST_WORDS
    )


def _typical(uses: Sequence[Use], language: Language) -> list[str]:
    kept: dict[str, set[str]] = {}
    texts = [sentence(use).text for use in uses]
    half = len(texts) // 2
    for text in (
        sorted(texts[:half], key=lambda text: _is_hard_to_read(text, language)) + texts[half:]
    ):
        terms = set(language.terms(text))
        if all(len(terms & other) < _ALIKE * len(terms | other) for other in kept.values()):
            kept[text] = terms
        if len(kept) == _SENTENCES:
            break
    return list(kept)
