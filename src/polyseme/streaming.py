"""Cuts documents into batches of passages for the threads, and gathers each document's words."""

import warnings
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, takewhile
from typing import NamedTuple

from polyseme.deciding import Options, answer, find
from polyseme.errors import LanguageWarning
from polyseme.model import Model
from polyseme.parallel import batches, ordered_map
from polyseme.results import Document, Target, Word
from polyseme.text.passages import Passage, passages

_BATCH_TOKENS = 500  # enough to share out the fixed cost of NumPy's calls

Span = tuple[int, int]


class _Job(NamedTuple):
    document: Document
    passage: Passage | None
    """None marks the end of the document."""
    targets: list[Target] | None = None

    def size(self) -> int:
        """An end weighs too, or a batch could hold any number of documents that have no words."""
        return len(self.passage.tokens) if self.passage else 4 + len(self.document.text) // 1000


class _Done(NamedTuple):
    document: Document
    words: list[tuple[Target | None, Word]] | None
    foreign: list[Span]


class Words(Iterator[Word]):
    """A document's words, tagged as they are read."""

    def __init__(self, words: Iterator[Word], foreign: list[Span]) -> None:
        self._words = words
        self.foreign = foreign
        """The sentences so far that were passed over as being in another language."""

    def __next__(self) -> Word:
        return next(self._words)


def stream(
    model: Model, documents: Iterable[Document], options: Options, workers: int
) -> Iterator[tuple[Document, Words]]:
    jobs = chain.from_iterable(map(partial(_jobs, model), documents))

    def room(before: int) -> int:
        """The first batches are small, so that a short input keeps every thread busy too."""
        return min(before // (2 * workers), _BATCH_TOKENS) if workers > 1 else _BATCH_TOKENS

    done = ordered_map(partial(_run, model, options), batches(jobs, _Job.size, room), workers)
    return _by_document(_warning(chain.from_iterable(done)))


def _jobs(model: Model, document: Document) -> Iterator[_Job]:
    if document.targets is None:
        yield from (_Job(document, passage) for passage in model.spotter.passages(document.text))
    else:
        waiting = sorted(document.targets, key=lambda target: -target.start)
        for passage in passages(document.text, model.language.tokenize):
            here = []
            while waiting and waiting[-1].start < passage.tokens[-1].end:
                here.append(waiting.pop())
            if here:
                yield _Job(document, passage, here)
    yield _Job(document, None)


def _run(model: Model, options: Options, jobs: list[_Job]) -> list[_Done]:
    foreign = {passage: model.language.foreign(passage) for _, passage, _ in jobs if passage}
    readable = [(p, ts) for _, p, ts in jobs if p and len(foreign[p]) < len(p.sentence_starts)]
    decisions = chain(
        find(model, [passage for passage, targets in readable if targets is None], options),
        answer(
            model, [(p, target) for p, targets in readable for target in targets or ()], options
        ),
    )
    found = defaultdict(list)
    for passage, target, word in decisions:
        if not (foreign[passage] and _within(word.start, foreign[passage])):
            found[passage].append((target, word))
    done = []
    for document, own, targets in jobs:
        if own and targets:
            missed = set(targets).difference(target for target, _ in found[own])
            found[own] += [
                (t, _unanswered(document.text, t, _within(t.start, foreign[own]))) for t in missed
            ]
        done.append(_Done(document, found[own], foreign[own]) if own else _Done(document, None, []))
    return done


def _within(offset: int, spans: list[Span]) -> bool:
    return any(start <= offset < end for start, end in spans)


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


def _by_document(done: Iterator[_Done]) -> Iterator[tuple[Document, Words]]:
    for first in done:
        document = first.document
        foreign: list[Span] = []
        pairs = _pairs(
            takewhile(lambda each: each.words is not None, chain([first], done)), foreign
        )
        unread: deque[tuple[Target | None, Word]] = deque()
        later = chain(pairs, unread)
        if document.targets is None:
            yield document, Words((word for _, word in later), foreign)
        else:
            yield document, Words(_in_order(document, later), foreign)
        unread.extend(pairs)  # the caller has moved on, and may yet come back for them


def _pairs(done: Iterable[_Done], foreign: list[Span]) -> Iterator[tuple[Target | None, Word]]:
    for each in done:
        foreign += each.foreign
        yield from each.words or ()


def _in_order(document: Document, pairs: Iterator[tuple[Target | None, Word]]) -> Iterator[Word]:
    found: dict[Target | None, Word] = {}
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
