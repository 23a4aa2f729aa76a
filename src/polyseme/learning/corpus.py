"""Reads a corpus, and samples the unlabelled uses of the taught words in one pass."""

import os
import random
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from os import PathLike
from pathlib import Path

from polyseme.errors import InputError
from polyseme.formats.documents import find_files, read_documents
from polyseme.inventory.vocabulary import Vocabulary
from polyseme.learning.lessons import Snippet, snippet

AnyPath = str | PathLike[str]

_USES_PER_WORD = 1500
_USES_IN_ALL = 50_000
_LONGEST_TERM = 120
_CHUNK = re.compile(r"[^\s。]+")
# A line that ends a sentence is often a record of its own, whose neighbours are no context for it.
_BREAK = re.compile(r"(?<=[.!?\"”'])[^\S\n]*+\n|\n[^\S\n]*+\n")


def corpus_reader(corpus: AnyPath | Iterable[AnyPath]) -> Callable[[], Iterator[str]]:
    """Several methods read the corpus, so whatever can be read only once is kept in memory."""
    # Unlike pathlib, os.path takes any text without raising.
    if isinstance(corpus, str) and not os.path.exists(corpus) and " " in corpus:  # noqa: PTH110
        raise InputError(f"{corpus!r:.60} is no file or folder; put texts in a list")
    given = [Path(corpus)] if isinstance(corpus, str | PathLike) else list(corpus)
    if given and all(isinstance(part, str) and os.path.exists(part) for part in given):  # noqa: PTH110
        raise InputError("in a list, a string is a text; give files as pathlib.Path")
    parts: list[str | Path] = []
    for part in given:
        if isinstance(part, str):
            parts.append(part)
        elif not isinstance(part, PathLike):
            raise InputError(f"a corpus holds texts and paths, not {type(part).__name__}")
        else:
            for file in find_files([Path(part)]):
                parts += [file] if file.is_file() else [d.text for d in read_documents([file])]

    def read() -> Iterator[str]:
        for part in parts:
            yield from [part] if isinstance(part, str) else (d.text for d in read_documents([part]))

    return read


def sample_uses(documents: Iterable[str], vocabulary: Vocabulary) -> list[list[Snippet]]:
    """For each word, a seeded and uniform sample (Vitter's reservoir)."""
    room = max(min(_USES_PER_WORD, _USES_IN_ALL // len(vocabulary.words)), 50)
    samples: list[list[Snippet]] = [[] for _ in vocabulary.words]
    seen, draw = [0] * len(samples), random.Random(0)
    for word, text, start, end in _uses(documents, vocabulary):
        seen[word] += 1
        if seen[word] <= room:
            samples[word].append(snippet(text, start, end))
        elif (slot := draw.randrange(seen[word])) < room:
            samples[word][slot] = snippet(text, start, end)
    return samples


def _uses(documents: Iterable[str], vocabulary: Vocabulary) -> Iterator[tuple[int, str, int, int]]:
    tokenize = vocabulary.language.tokenize

    @lru_cache(1 << 18)
    def promising(chunk: str) -> bool:
        return any(vocabulary.can_start(token.form) for token in tokenize(chunk))

    for document in documents:
        for text in _BREAK.split(document):
            # Tokenising only around likely words is many times faster than tokenising everything.
            for chunk in _CHUNK.finditer(text):
                if len(chunk.group()) > _LONGEST_TERM or promising(chunk.group()):
                    at = chunk.start()
                    tokens = list(tokenize(text[at : chunk.end() + _LONGEST_TERM]))
                    for word, first, end in vocabulary.matches(tokens):
                        if at + tokens[first].start < chunk.end():
                            yield word, text, at + tokens[first].start, at + tokens[end - 1].end
