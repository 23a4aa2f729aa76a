"""The front door of tagging."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from typing import Any

from polyseme.deciding import Options, grouped_inventory
from polyseme.errors import InputError
from polyseme.inventory.sense import Sense
from polyseme.language import Language
from polyseme.model import Model
from polyseme.parallel import default_workers
from polyseme.results import Document, Target, Word, read_target
from polyseme.streaming import Words, stream

DEFAULT_TOP = 3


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
    ) -> Iterator[tuple[Document, Words]]:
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
    ) -> Iterator[tuple[Document, Words]]:
        if options.coarse:
            grouped_inventory(self._model)  # refuses at once, whatever the text
        return stream(self._model, documents, options, workers)


def single_threaded(tagger: Tagger) -> Tagger:
    """The same model, for a caller that runs threads of its own."""
    single = copy(tagger)
    single._workers = 1
    return single
