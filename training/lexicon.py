"""Compiles WordNet's facts, without its definitions, into the tables that `WordNet` maps."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.inventory.database import POS_FILES, SynsetRecord, key_lemma, key_pos, read_synsets
from polyseme.inventory.tables import Strings
from polyseme.text.tokens import spelling


class _SenseRow(NamedTuple):
    """Sorts so that a spelling's senses lie together, entry by entry, in WordNet's order."""

    spelling: str
    pos: int
    lemma: str
    rank: int
    key: str
    synset: int
    tagged: int


def compile_lexicon(source: Path, out: Path) -> None:
    """The synsets are in the order of their interlingual ids."""
    out.mkdir(parents=True, exist_ok=True)
    synsets = list(read_synsets(source))
    rows = synset_rows(synsets)
    senses = []
    for key, offset, rank, tagged in read_sense_index(source):
        lemma, pos = key_lemma(key), key_pos(key)
        order = spelling(lemma), "nvar".index(pos), lemma, rank
        senses.append(_SenseRow(*order, key, rows[offset, pos], tagged))
    senses.sort()
    spellings = Counter(sense.spelling for sense in senses)
    arrays = {
        "spellings": Strings.pack(spellings),
        "spelling_senses": np.cumsum([0, *spellings.values()], dtype=np.uint32),
        "keys": Strings.pack(sense.key for sense in senses),
        "sense_synset": np.array([sense.synset for sense in senses], np.int32),
        "sense_tagged": np.array([sense.tagged for sense in senses], np.uint16),
        "sense_proper": np.array([s.lemma not in synsets[s.synset].words for s in senses]),
        "synonyms": Strings.pack(" ".join(synset.words) for synset in synsets),
        "synset_offset": np.array([synset.offset for synset in synsets], np.uint32),
        "synset_lexname": np.array([synset.lexname for synset in synsets], np.uint8),
        "synset_hypernym": np.array([rows.get(s.broader, -1) for s in synsets], np.int32),
    }
    for name, array in arrays.items():
        np.save(out / f"{name}.npy", array)
    facts = {"version": "3.0", "lexnames": read_lexnames(source), "irregular": _irregular(source)}
    (out / "facts.json").write_text(json.dumps(facts, separators=(",", ":")))


def synset_rows(synsets: Sequence[SynsetRecord]) -> dict[tuple[int, str], int]:
    """By offset and part of speech, which is how a pointer names a synset."""
    return {(synset.offset, synset.pos): row for row, synset in enumerate(synsets)}


def read_sense_index(source: Path) -> Iterator[tuple[str, int, int, int]]:
    """Each sense's key, its synset's offset, its rank, and how often SemCor tags it."""
    for line in (source / "index.sense").read_text("utf-8").splitlines():
        key, offset, rank, tagged = line.split()
        yield key, int(offset), int(rank), int(tagged)


def read_lexnames(source: Path) -> list[str]:
    return [line.split()[1] for line in (source / "lexnames").read_text().splitlines()]


def _irregular(source: Path) -> dict[str, list[tuple[str, str]]]:
    irregular = defaultdict(list)
    for pos, name in POS_FILES.items():
        for line in (source / f"{name}.exc").read_text().splitlines():
            form, *bases = map(spelling, line.split())
            irregular[form] += [(base, pos) for base in bases]
    return irregular
