"""Derives a thesaurus from WordNet, and builds the embedded semantic spaces over it."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from polyseme.embedded import EMBEDDED
from polyseme.formats.thesaurus import Thesaurus
from polyseme.inventory.database import SynsetRecord, key_lemma, key_pos, read_synsets
from polyseme.inventory.wordnet import WordNet
from polyseme.language import English
from polyseme.methods.semantic_space.categories import Categories, compile_categories
from polyseme.methods.semantic_space.settings import PRESETS
from polyseme.methods.semantic_space.space import corpus_space
from training.lexicon import read_lexnames, read_sense_index, synset_rows
from training.plain_text import documents

CATEGORY_MASS = 20
"""A branch of the hierarchy becomes a category once it weighs as much as this many rare words."""
LEAST_SHARE = 0.3
"""A word is listed under the categories at least this likely, relative to its likeliest."""
LEAST_WORDS = 5
ROOT = -1

# Derivation, pertainym, attribute and topic domain.
_SYMBOLS = ("+", "\\", "=", ";c")
_Pointers = list[list[tuple[str, int]]]


def build_semantic_space(corpora: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    english = English(WordNet(EMBEDDED / "wordnet"))
    arrays = compile_categories(wordnet_thesaurus(corpora / "wordnet"), english)
    np.savez_compressed(out / "categories.npz", allow_pickle=False, **arrays)
    texts = list(documents(corpora))
    for name, settings in PRESETS.items():
        space = corpus_space(texts, english, Categories(arrays), settings)
        assert space
        np.savez_compressed(out / f"{name}.npz", allow_pickle=False, **space._asdict())


def wordnet_thesaurus(folder: Path) -> Thesaurus:
    """Branches of the hypernym hierarchy, and topic domains."""
    synsets = list(read_synsets(folder))
    rows = synset_rows(synsets)
    pointers = [
        [(symbol, rows[offset, pos]) for symbol, offset, pos in each.pointers if symbol in _SYMBOLS]
        for each in synsets
    ]
    senses, masses = _read_senses(folder, rows)
    names = _categorize(synsets, pointers, _parents(synsets, pointers, rows), masses, folder)
    thesaurus: Thesaurus = defaultdict(list)
    for word, likelihoods in senses.items():
        shares: dict[str, float] = defaultdict(float)
        for synset, likelihood in likelihoods.items():
            for name in filter(None, names[synset]):
                shares[name] += likelihood
        for name, share in shares.items():
            if share >= LEAST_SHARE * max(shares.values()):
                thesaurus[name].append(word)
    return {name: words for name, words in thesaurus.items() if len(words) >= LEAST_WORDS}


def _read_senses(
    folder: Path, rows: dict[tuple[int, str], int]
) -> tuple[dict[str, dict[int, float]], np.ndarray]:
    """How likely each word's synsets are, and how much each synset is used."""
    counts: dict[str, dict[int, float]] = defaultdict(dict)
    for key, offset, rank, tagged in read_sense_index(folder):
        if (word := key_lemma(key)).isalpha():
            counts[word][rows[offset, key_pos(key)]] = tagged + 1 / rank
    masses = np.zeros(len(rows))
    for synsets in counts.values():
        total = sum(synsets.values())
        for synset in synsets:
            synsets[synset] /= total
            masses[synset] += synsets[synset] * total**0.5
    return counts, masses


def _parents(
    synsets: list[SynsetRecord], pointers: _Pointers, rows: dict[tuple[int, str], int]
) -> list[int]:
    """One tree for all parts of speech: "musical" and "sing" hang from the nouns they go with."""
    parents = []
    for synset, links in zip(synsets, pointers, strict=True):
        related = (
            target
            for symbol, target in links
            if symbol != ";c" and synset.pos != "n" and synsets[target].pos in _heads(synset.pos)
        )
        parents.append(next(related, rows[synset.broader] if synset.broader else ROOT))
    return parents


def _heads(pos: str) -> str:
    return "na" if pos == "r" else "n"


def _categorize(
    synsets: list[SynsetRecord],
    pointers: _Pointers,
    parents: list[int],
    masses: np.ndarray,
    folder: Path,
) -> dict[int, tuple[str, str]]:
    """Each synset's branch and, if it or an ancestor has one, its domain."""
    children = defaultdict(list)
    for row, parent in enumerate(parents):
        children[parent].append(row)
    order = list(children[ROOT])
    for row in order:  # grows as it goes, so parents come before their children
        order += children[row]
    for row in reversed(order):
        if masses[row] < CATEGORY_MASS and parents[row] != ROOT:
            masses[parents[row]] += masses[row]

    lexnames = read_lexnames(folder)
    names: dict[int, tuple[str, str]] = defaultdict(lambda: ("", ""))
    for row in order:
        lexname = lexnames[synsets[row].lexname]
        branch, domain = names[parents[row]]
        if masses[row] >= CATEGORY_MASS:
            branch = f"{_title(synsets[row])} ({lexname.partition('.')[2]})"
        topics = (f"{_title(synsets[to])} (topic)" for kind, to in pointers[row] if kind == ";c")
        names[row] = branch or lexname, next(topics, domain)
    return names


def _title(synset: SynsetRecord) -> str:
    return ", ".join(synset.words[:2]).replace("_", " ")
