"""The front door of induction."""

from collections import Counter
from collections.abc import Collection
from numbers import Integral

import numpy as np

from polyseme.errors import InputError
from polyseme.formats.documents import AnyPath
from polyseme.formats.examples import Examples
from polyseme.induction.clusters import Survey
from polyseme.induction.induced import InducedTagger
from polyseme.induction.naming import read_labels
from polyseme.induction.reading import Occurrence, Progress, is_foreign, read_occurrences
from polyseme.inventory.vocabulary import TaughtWord, Vocabulary, singular
from polyseme.language import English, Language, open_language
from polyseme.learning.corpus import USES_PER_WORD, Corpus, Reservoir
from polyseme.learning.learners import choose, learner_class
from polyseme.learning.lessons import MAX_SENSES, Lesson, Snippet
from polyseme.methods.learner import Learner, Sources
from polyseme.text.tokens import spelling
from polyseme.uses import Use, use_at

METHODS = ("encoder", "word-space")
_FEWEST_OCCURRENCES = 10
_NAME_LANGUAGE = "Name any language but English with --language, such as zh or es"


def induce(
    word: str,
    corpus: Corpus,
    *,
    senses: int | None = None,
    labels: Examples | None = None,
    method: str | None = None,
    language: str = "en",
    encoder: AnyPath | None = None,
    progress: Progress = lambda _: None,
) -> InducedTagger:
    """A tagger of the senses that `word` has in `corpus`, which its `clusters` describe.

    `corpus` is a file or folder, or any iterable of texts (`str`) and files (`Path`); it is read
    once. `senses` fixes their number, and `labels` are examples, as for `learn`, that name them.
    `method` is "encoder" or, by default where there is no encoder, "word-space".
    """
    from threadpoolctl import threadpool_limits

    from polyseme.induction.discovery import discover

    if senses is not None and not (isinstance(senses, Integral) and 1 <= senses <= MAX_SENSES):
        raise InputError(f"senses must be a whole number from 1 to {MAX_SENSES}, not {senses!r}")
    tongue = open_language(language)
    taught = _headword(word, tongue)
    vocabulary = Vocabulary([taught], tongue)
    given = None if labels is None else read_labels(labels, vocabulary)
    learner = _learner(method, tongue, encoder)
    sample = _sample(corpus, vocabulary, progress)
    # A repeated text is clustered once, or boilerplate would pass for a sense.
    copies = Counter(each.context for each in sample.items)
    firsts = {each.context: each for each in reversed(sample.items)}
    readable = _readable(copies, tongue)
    uses = list(readable.values())
    if senses and senses > len(uses):
        raise InputError(
            f"{word!r} has {len(uses)} different contexts, too few for {senses} senses"
        )
    progress(f"Clustering {len(uses):,} of {sample.seen:,} occurrences")
    with threadpool_limits(1, "blas"):  # idle BLAS threads would spin on the encoder's cores
        clusters, vectors = discover(uses, taught.word, learner, tongue, senses)
    sizes = np.bincount(clusters, [copies[c] for c in readable]) * sample.seen / len(sample.items)
    order = np.argsort(-sizes, kind="stable")
    counts = np.diff(sizes[order].cumsum().round(), prepend=0).astype(int)  # so that they add up
    names = [f"{taught.word} {number + 1}".replace(" ", "_") for number in range(len(order))]
    lesson = Lesson(
        taught._replace(names=names, definitions=[None] * len(names)),
        list(readable),
        np.argsort(order)[clusters].tolist(),
        [firsts[context].source for context in readable],
    )
    offsets = [firsts[context].offset for context in readable]
    exact = sample.seen == len(sample.items) or counts.tolist() == [sample.seen]
    survey = Survey(sample.seen, counts.tolist(), exact, offsets, vectors.astype(np.float32))
    induced = InducedTagger(lesson, learner, tongue, survey, uses=uses)
    return induced if given is None else induced.label(given)


def _headword(word: str, language: Language) -> TaughtWord:
    word = " ".join(word.split())
    if not any(map(str.isalnum, spelling(word, language.tokenize))):
        raise InputError(f"{word!r} is not a word")
    if (acronym := singular(word, language)).isupper():
        return TaughtWord(acronym, acronym=True)
    if isinstance(language, English) and (
        word.islower() or word in (word.capitalize(), word.title())
    ):
        wordnet = language.wordnet
        entries = [] if wordnet.named(word) else wordnet.analyses(spelling(word).split())
        if entries:  # "Cranes" is "crane", but "kubernetes" is not "kubernete"
            return TaughtWord(entries[0].lemma.replace("_", " "))
    return TaughtWord(word)


def _learner(method: str | None, language: Language, encoder: AnyPath | None) -> Learner:
    if method is None:
        method = "encoder" if encoder or isinstance(language, English) else "word-space"
    if method not in METHODS:
        raise InputError(f"unknown method {method!r}; choose {' or '.join(METHODS)}")
    settings = choose(method, "default", {}, language, encoder)[method]
    return learner_class(method).create(settings, language, Sources())


def _sample(corpus: Corpus, vocabulary: Vocabulary, progress: Progress) -> Reservoir[Occurrence]:
    sample: Reservoir[Occurrence] = Reservoir(USES_PER_WORD)
    progress("Reading the corpus")
    for make in read_occurrences(corpus, vocabulary):
        sample.offer(make)
        if not sample.seen % 1000:
            progress(f"Reading the corpus: {sample.seen:,} occurrences")
    if sample.seen < _FEWEST_OCCURRENCES:
        word, _, _, acronym = vocabulary.words[0]
        times = f"{sample.seen} time{'s' * (sample.seen != 1)}{' in capitals' * acronym}"
        hint = f". {_NAME_LANGUAGE}" * (vocabulary.language.code == "en" and not word.isascii())
        raise InputError(
            f"{word!r} occurs {times} in the corpus; "
            f"finding its senses takes at least {_FEWEST_OCCURRENCES}{hint}"
        )
    return sample


def _readable(contexts: Collection[Snippet], language: Language) -> dict[Snippet, Use]:
    """Leaves out the uses in another language, which would pass for a sense."""
    uses = {context: use_at(*context, language.tokenize) for context in contexts}
    kept = {context: use for context, use in uses.items() if not is_foreign(use, language)}
    if len(kept) < len(uses) / 2:
        raise InputError(f"this corpus is not English. {_NAME_LANGUAGE}")
    return kept
