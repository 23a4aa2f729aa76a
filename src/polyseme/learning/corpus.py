"""Samples the unlabelled uses of the taught words from a corpus, in one pass."""

import random
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from polyseme.inventory.vocabulary import Vocabulary
from polyseme.learning.lessons import Snippet, snippet
from polyseme.text.tokens import tokenize

_USES_PER_WORD = 1500
_USES_IN_ALL = 50_000
_LONGEST_TERM = 120
_CHUNK = re.compile(r"\S+")
# A line that ends a sentence is often a record of its own, whose neighbours are no context for it.
_BREAK = re.compile(r"(?<=[.!?\"”'])[^\S\n]*+\n|\n[^\S\n]*+\n")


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
    @lru_cache(1 << 18)
    def promising(chunk: str) -> bool:
        return any(vocabulary.can_start(token.form) for token in tokenize(chunk))

    for document in documents:
        for text in _BREAK.split(document):
            # Tokenising only around likely words is many times faster than tokenising everything.
            for chunk in _CHUNK.finditer(text):
                if promising(chunk.group()):
                    at = chunk.start()
                    tokens = list(tokenize(text[at : chunk.end() + _LONGEST_TERM]))
                    for word, first, end in vocabulary.matches(tokens):
                        if at + tokens[first].start < chunk.end():
                            yield word, text, at + tokens[first].start, at + tokens[end - 1].end
