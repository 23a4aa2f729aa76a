"""The front door of learning."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from polyseme.errors import InputError
from polyseme.formats.documents import AnyPath
from polyseme.formats.examples import Examples, gather_examples
from polyseme.inventory.vocabulary import Vocabulary
from polyseme.language import open_language
from polyseme.learning.corpus import Corpus, corpus_reader, sample_uses
from polyseme.learning.learned import LearnedTagger
from polyseme.learning.learners import HYBRID, choose, learner_class
from polyseme.learning.lessons import make_lessons
from polyseme.learning.thesaurus import read_categories
from polyseme.methods.learner import Sources
from polyseme.workers.executor import Executor


def learn(
    examples: Examples,
    *,
    method: str | Sequence[str] = HYBRID,
    corpus: Corpus | None = None,
    thesaurus: AnyPath | None = None,
    language: str = "en",
    encoder: AnyPath | None = None,
    preset: str = "default",
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> LearnedTagger:
    """A tagger of the user's own senses.

    `examples` is a file, or rows that are mappings or `(word, sense, text)` tuples. `corpus` is
    unlabelled text: a file or folder, or a collection of texts (`str`) and files (`Path`).
    `settings` change the `preset`, with keys such as `"network.length"`. `encoder` names a
    Hugging Face model or its folder, to take the place of the embedded English one. A large
    corpus is counted by `workers` processes (by default, one a core), or on the Dask cluster whose
    `scheduler` has that address.
    """
    if scheduler and corpus is None:
        raise InputError("a scheduler only counts a corpus; give one with --corpus")
    tongue = open_language(language)
    chosen = choose(method, preset, settings or {}, tongue, encoder)
    if thesaurus and "semantic-space" not in chosen:
        raise InputError("only the semantic-space method, or the hybrid, uses a thesaurus")
    if not thesaurus and tongue.code != "en":
        if "semantic-space" in ([method] if isinstance(method, str) else method):
            raise InputError("the embedded thesaurus is English; give another with --thesaurus")
        chosen.pop("semantic-space", None)
    rows = gather_examples(examples)
    lessons = make_lessons(rows, tongue)
    with Executor(workers, scheduler) as executor:
        sources = Sources(
            None if corpus is None else corpus_reader(corpus),
            read_categories(Path(thesaurus), tongue) if thesaurus else None,
            executor.map,
        )
        if sources.corpus:
            vocabulary = Vocabulary([lesson.taught for lesson in lessons], tongue)
            samples = sample_uses(sources.corpus(), vocabulary)
            for lesson, uses in zip(lessons, samples, strict=True):
                lesson.unlabelled = uses
        learners = [
            learner_class(name).create(own, tongue, sources) for name, own in chosen.items()
        ]
    return LearnedTagger.fit(lessons, learners, tongue, workers)
