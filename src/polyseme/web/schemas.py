"""The shapes that the server checks in requests, and documents for responses."""

from typing import Annotated, Literal, NotRequired, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator, with_config
from typing_extensions import TypedDict  # pydantic refuses typing's before Python 3.12

from polyseme.errors import InputError
from polyseme.results import Document, read_target
from polyseme.tagger import DEFAULT_TOP

MAX_DOCUMENTS = 10_000
MAX_TARGETS = 10_000
MAX_TOP = 100

PartOfSpeech = Literal["n", "v", "a", "r"]
# A constraint makes pydantic read the string, and so refuse half of a surrogate pair.
Text = Annotated[str, Field(min_length=0)]
Name = Annotated[str, Field(max_length=200)]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class TargetRequest(_Strict):
    """A span to tag. Offsets count code points, and `end` is exclusive."""

    start: int
    end: int
    lemma: Name | None = None
    pos: PartOfSpeech | None = None
    id: Name | int | None = Field(None, description="Your own. Words come in the targets' order.")


Targets = Annotated[list[TargetRequest], Field(max_length=MAX_TARGETS, fail_fast=True)]


class DocumentRequest(_Strict):
    text: Text
    targets: Targets | None = None
    id: Name | int | None = Field(None, description="Comes back with the result.")


Documents = Annotated[list[DocumentRequest], Field(max_length=MAX_DOCUMENTS, fail_fast=True)]


class TagRequest(_Strict):
    """Either `text` or `documents`."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "We fished from the bank."}]}
    )

    text: Text | None = None
    targets: Targets | None = Field(None, description="The spans of `text` to tag, if not all.")
    documents: Documents | None = None
    top: int = Field(DEFAULT_TOP, ge=1, le=MAX_TOP, description="Senses to rank for each word.")
    min_confidence: float = Field(0.0, ge=0, le=1, description="Abstain below this confidence.")
    explain: bool = Field(False, description="Add each method's vote.")
    coarse: bool = Field(False, description="Answer with groups of close WordNet senses.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.text is None) == (self.documents is None):
            raise ValueError('give either "text" or "documents"')
        if self.documents is not None and self.targets is not None:
            raise ValueError('with "documents", put "targets" inside each document')
        if sum(len(each.targets or ()) for each in self.documents or ()) > MAX_TARGETS:
            raise ValueError(f"a request can have at most {MAX_TARGETS:,} targets")
        return self

    def read(self) -> list[Document]:
        if self.text is not None:
            return [_document(self.text, self.targets)]
        documents = []
        for number, each in enumerate(self.documents or ()):
            try:
                documents.append(_document(each.text, each.targets, each.id))
            except InputError as error:
                raise InputError(f"documents.{number}: {error}") from error
        return documents


def _document(text: str, targets: Targets | None, name: str | int | None = None) -> Document:
    spans = None if targets is None else [read_target(dict(target)) for target in targets]
    return Document(text, spans, {} if name is None else {"id": name})


_exact = with_config(ConfigDict(extra="forbid"))


class _WordNetFacts(TypedDict, total=False):
    synset: str
    wordnet: str
    ili: str
    lexname: str


@_exact
class Sense(_WordNetFacts):
    sense: str
    lemma: str
    pos: PartOfSpeech | None
    label: str
    definition: NotRequired[str]
    members: NotRequired[list[str]]


@_exact
class Alternative(TypedDict):
    sense: str
    confidence: float
    label: str
    definition: NotRequired[str]
    members: NotRequired[list[str]]


@_exact
class Vote(TypedDict):
    """One method's choice, and the probability that it alone would give that."""

    method: str
    sense: str | None
    probability: float
    confidence: float
    evidence: list[str]


@_exact
class Span(TypedDict):
    start: int
    end: int


@_exact
class Word(Span, _WordNetFacts):
    """An abstention has a null `sense` and a `reason`; its best guess is the first alternative."""

    text: str
    lemma: str | None
    pos: PartOfSpeech | None
    sense: str | None
    confidence: float
    label: NotRequired[str]
    definition: NotRequired[str]
    members: NotRequired[list[str]]
    reason: NotRequired[str]
    alternatives: list[Alternative]
    votes: NotRequired[list[Vote]]


@_exact
class Result(TypedDict):
    """`not_english` has the sentences that got no senses because of their language."""

    id: NotRequired[str | int]
    words: list[Word]
    not_english: list[Span]


@_exact
class Results(TypedDict):
    documents: list[Result]


class Senses(TypedDict):
    senses: list[Sense]


class Health(TypedDict):
    status: Literal["ok"]
    version: str
    model: Literal["wordnet", "custom"]
    language: str
    requests: Annotated[int, Field(description="Tagging requests in progress.")]


class Problem(TypedDict):
    detail: Annotated[str, Field(description="The cause.")]
