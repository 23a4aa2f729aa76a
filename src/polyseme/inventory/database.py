"""Parses WordNet's own data files, whose format is described in wndb(5)."""

import re
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from typing import NamedTuple

POS_FILES = {"a": "adj", "r": "adv", "v": "verb", "n": "noun"}
"""In the order that interlingual ids number them."""
_KINDS = "nvars"  # a sense key numbers them from 1; "s" is the satellite adjective


class SynsetRecord(NamedTuple):
    offset: int
    pos: str
    kind: str
    lexname: int
    words: list[str]
    lex_ids: list[int]
    broader: tuple[int, str] | None
    """Offset and part of speech of the hypernym or, for a satellite adjective, of its head."""
    gloss: str
    pointers: list[tuple[str, int, str]]
    """Symbol, offset and part of speech of each relation, those between single words included."""


def key_lemma(key: str) -> str:
    return key.partition("%")[0]


def key_pos(key: str) -> str:
    return "nvara"[int(key.partition("%")[2][0]) - 1]


def read_synsets(folder: Traversable) -> Iterator[SynsetRecord]:
    for pos, name in POS_FILES.items():
        for line in (folder / f"data.{name}").read_text("utf-8").splitlines():
            if not line[:1].isdigit():  # the licence
                continue
            head, gloss = line.split("|", 1)
            offset, lexname, kind, hex_count, *rest = head.split()
            count = 2 * int(hex_count, 16)
            symbols = ("&",) if kind == "s" else ("@", "@i")
            pointers = [
                (rest[i], int(rest[i + 1]), rest[i + 2].replace("s", "a"))
                for i in range(count + 1, count + 1 + 4 * int(rest[count]), 4)
            ]
            yield SynsetRecord(
                int(offset),
                pos,
                kind,
                int(lexname),
                [re.sub(r"\((a|p|ip)\)$", "", word) for word in rest[:count:2]],
                [int(lex_id, 16) for lex_id in rest[1:count:2]],
                next(((to, pos) for symbol, to, _ in pointers if symbol in symbols), None),
                gloss.strip(),
                pointers,
            )


def sense_keys(synsets: list[SynsetRecord]) -> Iterator[tuple[str, SynsetRecord]]:
    """Derives the keys as senseidx(5) describes, since many copies lack `index.sense`."""
    adjectives = {synset.offset: synset for synset in synsets if synset.kind == "a"}
    for synset in synsets:
        tail = ":"
        if synset.kind == "s" and synset.broader:
            head = adjectives[synset.broader[0]]
            tail = f"{head.words[0].lower()}:{head.lex_ids[0]:02d}"
        kind = _KINDS.index(synset.kind) + 1
        for word, lex_id in zip(synset.words, synset.lex_ids, strict=True):
            yield f"{word.lower()}%{kind}:{synset.lexname:02d}:{lex_id:02d}:{tail}", synset
