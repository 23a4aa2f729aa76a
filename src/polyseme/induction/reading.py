"""Streams a word's occurrences from a corpus of any size."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from polyseme.files import check_output
from polyseme.formats.documents import Documents, InputFormat
from polyseme.formats.reading import format_of
from polyseme.inventory.vocabulary import Vocabulary
from polyseme.language import Language
from polyseme.learning.corpus import (
    Corpus,
    blocks,
    context,
    corpus_parts,
    file_name,
    is_prose,
    use_finder,
)
from polyseme.learning.lessons import Snippet
from polyseme.uses import Use

Progress = Callable[[str], object]
"""Is told, now and then, what is being done."""

_BLOCK = 1 << 18  # characters


class Occurrence(NamedTuple):
    context: Snippet
    source: str
    """A file, `file#3` for its third document, or `text 3` for the third text given."""
    offset: int
    """Of the word in its document."""


def read_occurrences(corpus: Corpus, vocabulary: Vocabulary) -> Iterator[Callable[[], Occurrence]]:
    """A maker of each, since cutting out a context costs more than finding it."""
    find = use_finder(vocabulary)
    for source, offset, text in _texts(corpus):
        for _, start, end in find(text):
            yield partial(_occurrence, text, start, end, source, offset)


def is_foreign(use: Use, language: Language) -> bool:
    return any(start <= use.start < end for start, end in language.foreign(use.passage))


def sparing(corpus: Corpus, output: Path) -> Iterator[str | Documents]:
    """The corpus, which fails on coming to the file that is to be replaced."""
    for part in corpus_parts(corpus):
        if not isinstance(part, str):
            check_output(output, part.files)
        yield part


def _occurrence(text: str, start: int, end: int, source: str, offset: int) -> Occurrence:
    return Occurrence(context(text, start, end), source, offset + start)


def _texts(corpus: Corpus) -> Iterator[tuple[str, int, str]]:
    for number, part in enumerate(corpus_parts(corpus), 1):
        if isinstance(part, str):
            yield f"text {number}", 0, part
        else:
            for file in part.files:
                yield from _file_texts(file, part)


def _file_texts(file: Path, part: Documents) -> Iterator[tuple[str, int, str]]:
    name, reading, offset = file_name(file), part.reading, 0
    if is_prose(file, reading):
        for block in blocks(file, reading, _BLOCK):
            yield name, offset, block
            offset += len(block)
    else:
        may_be_plain = (reading.format or format_of(file)) is InputFormat.TEXT
        for i, document in enumerate(part.only(file), 1):
            plain = may_be_plain and document.text_field not in document.fields
            number = document.fields.get("line") if plain else i
            yield f"{name}#{number}" if number else name, 0, document.text
