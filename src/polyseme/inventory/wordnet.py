"""WordNet's facts, compiled by `training.lexicon`. Senses and synsets are row numbers here."""

import json
import re
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.inventory.database import key_lemma, key_pos
from polyseme.inventory.sense import Sense
from polyseme.inventory.tables import Strings, mapped
from polyseme.text.morphology import Irregular, base_forms
from polyseme.text.tokens import spelling

GROUPS_FILE = "sense_group.npy"
"""For each sense, how many rows back its coarse group starts. Made by `training.groups`."""
_CACHED = 1 << 16
_RE_PREFIX = re.compile("re-[^aeiou]", re.IGNORECASE)


class Entry(NamedTuple):
    """A lemma in one part of speech, with its senses in WordNet's order."""

    lemma: str
    pos: str
    senses: range


class WordNet:
    def __init__(self, folder: Path, definitions: Strings | None = None) -> None:
        facts = json.loads((folder / "facts.json").read_text("utf-8"))
        self.version: str = facts["version"]
        self.lexnames: list[str] = facts["lexnames"]
        self.irregular: Irregular = facts["irregular"]
        self.keys = Strings(folder / "keys.npy")
        self.sense_synset = mapped(folder / "sense_synset.npy")
        self.sense_tagged = mapped(folder / "sense_tagged.npy")
        self.sense_proper = mapped(folder / "sense_proper.npy")
        self.synset_lexname = mapped(folder / "synset_lexname.npy")
        self.synset_hypernym = mapped(folder / "synset_hypernym.npy")
        self._synset_offset = mapped(folder / "synset_offset.npy")
        self._synonyms = Strings(folder / "synonyms.npy")
        self._spellings = Strings(folder / "spellings.npy")
        self._spelling_senses = mapped(folder / "spelling_senses.npy").data
        self._definitions = definitions
        self._folder = folder
        self.sense = lru_cache(_CACHED)(self._sense)
        self.group = lru_cache(_CACHED)(self._group)
        self.entries = lru_cache(_CACHED)(self._entries)
        self.base_forms = lru_cache(_CACHED)(self._base_forms)
        self.stems = lru_cache(_CACHED)(self._stems)
        self.continuations = lru_cache(_CACHED)(self._continuations)

    def lookup(self, word: str) -> list[Sense]:
        """The senses of every entry that `word` is a form of."""
        return [self.sense(sense) for entry in self.find(word) for sense in entry.senses]

    def lookup_groups(self, word: str) -> list[Sense]:
        """Like `lookup`, with one sense for each coarse group."""
        groups = (self.group(sense) for entry in self.find(word) for sense in entry.senses)
        return list(dict.fromkeys(groups))

    @cached_property
    def sense_group(self) -> np.ndarray:
        """For each sense, the first sense of its coarse group."""
        back = mapped(self._folder / GROUPS_FILE)
        heads: np.ndarray = np.arange(len(back)) - back
        return heads

    def find(self, word: str) -> list[Entry]:
        """The entries that `word` is a form of, if need be with a hyphen added or taken away."""
        words = spelling(word).split()
        if found := self.analyses(words):
            return found
        if len(words) == 1:
            return self._opened(words[0])
        # "co-operate" is "cooperate", but the hyphen of "re-sign" is there to say it is not.
        closes = "-" in word and not _RE_PREFIX.match(word)
        return self.analyses(["".join(words)]) if closes else []

    def named(self, lemma: str, pos: str | None = None) -> list[Entry]:
        """The entries of `lemma`; one that is written otherwise only if none is written so."""
        entries = [entry for entry in self.entries(spelling(lemma)) if pos in (None, entry.pos)]
        written = "_".join(lemma.lower().split())
        return [entry for entry in entries if entry.lemma == written] or entries

    def analyses(self, words: list[str]) -> list[Entry]:
        """The entries that the spelled `words` are a form of, the uninflected ones first."""
        whole = " ".join(words)
        found = list(self.entries(whole))
        bases = (
            list(self.base_forms(whole)) if len(words) == 1 else list(self.irregular.get(whole, ()))
        )
        for i, word in enumerate(words if len(words) > 1 else ()):
            # "took place", "hot dogs", "attorneys general", "double-checked"
            bases += [
                (" ".join([*words[:i], base, *words[i + 1 :]]), pos)
                for base, pos in self.base_forms(word)
                if pos == "n" or i in (0, len(words) - 1)
            ]
        found += [entry for base, pos in bases for entry in self.entries(base) if entry.pos == pos]
        return list(dict.fromkeys(found))

    def commonest(self, form: str) -> Entry | None:
        """Of the entries that a folded word is a form of, the one that SemCor tags most often."""
        return max(self.analyses([form]), key=self.count, default=None)

    def count(self, entry: Entry) -> int:
        """How often SemCor tags its first sense."""
        return int(self.sense_tagged[entry.senses.start])

    def _opened(self, word: str) -> list[Entry]:
        """The entries that write `word` in two parts: "weather-beaten", "health care"."""
        cuts = range(2, len(word) - 2) if 6 < len(word) < 30 else ()
        parts = ([word[:cut], word[cut:]] for cut in cuts if self.continuations(word[:cut]))
        return [entry for pair in parts for entry in self.analyses(pair)]

    def _base_forms(self, word: str) -> list[tuple[str, str]]:
        return base_forms(word, self.irregular)

    def _stems(self, form: str) -> frozenset[str]:
        """The spelling of a token's form, and of each word that it could be an inflection of."""
        word = form.rstrip(".")
        return frozenset([word, *(base for base, _ in self.base_forms(word))])

    def _entries(self, spelled: str) -> tuple[Entry, ...]:
        row = self._spellings.find(spelled)
        if row is None:
            return ()
        start = self._spelling_senses[row]
        keys = map(self.keys.__getitem__, range(start, self._spelling_senses[row + 1]))
        entries = []
        for (lemma, pos), group in groupby(keys, lambda key: (key_lemma(key), key_pos(key))):
            entries.append(Entry(lemma, pos, range(start, start := start + len(list(group)))))
        return tuple(entries)

    def _continuations(self, spelled: str) -> frozenset[str]:
        """The words that follow `spelled` at the start of some multiword."""
        rows = range(self._spellings.search(spelled + " "), self._spellings.search(spelled + "!"))
        return frozenset(self._spellings[row][len(spelled) :].split()[0] for row in rows)

    def _group(self, sense: int) -> Sense:
        head = int(self.sense_group[sense])
        within_reach = self.sense_group[head : head + 256]  # the file counts rows in one byte
        members = tuple(map(self.sense, (head + np.flatnonzero(within_reach == head)).tolist()))
        return Sense(members[0], **vars(members[0]), members=members)

    def _sense(self, sense: int) -> Sense:
        key, synset = self.keys[sense], int(self.sense_synset[sense])
        lemma, pos = key_lemma(key), key_pos(key)
        synonyms = sorted(self._synonyms[synset].split(), key=lambda w: w.lower() != lemma)[:4]
        label = ", ".join(synonyms)
        if (hypernym := int(self.synset_hypernym[synset])) >= 0:
            broader = self._synonyms[hypernym].split()
            label += f" ({next((word for word in broader if word not in synonyms), broader[0])})"
        return Sense(
            key,
            lemma=lemma,
            pos=pos,
            label=label.replace("_", " "),
            definition=(self._definitions[synset] or None) if self._definitions else None,
            synset=f"{self._synset_offset[synset]:08d}-{pos}",
            wordnet=self.version,
            ili=f"i{synset + 1}",
            lexname=self.lexnames[self.synset_lexname[synset]],
        )
