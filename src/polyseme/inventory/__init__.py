"""Words and their senses: WordNet's, or those that a user taught."""

from polyseme.embedded import EMBEDDED
from polyseme.inventory.definitions import cached_definitions
from polyseme.inventory.wordnet import WordNet


def open_wordnet() -> WordNet:
    return WordNet(EMBEDDED / "wordnet", cached_definitions())
