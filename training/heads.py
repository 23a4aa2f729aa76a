"""The fourth stage: what is fitted on top of the finished encoder."""

import shutil
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy import sparse

from polyseme.embedded import EMBEDDED
from polyseme.encoder import DIMENSIONS, unit
from polyseme.formats.raganato import read_raganato
from polyseme.inventory.database import read_synsets
from polyseme.inventory.wordnet import WordNet
from polyseme.model import open_encoder_method
from polyseme.sense_vectors import SenseVectors
from training.export import export_senses
from training.groups import build_groups
from training.lexicon import synset_rows
from training.reading import read_windows
from training.recipe import Recipe
from training.spotter import train_spotter
from training.windows import NONE, Windows


def fit_heads(recipe: Recipe, work: Path) -> None:
    """Its folder is laid out as the embedded one."""
    out, settings, source = work / "heads", recipe.heads, Path(recipe.prepare.wordnet)
    shutil.copytree(work / "prepare/wordnet", out / "wordnet", dirs_exist_ok=True)
    shutil.copytree(work / "distil/encoder", out / "encoder", dirs_exist_ok=True)
    senses = load_file(work / "distil/student.safetensors")["senses"]
    senses = unit(senses + settings.relations * _related(senses, source))
    leanings = settings.uses * _mean_uses(work, len(senses))
    if recipe.distil.start == "embedded" and not recipe.teachers.models:
        # What it learned from tags that this recipe may not have.
        old, synsets = SenseVectors.open(EMBEDDED / "encoder"), np.arange(len(senses))
        leanings += old.leaning(synsets) - old.meanings(synsets)
    export_senses(senses, leanings, out / "encoder")
    if settings.semcor:
        wordnet = WordNet(out / "wordnet")
        texts = read_raganato(Path(settings.semcor))
        train_spotter(texts, wordnet, open_encoder_method(wordnet, out), out / "spotter")
    if settings.masc:
        build_groups(source, out, Path(settings.masc))


def _related(senses: np.ndarray, wordnet: Path) -> np.ndarray:
    """The mean of the synsets that WordNet links each to."""
    synsets = list(read_synsets(wordnet))
    rows = synset_rows(synsets)
    pairs = [(row, rows[to, pos]) for row, s in enumerate(synsets) for _, to, pos in s.pointers]
    ends = np.array(pairs, int).reshape(-1, 2).T
    links = sparse.csr_array((np.ones(len(pairs), np.float32), ends), (len(rows), len(rows)))
    return (links @ senses) / links.sum(axis=1).clip(1)[:, None]


def _mean_uses(work: Path, synsets: int) -> np.ndarray:
    """The mean vector of each synset's tagged uses, shrunk as if there were one more of zeros."""
    windows, sums = Windows.open(work / "prepare/windows.npz"), np.zeros((synsets, DIMENSIONS))
    for window, encoding in read_windows(work / "distil/encoder", windows, windows.tagged()):
        spans = windows.spans_of(window)
        spans = spans[windows.gold[spans, 0] != NONE]
        np.add.at(sums, windows.gold[spans, 0], encoding.vectors(windows.spans[spans]))
    return sums / (windows.counts[:, None] + 1)
