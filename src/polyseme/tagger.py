"""The one pipeline: passages, then occurrences, then the methods' opinions, then the vote."""

import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, takewhile
from typing import Any, NamedTuple

from polyseme.deciding import Options, decide, grouped_inventory
from polyseme.errors import InputError, LanguageWarning
from polyseme.inventory.sense import Sense
from polyseme.language import Language
from polyseme.model import Model
from polyseme.parallel import default_workers, ordered_map
from polyseme.results import Document, Target, Word, read_target
from polyseme.text.passages import Passage, passages

DEFAULT_TOP = 3


class _Job(NamedTuple):
    document: Document
    passage: Passage | None
    """None marks the end of the document."""
    targets: list[Target] | None = None


class _Done(NamedTuple):
    document: Document
    words: list[tuple[Target, Word]] | None
    foreign: list[tuple[int, int]]


class Tagger:
    """Tags text with a model's senses. One tagger can be shared between threads."""

    def __init__(self, model: Model, workers: int | None = None) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"workers must be at least 1, not {workers}")
        self._model = model
        self._workers = workers or default_workers()

    @property
    def language(self) -> Language:
        return self._model.language

    def tag(
        self,
        text: str,
        targets: Iterable[Target | Mapping[str, Any]] | None = None,
        *,
        min_confidence: float = 0.0,
        top: int = DEFAULT_TOP,
        explain: bool = False,
        coarse: bool = False,
    ) -> list[Word]:
        """The words of `text` that have a sense or, with `targets`, one word for each target.

        A word less sure than `min_confidence` has no sense. Each word ranks `top` senses at most,
        counting its own. With `explain`, it has each method's vote. With `coarse`, each sense
        stands for a group of close WordNet senses, its `members`, and has their joint probability.
        """
        document = Document(text, None if targets is None else list(map(read_target, targets)))
        workers = self._workers if len(text) > 500 else 1  # one passage gains nothing from a pool
        options = Options(min_confidence, top, explain, coarse)
        _, words = next(self._stream([document], options, workers))
        return list(words)

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        min_confidence: float = 0.0,
        top: int = DEFAULT_TOP,
        explain: bool = False,
        coarse: bool = False,
    ) -> Iterator[list[Word]]:
        """What `tag` gives for each text, lazily and in order, using every core."""
        results = self.stream(
            texts, min_confidence=min_confidence, top=top, explain=explain, coarse=coarse
        )
        return (list(words) for _, words in results)

    def stream(
        self,
        texts: Iterable[str | Document],
        *,
        min_confidence: float = 0.0,
        top: int = DEFAULT_TOP,
        explain: bool = False,
        coarse: bool = False,
    ) -> Iterator[tuple[Document, Iterator[Word]]]:
        """Like `pipe`, with each document's words lazy too."""
        if isinstance(texts, str):
            raise InputError("expected a collection of texts; for a single text, use tag()")
        documents = (text if isinstance(text, Document) else Document(text) for text in texts)
        return self._stream(documents, Options(min_confidence, top, explain, coarse), self._workers)

    def senses(self, word: str, *, coarse: bool = False) -> list[Sense]:
        """The senses of `word`, inflected or not, or their groups, in the inventory's order."""
        if coarse:
            return grouped_inventory(self._model).lookup_groups(word)
        return self._model.inventory.lookup(word)

    def _stream(
        self, documents: Iterable[Document], options: Options, workers: int
    ) -> Iterator[tuple[Document, Iterator[Word]]]:
        if options.coarse:
            grouped_inventory(self._model)  # refuses at once, whatever the text
        jobs = chain.from_iterable(map(partial(_jobs, self._model.language), documents))
        return _by_document(_warning(ordered_map(partial(self._run, options), jobs, workers)))

    def _run(self, options: Options, job: _Job) -> _Done:
        if job.passage is None:
            return _Done(job.document, None, [])
        foreign = self.language.foreign(job.passage)
        if len(foreign) == len(job.passage.sentence_starts):
            words = []
        else:
            words = list(decide(self._model, job.passage, job.targets, options))
        if foreign:
            words = [pair for pair in words if not _within(pair[0], foreign)]
        if job.targets and len(words) < len(job.targets):
            missed = set(job.targets).difference(target for target, _ in words)
            words += [(t, _unanswered(job.document.text, t, _within(t, foreign))) for t in missed]
        return _Done(job.document, words, foreign)


def _within(target: Target, spans: list[tuple[int, int]]) -> bool:
    return any(start <= target.start < end for start, end in spans)


def _warning(done: Iterator[_Done]) -> Iterator[_Done]:
    """Warns of the first foreign sentence: a corpus could have millions."""
    for each in done:
        if each.foreign:
            start, end = max(each.foreign, key=lambda span: span[1] - span[0])
            example = each.document.text[start : min(end, start + 60)]
            message = (
                f"sentences that are not English get no senses, such as {example!r}; "
                "for another language, use learn or induce with --language"
            )
            warnings.warn(message, LanguageWarning, stacklevel=1)
            yield from chain([each], done)
            return
        yield each


def _jobs(language: Language, document: Document) -> Iterator[_Job]:
    if document.targets is None:
        yield from (
            _Job(document, passage) for passage in passages(document.text, language.tokenize)
        )
    else:
        waiting = sorted(document.targets, key=lambda target: -target.start)
        for passage in passages(document.text, language.tokenize):
            here = []
            while waiting and waiting[-1].start < passage.tokens[-1].end:
                here.append(waiting.pop())
            if here:
                yield _Job(document, passage, here)
    yield _Job(document, None)


def _by_document(done: Iterator[_Done]) -> Iterator[tuple[Document, Iterator[Word]]]:
    for first in done:
        document = first.document
        batches = takewhile(
            lambda batch: batch is not None, (d.words for d in chain([first], done))
        )
        pairs = (pair for batch in batches for pair in batch or ())
        unread: deque[tuple[Target, Word]] = deque()
        later = chain(pairs, unread)
        if document.targets is None:
            yield document, (word for _, word in later)
        else:
            yield document, _in_order(document, later)
        unread.extend(pairs)  # the caller has moved on, and may yet come back for them


def _in_order(document: Document, pairs: Iterator[tuple[Target, Word]]) -> Iterator[Word]:
    found: dict[Target, Word] = {}
    for target in document.targets or ():
        while target not in found and (pair := next(pairs, None)):
            found[pair[0]] = pair[1]
        yield found.get(target) or _unanswered(document.text, target, foreign=False)


def _unanswered(text: str, at: Target, foreign: bool) -> Word:
    word = text[at.start : at.end]
    reason = f"no senses for {at.lemma or word!r:.80}" + (f" with pos {at.pos}" if at.pos else "")
    if not word.strip():
        reason = "the target is blank"
    elif foreign:
        reason = "the text is not English"
    return Word(at.start, at.end, word, at.lemma, at.pos, None, 0.0, reason=reason)
