"""The spaCy component. spaCy imports this for every pipeline, so importing it only registers it.

A document's results are kept in a span group's `attrs`, as the records of the JSON output. Unlike
ordinary extension values, those are in every `DocBin`, and their offsets outlast a retokenization.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any, Self, cast

import srsly  # type: ignore[import-untyped]
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token
from spacy.util import raise_error

import polyseme
from polyseme.files import replacing
from polyseme.formats.jsonl import word_record
from polyseme.loading import from_files, to_files
from polyseme.store import damaged
from polyseme.tagger import DEFAULT_TOP

_RECORDS = "polyseme_records"
_MODEL_FILE = "model.msgpack"
_LARGEST_BATCH = 128  # enough to fill the cores; spaCy's 1,000 would only delay the first result

ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]


class SenseComponent:
    """Fills `doc.spans[name]` and `doc.spans[name + "_multiwords"]`."""

    def __init__(
        self, name: str, model: str | None, workers: int | None, options: dict[str, Any]
    ) -> None:
        self.name = name
        self._model, self._workers, self._options = model, workers, options
        self._error_handler: ErrorHandler = raise_error
        self._tagger: polyseme.Tagger | None = None
        _add_extensions()
        # `spacy.load` comes here before `from_disk`, and by then the folder may be gone.
        with suppress(polyseme.ModelError):
            self.tagger.stream([], **options)  # refuses bad options now

    @property
    def tagger(self) -> polyseme.Tagger:
        if self._tagger is None:
            self._tagger = polyseme.load(self._model, workers=self._workers)
        return self._tagger

    def __call__(self, doc: Doc) -> Doc:
        self._annotate(doc, self.tagger.tag(doc.text, **self._options))
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = _LARGEST_BATCH) -> Iterator[Doc]:
        tagger = self.tagger  # a missing model is no document's fault, so no handler may hide it
        unread = iter(docs)
        while batch := list(islice(unread, min(batch_size, _LARGEST_BATCH))):
            try:
                results = tagger.stream((doc.text for doc in batch), **self._options)
                for doc, (_, words) in zip(batch, results, strict=True):
                    self._annotate(doc, words)
            except Exception:
                yield from self._one_by_one(batch)
            else:
                yield from batch

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return bytes(srsly.msgpack_dumps(to_files(self.tagger)))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        origin = f"the saved component {self.name!r}"
        try:
            files = {name: bytes(memoryview(v)) for name, v in srsly.msgpack_loads(data).items()}
        except (ValueError, TypeError, AttributeError) as error:
            raise damaged(origin, f"{_MODEL_FILE} is cut short or altered") from error
        if files:
            self._tagger = from_files(files, origin, self._workers)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        with replacing(Path(path, _MODEL_FILE)) as file:
            file.write(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, _MODEL_FILE).read_bytes())

    def __getstate__(self) -> tuple[dict[str, Any], bytes]:
        """A spawned process gets the model's files: an ONNX Runtime session cannot be pickled."""
        return vars(self) | {"_tagger": None}, self.to_bytes()

    def __setstate__(self, state: tuple[dict[str, Any], bytes]) -> None:
        vars(self).update(state[0])
        self.from_bytes(state[1])
        _add_extensions()

    def _one_by_one(self, docs: list[Doc]) -> Iterator[Doc]:
        """After a failure, so that only the documents at fault go to the handler."""
        for doc in docs:
            try:
                self(doc)
            except Exception as error:
                self._error_handler(self.name, self, [doc], error)
            else:
                yield doc

    def _annotate(self, doc: Doc, words: Iterable[polyseme.Word]) -> None:
        records, spans, multiwords = [], [], []
        for word in words:
            records.append(word_record(word))
            if word.sense:
                span = doc.char_span(word.start, word.end, str(word.sense), alignment_mode="expand")
                assert span is not None
                spans.append(span)
                if len(span) > 1 or len(word.text.split()) > 1:
                    multiwords.append(span)
        doc.spans[self.name] = SpanGroup(
            doc, name=self.name, attrs={_RECORDS: records}, spans=spans
        )
        doc.spans[f"{self.name}_multiwords"] = multiwords


@Language.factory(
    "polyseme",
    default_config={
        "model": None,
        "workers": None,
        "min_confidence": 0.0,
        "top": DEFAULT_TOP,
        "explain": False,
        "coarse": False,
    },
    assigns=["doc.spans", "token._.sense", "token._.sense_confidence", "token._.sense_record"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    workers: int | None,
    min_confidence: float,
    top: int,
    explain: bool,
    coarse: bool,
) -> SenseComponent:
    options = {"min_confidence": min_confidence, "top": top, "explain": explain, "coarse": coarse}
    return SenseComponent(name, model, workers, options)


def _record(place: Token | Span) -> dict[str, Any] | None:
    """Of the one word that `place` overlaps. Of several components, the last has the first say."""
    if isinstance(place, Token):
        start, end, label = place.idx, place.idx + len(place), None
    else:
        start, end, label = place.start_char, place.end_char, place.label_
    overlapping: list[list[dict[str, Any]]] = []
    for group in reversed(list(place.doc.spans.values())):
        records = _records(group)
        first = bisect_right(records, start, key=itemgetter("end"))
        if found := records[first : bisect_left(records, end, key=itemgetter("start"))]:
            overlapping.append(found)
    # A span from one of the groups has a label that says which word it stands for.
    for found in overlapping if label else ():
        if len(named := [record for record in found if record["sense"] == label]) == 1:
            return named[0]
    return overlapping[0][0] if overlapping and len(overlapping[0]) == 1 else None


def _records(group: SpanGroup) -> list[dict[str, Any]]:
    if group.name == "polyseme" and _RECORDS not in group.attrs:  # `Doc.from_docs` drops attrs
        group.attrs[_RECORDS] = [
            {"start": span.start_char, "end": span.end_char, "sense": span.label_} for span in group
        ]
    return cast(list[dict[str, Any]], group.attrs.get(_RECORDS, []))


def _sense(place: Token | Span) -> str | None:
    """A plain string, since spaCy's string store refuses a subclass."""
    record = _record(place)
    return str(record["sense"]) if record and record["sense"] else None


def _confidence(place: Token | Span) -> float | None:
    record = _record(place)
    return record.get("confidence") if record else None


def _add_extensions() -> None:
    getters = {"sense": _sense, "sense_confidence": _confidence, "sense_record": _record}
    for kind in Token, Span:
        for name, getter in getters.items():
            # Not forced: if another library has the name, spaCy says so.
            if getter not in (kind.get_extension(name) or ()):
                kind.set_extension(name, getter=getter)
