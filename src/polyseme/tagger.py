"""The one pipeline: passages, then occurrences, then the methods' opinions, then the vote."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, takewhile
from typing import Any, NamedTuple

from polyseme.errors import InputError
from polyseme.inventory.sense import Sense
from polyseme.model import Model
from polyseme.occurrences import Occurrences
from polyseme.parallel import default_workers, ordered_map
from polyseme.results import Alternative, Document, Target, Word, read_target
from polyseme.text.passages import Passage, passages

DEFAULT_TOP = 3


class _Job(NamedTuple):
    document: Document
    passage: Passage | None
    """None marks the end of the document."""
    targets: list[Target] | None = None


_Done = tuple[Document, list[tuple[Target, Word]] | None]


class Tagger:
    """Tags text with a model's senses. One tagger can be shared between threads."""

    def __init__(self, model: Model, workers: int | None = None) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"workers must be at least 1, not {workers}")
        self._model = model
        self._workers = workers or default_workers()

    def tag(
        self,
        text: str,
        targets: Iterable[Target | Mapping[str, Any]] | None = None,
        *,
        min_confidence: float = 0.0,
        top: int = DEFAULT_TOP,
    ) -> list[Word]:
        """The words of `text` that have a sense or, with `targets`, one word for each target.

        A word less sure than `min_confidence` has no sense. Each word ranks `top` senses at most,
        counting its own.
        """
        document = Document(text, None if targets is None else list(map(read_target, targets)))
        workers = self._workers if len(text) > 500 else 1  # one passage gains nothing from a pool
        _, words = next(self._stream([document], min_confidence, top, workers))
        return list(words)

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        min_confidence: float = 0.0,
        top: int = DEFAULT_TOP,
    ) -> Iterator[list[Word]]:
        """What `tag` gives for each text, lazily and in order, using every core."""
        results = self.stream(texts, min_confidence=min_confidence, top=top)
        return (list(words) for _, words in results)

    def stream(
        self,
        texts: Iterable[str | Document],
        *,
        min_confidence: float = 0.0,
        top: int = DEFAULT_TOP,
    ) -> Iterator[tuple[Document, Iterator[Word]]]:
        """Like `pipe`, with each document's words lazy too."""
        if isinstance(texts, str):
            raise InputError("expected a collection of texts; for a single text, use tag()")
        documents = (text if isinstance(text, Document) else Document(text) for text in texts)
        return self._stream(documents, min_confidence, top, self._workers)

    def senses(self, word: str) -> list[Sense]:
        """The senses of `word`, inflected or not, in the inventory's order."""
        return self._model.inventory.lookup(word)

    def _stream(
        self, documents: Iterable[Document], min_confidence: float, top: int, workers: int
    ) -> Iterator[tuple[Document, Iterator[Word]]]:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"the least confidence must be from 0 to 1, not {min_confidence}")
        if top < 1:
            raise InputError(f"top must be at least 1, not {top}")
        jobs = chain.from_iterable(map(_jobs, documents))
        return _by_document(ordered_map(partial(self._run, min_confidence, top), jobs, workers))

    def _run(self, min_confidence: float, top: int, job: _Job) -> _Done:
        if job.passage is None:
            return job.document, None
        if job.targets is None:
            occurrences = self._model.spotter.find(job.passage)
            tokens = job.passage.tokens
            spans = occurrences.spans.tolist() if occurrences else []
            targets = [Target(tokens[first].start, tokens[end - 1].end) for first, end in spans]
        else:
            occurrences, targets = self._model.spotter.locate(job.passage, job.targets)
        rankings = self._rank(occurrences, top) if occurrences else ()
        return job.document, [
            (target, _word(job.document.text, target, ranking, min_confidence))
            for target, ranking in zip(targets, rankings, strict=True)
        ]

    def _rank(self, occurrences: Occurrences, top: int) -> Iterator[tuple[Alternative, ...]]:
        model, by_span, by_reading = self._model, occurrences.by_span, occurrences.by_reading
        opinions = {method.name: method.score(occurrences) for method in model.methods}
        probabilities = model.vote.probabilities(opinions, by_span, by_reading)
        probabilities *= by_reading.spread(occurrences.weights)
        order = by_span.ranking(probabilities)
        senses = occurrences.senses[order].tolist()
        confidences = probabilities[order].round(4).tolist()
        for start, size in zip(by_span.starts.tolist(), by_span.sizes.tolist(), strict=True):
            yield tuple(
                Alternative(model.inventory.sense(senses[i]), confidences[i])
                for i in range(start, start + min(size, top))
            )


def _jobs(document: Document) -> Iterator[_Job]:
    if document.targets is None:
        yield from (_Job(document, passage) for passage in passages(document.text))
    else:
        waiting = sorted(document.targets, key=lambda target: -target.start)
        for passage in passages(document.text):
            here = []
            while waiting and waiting[-1].start < passage.tokens[-1].end:
                here.append(waiting.pop())
            if here:
                yield _Job(document, passage, here)
    yield _Job(document, None)


def _by_document(done: Iterator[_Done]) -> Iterator[tuple[Document, Iterator[Word]]]:
    for first in done:
        document = first[0]
        batches = takewhile(lambda batch: batch is not None, (b for _, b in chain([first], done)))
        pairs = (pair for batch in batches for pair in batch or ())
        if document.targets is None:
            unread: deque[tuple[Target, Word]] = deque()
            yield document, _words(pairs, unread)
            unread.extend(pairs)  # the caller has moved on, and may yet come back for them
        else:
            found = dict(pairs)
            words = [found.get(t) or _unknown(document.text, t) for t in document.targets]
            yield document, iter(words)


def _words(*sources: Iterable[tuple[Target, Word]]) -> Iterator[Word]:
    return (word for source in sources for _, word in source)


def _word(text: str, at: Target, ranking: tuple[Alternative, ...], min_confidence: float) -> Word:
    sense, confidence = ranking[0]
    span = at.start, at.end, text[at.start : at.end], sense.lemma, sense.pos
    if confidence < min_confidence:
        return Word(*span, None, confidence, ranking, f"confidence is below {min_confidence:g}")
    return Word(*span, sense, confidence, ranking[1:])


def _unknown(text: str, at: Target) -> Word:
    word = text[at.start : at.end]
    reason = f"no senses for {at.lemma or word!r:.80}" + (f" with pos {at.pos}" if at.pos else "")
    if not word.strip():
        reason = "the target is blank"
    return Word(at.start, at.end, word, at.lemma, at.pos, None, 0.0, reason=reason)
