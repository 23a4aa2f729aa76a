"""Streams a word's occurrences from a corpus of any size."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.formats.documents import STDIN, read_documents, read_lines
from polyseme.formats.table import printable
from polyseme.inventory.vocabulary import Vocabulary
from polyseme.language import Language
from polyseme.learning.corpus import BREAK, Corpus, context, corpus_parts, use_finder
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


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    if output.is_file() and any(f.exists() and output.samefile(f) for f in inputs):
        raise InputError(f"{output} is also an input; name another output")


def sparing(corpus: Corpus, output: Path) -> Iterator[str | Path]:
    """The corpus, which fails on coming to the file that is to be replaced."""
    for part in corpus_parts(corpus):
        check_output(output, [part] if isinstance(part, Path) else [])
        yield part


def _occurrence(text: str, start: int, end: int, source: str, offset: int) -> Occurrence:
    return Occurrence(context(text, start, end), source, offset + start)


def _texts(corpus: Corpus) -> Iterator[tuple[str, int, str]]:
    for number, part in enumerate(corpus_parts(corpus), 1):
        if isinstance(part, str):
            yield f"text {number}", 0, part
        elif part.suffix.lower() in (".txt", ".md"):
            yield from _blocks(part)
        else:
            name = "<stdin>" if part == STDIN else printable(str(part))
            for i, document in enumerate(read_documents([part]), 1):
                yield f"{name}#{i}", 0, document.text


def _blocks(path: Path) -> Iterator[tuple[str, int, str]]:
    """A plain text file in parts that, if they can, end where a context ends."""
    source = printable(str(path))
    lines, offset, size = [], 0, 0
    with path.open("rb") as file:
        for _, line in read_lines(file, str(path)):
            lines.append(line)
            size += len(line)
            if size > _BLOCK and (BREAK.search("\n" + line) or size > 16 * _BLOCK):
                yield source, offset, "".join(lines)
                lines, offset, size = [], offset + size, 0
    yield source, offset, "".join(lines)
