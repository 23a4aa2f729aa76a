"""Coarse senses: `python -m benchmarks.coarse SET WORDNET MASC`, where SET is a Raganato set."""

import csv
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path

import numpy as np
import typer

from polyseme.embedded import EMBEDDED
from polyseme.evaluation.all_words import evaluate
from polyseme.formats.raganato import LabelledText, read_raganato
from polyseme.inventory import open_wordnet
from polyseme.inventory.database import key_lemma, key_pos
from polyseme.inventory.wordnet import WordNet
from polyseme.model import open_model
from polyseme.tagger import Tagger
from training.groups import Relation, group_senses, measure_kinship, read_relations
from training.kinship import Kinship, Pairs

_HOMONYMS = Path(__file__).parent.parent / "tests/data/homonyms.tsv"
_DRAWS = 3
_FOLDS = 5


def main(data: Path, wordnet_source: Path, masc: Path) -> None:
    wordnet, texts = open_wordnet(), read_raganato(data)
    kinship = measure_kinship(wordnet, wordnet_source, EMBEDDED)
    heads, pairs = wordnet.sense_group, kinship.pairs
    random = np.random.default_rng(0)
    groupings = {
        "senses": [np.arange(len(heads))],
        "coarse groups": [heads],
        "random groups": [_dealt(heads, pairs, random) for _ in range(_DRAWS)],
        "commonest senses together": [_dealt(heads, pairs, None)],
    }
    print("| | F1 | first sense | calibration error | homonyms merged, development | held out |")
    listed = [np.transpose([*homonyms(wordnet, part)]) for part in ("development", "held out")]
    for name, draws in groupings.items():
        f1, first, error = np.mean([_scores(draw, texts) for draw in draws], axis=0)
        merged = (
            f"{np.mean([(draw[left] == draw[right]).sum() for draw in draws]):.0f} of {len(left)}"
            for left, right in listed
        )
        scores = f"{100 * f1:.1f} | {100 * first:.1f} | {error:.3f}"
        print(f"| {name} | {scores} |", " | ".join(merged), "|")
    raw = evaluate(Tagger(open_model()), texts, raw=True, coarse=True)
    print(f"\ncoarse groups from raw text: {100 * raw['f1']:.1f}\n")
    _print_sizes(wordnet, pairs, texts)
    _print_dictionary(wordnet, kinship, masc, groupings["random groups"][0])


def homonyms(wordnet: WordNet, part: str) -> Iterator[tuple[int, int]]:
    """Pairs of senses. The model-labelled file lists WordNet's sense numbers for each meaning."""
    for row in csv.DictReader(_HOMONYMS.read_text().splitlines(), delimiter="\t"):
        if row["part"] == part:
            senses = wordnet.named(row["word"], row["pos"])[0].senses
            meanings = [[senses[int(n) - 1] for n in m.split(",")] for m in row["meanings"].split()]
            yield from (pair for two in combinations(meanings, 2) for pair in product(*two))


def _dealt(heads: np.ndarray, pairs: Pairs, random: np.random.Generator | None) -> np.ndarray:
    """Groups of the same sizes: at random, or else the largest filled first in WordNet's order."""
    dealt = heads.copy()
    for entry in pairs.entries:
        senses = random.permutation(entry.senses) if random else np.array(entry.senses)
        sizes = sorted(np.unique(heads[entry.senses], return_counts=True)[1], reverse=True)
        for group in np.split(senses, np.cumsum(sizes)[:-1]):
            dealt[group] = group.min()
    return dealt


def _scores(heads: np.ndarray, texts: Sequence[LabelledText]) -> list[float]:
    model = open_model()
    model.inventory.sense_group = heads
    report = evaluate(Tagger(model), texts, coarse=True)
    return [report[name] for name in ("f1", "first_sense_f1", "calibration_error")]


def _print_sizes(wordnet: WordNet, pairs: Pairs, texts: Sequence[LabelledText]) -> None:
    keys = (min(item.gold) for text in texts for item in text.items if item.gold)
    targets = [wordnet.named(key_lemma(key), key_pos(key))[0] for key in keys]
    readings = {"targets": targets, "distinct words": set(targets), "WordNet": pairs.entries}
    print("| ambiguous words of | senses | groups | ratio | mean of the words' ratios |")
    for name, entries in readings.items():
        heads = [wordnet.sense_group[entry.senses] for entry in entries if len(entry.senses) > 1]
        senses, groups = np.transpose([(len(each), len(set(each))) for each in heads])
        figures = (
            senses.mean(),
            groups.mean(),
            groups.sum() / senses.sum(),
            np.mean(groups / senses),
        )
        print(f"| {name} |", " | ".join(f"{figure:.2f}" for figure in figures), "|")


def _print_dictionary(wordnet: WordNet, kinship: Kinship, masc: Path, random: np.ndarray) -> None:
    """Each lemma is judged in groups that were built without the dictionary's facts about it."""
    pairs = kinship.pairs
    relations = read_relations(wordnet, pairs, masc)
    lemmas = np.unique([entry.lemma for entry in pairs.entries], return_inverse=True)[1]
    folds, merged = lemmas[pairs.entry] % _FOLDS, np.zeros(len(relations), bool)
    for fold in range(_FOLDS):
        heads = group_senses(wordnet, kinship, np.where(folds == fold, Relation.UNKNOWN, relations))
        merged |= (folds == fold) & (heads[pairs.left] == heads[pairs.right])
    by_chance = random[pairs.left] == random[pairs.right]
    print("\n| in the dictionary | pairs | merged, words held out | merged at random |")
    for relation in Relation.OTHER_ENTRY, Relation.OTHER_SENSE, Relation.SAME_SENSE:
        these = relations == relation
        shares = (f"{each[these].sum()} ({each[these].mean():.1%})" for each in (merged, by_chance))
        print(f"| {relation.name} | {these.sum()} |", " | ".join(shares), "|")


if __name__ == "__main__":
    typer.run(main)
