"""The fourth stage: what is fitted on top of the finished encoder."""

import shutil
from pathlib import Path

from polyseme.formats.raganato import read_raganato
from polyseme.inventory.wordnet import WordNet
from polyseme.model import open_encoder_method
from training.groups import build_groups
from training.recipe import Recipe
from training.spotter import train_spotter


def fit_heads(recipe: Recipe, work: Path) -> None:
    """Its folder is laid out as the embedded one."""
    out, settings = work / "heads", recipe.heads
    shutil.copytree(work / "prepare/wordnet", out / "wordnet", dirs_exist_ok=True)
    shutil.copytree(work / "distil/encoder", out / "encoder", dirs_exist_ok=True)
    if settings.semcor:
        wordnet = WordNet(out / "wordnet")
        texts = read_raganato(Path(settings.semcor))
        train_spotter(texts, wordnet, open_encoder_method(wordnet, out), out / "spotter")
    if settings.masc:
        build_groups(Path(recipe.prepare.wordnet), out, Path(settings.masc))
