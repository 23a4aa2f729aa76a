"""Reads a corpus, and samples the unlabelled uses of the taught words in one pass."""

import os
import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice
from os import PathLike
from pathlib import Path
from typing import Generic, TypeVar

from polyseme.errors import InputError
from polyseme.formats.documents import STDIN, AnyPath, Documents, InputFormat, Reading, find_files
from polyseme.formats.lines import is_rereadable, open_bytes, read_lines
from polyseme.formats.table import printable
from polyseme.inventory.vocabulary import Vocabulary
from polyseme.learning.lessons import Snippet, snippet
from polyseme.methods.shards import SHARD_CHARACTERS
from polyseme.results import Document
from polyseme.spotting.search import LONGEST_TERM, Search

Corpus = AnyPath | Iterable[AnyPath | Document | Documents]
"""A file or folder, what `polyseme.read` gives, or texts (`str` or `Document`) and files."""
T = TypeVar("T")

USES_PER_WORD = 1500
_USES_IN_ALL = 50_000
_PARTS_GLANCED_AT = 100
_LONGEST_OVERRUN = 4_000_000  # characters, of a block in search of a break
_LINE_END = r"(?>\r{0,2}\n|\r)"
# A line that ends a sentence is often a record of its own, whose neighbours are no context for it.
BREAK = re.compile(rf"(?:(?<=[.!?。！？\"”'])|{_LINE_END})[^\S\r\n]*+{_LINE_END}")


class Reservoir(Generic[T]):
    """A seeded and uniform sample of a stream (Vitter's algorithm R)."""

    def __init__(self, room: int) -> None:
        self.items: list[T] = []
        self.seen = 0
        self._room, self._draw = room, random.Random(0)

    def offer(self, make: Callable[[], T]) -> None:
        """The item is made only if it is taken, as few of a long stream are."""
        self.seen += 1
        if self.seen <= self._room:
            self.items.append(make())
        elif (slot := self._draw.randrange(self.seen)) < self._room:
            self.items[slot] = make()


def corpus_parts(corpus: Corpus) -> Iterator[str | Documents]:
    """Its texts and files, lazily."""
    if isinstance(corpus, Documents):
        corpus = [corpus]
    # Unlike pathlib, os.path takes any text without raising.
    if isinstance(corpus, str) and not os.path.exists(corpus):  # noqa: PTH110
        raise InputError(f"{printable(corpus[:200])}: no such file or folder; put texts in a list")
    if isinstance(corpus, Mapping) or hasattr(corpus, "columns"):  # a loop would give their names
        raise InputError('a corpus holds texts; of a table give one column, as in table["text"]')
    given = iter([Path(corpus)] if isinstance(corpus, str | PathLike) else corpus)
    head = list(islice(given, _PARTS_GLANCED_AT))
    if head and all(isinstance(part, str) and os.path.exists(part) for part in head):  # noqa: PTH110
        raise InputError("in a list, a string is a text; give files as pathlib.Path")
    for part in chain(head, given):
        if isinstance(part, str | Documents):
            yield part
        elif isinstance(part, Document):
            yield part.text
        elif isinstance(part, PathLike):
            yield Documents(find_files([Path(part)]))
        else:
            raise InputError(f"a corpus holds texts and paths, not {type(part).__name__}")


def corpus_reader(corpus: Corpus) -> Callable[[], Iterator[str]]:
    """Several methods read the corpus, so whatever can be read only once is kept in memory."""
    parts: list[str | Documents] = []
    for part in corpus_parts(corpus):
        if isinstance(part, str) or all(map(is_rereadable, part.files)):
            parts.append(part)
            continue
        for file in part.files:
            one = part.only(file)
            parts += [one] if is_rereadable(file) else [document.text for document in one]

    def read() -> Iterator[str]:
        for part in parts:
            yield from [part] if isinstance(part, str) else _texts(part)

    return read


def is_prose(file: Path, reading: Reading) -> bool:
    """Whether it is one plain text, which can be read in `blocks` whatever its size."""
    return reading.format_of(file) is InputFormat.TEXT and not (reading.lines or reading.skip_bad)


def blocks(
    file: Path, reading: Reading, least: int, count: Callable[[int], None] = lambda _: None
) -> Iterator[str]:
    """A plain text in parts of over `least` characters. If it can, each ends at a break."""
    lines, size = [], 0
    with open_bytes(file, count) as stream:
        for _, line in read_lines(stream, file_name(file), reading.encoding):
            lines.append(line)
            size += len(line)
            if size > least and (BREAK.search("\n" + line) or size > least + _LONGEST_OVERRUN):
                yield "".join(lines)
                lines, size = [], 0
    yield "".join(lines)


def file_name(file: Path) -> str:
    return "<stdin>" if file == STDIN else printable(str(file))


def _texts(part: Documents) -> Iterator[str]:
    """Its documents, a long one in blocks, with one count of progress for all its files."""
    done = 0

    def count(size: int) -> None:
        nonlocal done
        done += size
        if part.progress:
            part.progress(done)

    def reach(start: int, position: int) -> None:
        count(start + position - done)

    for prose, files in groupby(part.files, lambda file: is_prose(file, part.reading)):
        if prose:
            for file in files:
                yield from blocks(file, part.reading, SHARD_CHARACTERS, count)
        else:
            others = replace(part, files=list(files), progress=partial(reach, done))
            yield from (document.text for document in others)


def sample_uses(documents: Iterable[str], vocabulary: Vocabulary) -> list[list[Snippet]]:
    room = max(min(USES_PER_WORD, _USES_IN_ALL // len(vocabulary.words)), 50)
    samples: list[Reservoir[Snippet]] = [Reservoir(room) for _ in vocabulary.words]
    find = use_finder(vocabulary)
    for text in documents:
        for word, start, end in find(text):
            samples[word].offer(partial(context, text, start, end))
    return [sample.items for sample in samples]


def context(text: str, start: int, end: int) -> Snippet:
    """The snippet around a use, as far as the nearest break on each side."""
    text, start, end = snippet(text, start, end)
    left = max((found.end() for found in BREAK.finditer(text, 0, start)), default=0)
    right = BREAK.search(text, end)
    return Snippet(text[left : right.start() if right else None], start - left, end - left)


def use_finder(vocabulary: Vocabulary) -> Callable[[str], Iterator[tuple[int, int, int]]]:
    """A function that gives the word, start and end of each use in a text."""
    tokenize, search = vocabulary.language.tokenize, Search(vocabulary)
    # A phrase, or a word of a script without spaces, can go on past its first chunk, and an
    # acronym is told from shouting by the words on both sides.
    before = LONGEST_TERM * any(taught.acronym for taught in vocabulary.words)
    phrases = any(len(list(tokenize(taught.word))) > 1 for taught in vocabulary.words)
    after = LONGEST_TERM * phrases or before

    def matches(text: str) -> list[tuple[int, int, int]]:
        tokens = list(tokenize(text))
        return [(w, tokens[i].start, tokens[j - 1].end) for w, i, j in vocabulary.matches(tokens)]

    def find(text: str) -> Iterator[tuple[int, int, int]]:
        for at, stop in search.spans(text):
            lead = BREAK.split(text[max(at - before, 0) : at])[-1]
            shift = at - len(lead)
            for word, start, end in matches(lead + BREAK.split(text[at : stop + after], 1)[0]):
                if at <= shift + start < stop:
                    yield word, shift + start, shift + end

    return find
