"""Builds the coarse senses: `python -m training.groups WORDNET MODEL MASC`.

Within each entry, the senses that are closest kin and most often confused are merged first, and
likely homonyms never. Every limit is a share of the whole, so none depends on the vectors' scale.
"""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

import numpy as np
import typer
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from polyseme.inventory.database import read_synsets
from polyseme.inventory.wordnet import GROUPS_FILE, WordNet
from polyseme.sense_vectors import SenseVectors
from training.kinship import Kinship, Pairs
from training.masc import read_sense_map

# Chosen on SemEval-2007, MASC and the development part of tests/data/homonyms.tsv.
_KEPT = 0.56  # groups for each sense: a half, and room for text unlike SemCor
_APART = 0.55  # the share of all pairs that are too like homonyms ever to share a group
_KINSHIP_WEIGHT = 2.0  # of the log-odds of one meaning, against the log of the confusion
_SHARPNESS = 9.0  # how fast confusion falls with the cosine
_FREQUENCY_PULL = 0.6  # how much a frequent sense draws wrong answers
_SAMPLE = 30  # a text 30 times shorter than SemCor stands for "a text's distinct words"


class Relation(IntEnum):
    """Where the New Oxford American Dictionary puts two senses."""

    UNKNOWN = 0
    OTHER_ENTRY = 1
    OTHER_SENSE = 2
    SAME_SENSE = 3


def build_groups(wordnet_source: Path, model: Path, masc: Path | None) -> None:
    """Without MASC, every measure of kinship weighs the same, and more homonyms slip through."""
    wordnet = WordNet(model / "wordnet")
    kinship = measure_kinship(wordnet, wordnet_source, model)
    heads = group_senses(wordnet, kinship, read_relations(wordnet, kinship.pairs, masc))
    np.save(model / "wordnet" / GROUPS_FILE, (np.arange(len(heads)) - heads).astype(np.uint8))


def measure_kinship(wordnet: WordNet, wordnet_source: Path, model: Path) -> Kinship:
    vectors = SenseVectors.open(model / "encoder").meanings(np.arange(len(wordnet.synset_lexname)))
    return Kinship(wordnet, list(read_synsets(wordnet_source)), vectors)


def read_relations(wordnet: WordNet, pairs: Pairs, masc: Path | None) -> np.ndarray:
    listed = defaultdict(set)
    for sense, keys in read_sense_map(masc).items() if masc else ():
        for key in keys:
            listed[key].add(sense)

    def relation(left: int, right: int) -> Relation:
        ours, theirs = listed[wordnet.keys[left]], listed[wordnet.keys[right]]
        if not (ours and theirs):
            return Relation.UNKNOWN
        if ours & theirs:
            return Relation.SAME_SENSE
        # A sense's id is its entry's, a dot and a number.
        ours, theirs = ({sense.rpartition(".")[0] for sense in side} for side in (ours, theirs))
        return Relation.OTHER_SENSE if ours & theirs else Relation.OTHER_ENTRY

    return np.array(list(map(relation, pairs.left.tolist(), pairs.right.tolist())))


def group_senses(wordnet: WordNet, kinship: Kinship, relations: np.ndarray) -> np.ndarray:
    """For each sense, the first sense of its group."""
    pairs, tagged = kinship.pairs, wordnet.sense_tagged.astype(float)
    closeness = scale(kinship.closeness)
    same, homonyms = relations == Relation.SAME_SENSE, relations == Relation.OTHER_ENTRY
    if same.any() and homonyms.any():
        kin = _log_odds(closeness, same, relations != Relation.UNKNOWN)
        everything = np.column_stack([closeness, scale(kinship.circumstances())])
        safety = _log_odds(everything, same, same | homonyms)
    else:
        kin = safety = scale(closeness.sum(axis=1))
    apart = homonyms | kinship.namesakes() | (safety < np.quantile(safety, _APART))
    merges = np.concatenate([*_merges(pairs, _confusion(kinship, tagged), kin, apart)])
    merges = merges[np.argsort(-merges[:, 0], kind="stable")]
    entry, left, right = merges[np.isfinite(merges[:, 0]), 1:].T.astype(int)

    # Enough groups must be left in running text, in a text's distinct words, and in WordNet.
    uses = pairs.totals(tagged)
    affordable = np.ones(len(entry), bool)
    for weights in uses, -np.expm1(-uses / _SAMPLE), np.ones(len(uses)):
        affordable &= weights[entry].cumsum() <= (1 - _KEPT) * (weights * pairs.sizes).sum()
    links = sparse.coo_array((affordable, (left, right)), (len(tagged),) * 2)
    links.eliminate_zeros()
    _, labels = connected_components(links, directed=False)
    return np.unique(labels, return_index=True)[1][labels]


def _log_odds(measures: np.ndarray, labels: np.ndarray, known: np.ndarray) -> np.ndarray:
    fitted = LogisticRegression(C=0.05).fit(measures[known], labels[known])
    return fitted.decision_function(measures)


def _confusion(kinship: Kinship, tagged: np.ndarray) -> np.ndarray:
    """The share of an entry's uses in which one sense of the pair is taken for the other."""
    pairs, uses = kinship.pairs, tagged.copy()
    for entry in pairs.entries:  # WordNet's order is all that is known of untagged senses
        uses[entry.senses] += 1 / np.arange(1, len(entry.senses) + 1)
    meant, taken = np.r_[pairs.left, pairs.right], np.r_[pairs.right, pairs.left]
    pull = uses**_FREQUENCY_PULL
    odds = np.tile(np.exp(_SHARPNESS * (kinship.cosine - 1)), 2) * pull[taken]
    mistakes = uses[meant] * odds / (pull + np.bincount(meant, odds, len(uses)))[meant]
    return mistakes.reshape(2, -1).sum(axis=0) / pairs.totals(uses)[pairs.entry]


def _merges(
    pairs: Pairs, confusion: np.ndarray, kin: np.ndarray, apart: np.ndarray
) -> Iterator[np.ndarray]:
    """Rows of worth, entry and two senses, from agglomerating all entries of one size at once.

    No merge is worth more than an earlier one of its entry, and a forbidden one is worth -inf.
    """
    values = np.array([confusion, kin, apart])
    for size in np.unique(pairs.sizes):
        entries = np.flatnonzero(pairs.sizes == size)
        each, starts = np.arange(len(entries)), pairs.starts[entries]
        sums = np.zeros((len(values), len(entries), size, size))
        own = values[:, pairs.sizes[pairs.entry] == size]
        sums[:, :, *np.triu_indices(size, 1)] = own.reshape(len(values), len(entries), -1)
        sums = sums + sums.swapaxes(2, 3)
        confused, related, forbidden = sums
        forbidden += np.eye(size)
        members, worth = np.ones((len(entries), size)), np.inf
        for _ in range(size - 1):
            mean_kin = related / members[:, :, None] / members[:, None, :]
            scores = np.log(confused + 1e-12) + _KINSHIP_WEIGHT * mean_kin
            scores = np.where(forbidden, -np.inf, scores).reshape(len(entries), -1)
            kept, gone = np.divmod(scores.argmax(axis=1), size)
            worth = np.minimum(worth, scores.max(axis=1))
            yield np.column_stack([worth, entries, starts + kept, starts + gone])
            for table in sums:
                table[each, kept] += table[each, gone]
                table[each, :, kept] += table[each, :, gone]
            forbidden[each, gone] = forbidden[each, :, gone] = 1
            members[each, kept] += members[each, gone]


if __name__ == "__main__":
    typer.run(build_groups)
