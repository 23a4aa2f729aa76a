"""What is known about a sense, whichever text it was found in."""

from importlib import import_module
from typing import Any, Self

from polyseme.errors import PolysemeError


class Sense(str):
    """One meaning of one lemma. It is the string of its key, such as `bank%1:17:01::`.

    A user's own sense is the string of its name, and has None for what only WordNet knows.
    """

    lemma: str
    pos: str | None = None
    """`n`, `v`, `a` or `r`. Satellite adjectives are under `a`."""
    label: str
    """The lemma, some synonyms and, in brackets, the broader term."""
    definition: str | None
    """None until `polyseme download definitions` has run."""
    synset: str | None = None
    """Offset and part of speech, such as `09213565-n`."""
    wordnet: str | None = None
    """The version of WordNet that the key and `synset` belong to."""
    ili: str | None = None
    """The interlingual id, which is stable across versions and languages."""
    lexname: str | None = None
    """The lexicographer class, such as `noun.object`."""
    members: tuple["Sense", ...] = ()
    """The senses of a coarse group, whose key and other facts are the first one's; else empty."""

    def __new__(cls, key: str, **facts: object) -> Self:
        sense = super().__new__(cls, key)
        vars(sense).update(facts)
        return sense

    def to_nltk(self) -> Any:
        """The synset in NLTK's WordNet 3.0, which `nltk.download("wordnet")` installs."""
        wordnet = self._library("nltk.corpus").wordnet
        return wordnet.synset_from_pos_and_offset(self.pos, int(str(self.synset)[:8]))

    def to_wn(self, lexicon: str | None = None) -> Any:
        """The synset in a `wn` lexicon such as "oewn:2024", or else in an installed English one."""
        wn = self._library("wn")
        found = wn.synsets(ili=self.ili, lexicon=lexicon, lang=None if lexicon else "en")
        if not found:
            raise PolysemeError(f"{lexicon or 'wn'} has no synset for {self} ({self.ili})")
        return found[0]

    def _library(self, module: str) -> Any:
        if self.synset is None:
            raise PolysemeError(f"{self!r} is not a WordNet sense")
        try:
            return import_module(module)
        except ModuleNotFoundError as error:
            raise PolysemeError(f"this needs `pip install {module.partition('.')[0]}`") from error
