"""Brown and the Wall Street Journal, from NLTK's corpora, as plain text."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from polyseme.evaluation.masking import Pseudoword
from polyseme.evaluation.pseudowords import Split, draw
from polyseme.formats.raganato import spaced
from polyseme.language import open_language

ALL = 10**6
"""More uses than any word has."""


class Corpora:
    """The texts by name, and the pseudowords drawn from them."""

    def __init__(self, folder: Path) -> None:
        brown = _brown(folder)
        self.texts = {
            "Brown": brown,
            "held-out": brown[4::5],  # Brown is in order of genre
            "rest": [text for number, text in enumerate(brown) if number % 5 != 4],
            "Journal": _journal(folder),
        }
        self.language = open_language("en")
        self.split = cache(self._split)

    def _split(self, name: str, train: str, test: str, examples: int = ALL) -> Split:
        corpora = (lambda: self.texts[train]), (lambda: self.texts[test])
        return draw(Pseudoword(name, self.language), *corpora, examples, ALL, train == test)


def _brown(folder: Path) -> list[str]:
    paths = sorted(folder.glob("brown/c[a-r][0-9][0-9]"))
    if not paths:
        raise SystemExit(f"{folder} has no Brown corpus")
    return [
        _text([token.rpartition("/")[0] for token in line.split()] for line in _blocks(path, "\n"))
        for path in paths
    ]


def _journal(folder: Path) -> list[str]:
    # CoNLL-2000 keeps the articles' sentences in order, but does not mark where an article ends.
    return [
        _text([row.split()[0] for row in block.splitlines()] for block in _blocks(path, "\n\n"))
        for path in (folder / "conll2000/train.txt", folder / "conll2000/test.txt")
    ] + [
        " ".join(path.read_text("latin-1").replace(".START", "").split())
        for path in sorted(folder.glob("treebank/raw/wsj_*"))
    ]


def _blocks(path: Path, separator: str) -> list[str]:
    return [block for block in path.read_text("latin-1").split(separator) if block.strip()]


def _text(sentences: Iterable[list[str]]) -> str:
    return " ".join("".join(gap + word for gap, word in spaced(s)).strip() for s in sentences)
