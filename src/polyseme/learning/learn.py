"""The front door of learning."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from polyseme.errors import InputError
from polyseme.formats.documents import find_files, read_documents
from polyseme.formats.examples import as_example, read_examples
from polyseme.inventory.vocabulary import Vocabulary
from polyseme.language import English
from polyseme.learning.corpus import sample_uses
from polyseme.learning.learned import LearnedTagger
from polyseme.learning.learners import HYBRID, choose, learner_class
from polyseme.learning.lessons import make_lessons
from polyseme.methods.learner import Sources
from polyseme.model import open_wordnet

AnyPath = str | PathLike[str]


def learn(
    examples: AnyPath | Iterable[Mapping[str, Any] | Sequence[Any]],
    *,
    method: str | Sequence[str] = HYBRID,
    corpus: AnyPath | Iterable[AnyPath] | None = None,
    thesaurus: AnyPath | None = None,
    preset: str = "default",
    settings: Mapping[str, Any] | None = None,
) -> LearnedTagger:
    """A tagger of the user's own senses.

    `examples` is a file, or rows that are mappings or `(word, sense, text)` tuples. `corpus` is
    unlabelled text: a file or folder, or a collection of texts (`str`) and files (`Path`).
    `settings` change the `preset`, with keys such as `"network.length"`.
    """
    chosen = choose(method, preset, settings or {})
    if thesaurus and "semantic-space" not in chosen:
        raise InputError("only the semantic-space method, or the hybrid, uses a thesaurus")
    if isinstance(examples, str | PathLike):
        rows = read_examples(Path(examples))
    else:
        rows = [as_example(row, f"example {i}") for i, row in enumerate(examples, 1)]
    language = English(open_wordnet())
    lessons = make_lessons(rows, language.wordnet)
    sources = Sources(
        None if corpus is None else _reader(corpus), Path(thesaurus) if thesaurus else None
    )
    if sources.corpus:
        vocabulary = Vocabulary([lesson.taught for lesson in lessons], language.wordnet)
        for lesson, uses in zip(lessons, sample_uses(sources.corpus(), vocabulary), strict=True):
            lesson.unlabelled = uses
    learners = [learner_class(name).create(own, language, sources) for name, own in chosen.items()]
    return LearnedTagger.fit(lessons, learners, language)


def _reader(corpus: AnyPath | Iterable[AnyPath]) -> Callable[[], Iterator[str]]:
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
