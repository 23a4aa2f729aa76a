"""Words and their senses: WordNet's, or those that a user taught."""

from pathlib import Path

from polyseme.embedded import EMBEDDED
from polyseme.inventory.definitions import cached_definitions
from polyseme.inventory.wordnet import WordNet


def open_wordnet(folder: Path = EMBEDDED) -> WordNet:
    return WordNet(folder / "wordnet", cached_definitions())
