"""The JSON API and its pages, as a FastAPI application."""

import warnings
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import asdict
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

import polyseme
from polyseme.deciding import Options
from polyseme.formats.jsonl import dumps, sense_record, word_json
from polyseme.results import Document
from polyseme.streaming import Words
from polyseme.tagger import single_threaded
from polyseme.web import schemas
from polyseme.web.guard import MAX_BODY, TOO_LARGE, Guard, problem
from polyseme.web.pooling import TINY_CHARACTERS, Pooling
from polyseme.web.turns import JSON, LONG_CHARACTERS, Turns, encoded

MAX_REQUESTS = 100

_PROBLEMS_SHOWN = 5
_BUSY = f"{MAX_REQUESTS} requests are already in progress; try again shortly"
_REFUSALS = {
    400: "The Host is not this server's, or the body is unreadable.",
    413: f"The body has more than {MAX_BODY:,} bytes.",
    415: "The Content-Type is not application/json.",
    422: "The request is malformed.",
    429: f"{MAX_REQUESTS} requests are already in progress.",
}


def create_app(tagger: polyseme.Tagger, hosts: Iterable[str] = ()) -> FastAPI:
    """It answers to localhost, its own address and `hosts`."""
    # The warning would log a user's sentence. Each response has `not_english` instead.
    warnings.filterwarnings("ignore", category=polyseme.LanguageWarning)
    app = FastAPI(
        title="Polyseme",
        summary="Word sense disambiguation. Offsets count code points.",
        version=polyseme.__version__,
        docs_url=None,  # FastAPI's own pages load their scripts from a CDN
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses=_refusals(400),
    )
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY)
    app.add_middleware(Guard, hosts=hosts)
    for kind in 400, 413, RequestValidationError, polyseme.InputError:
        app.add_exception_handler(kind, _refuse)
    _add_api(app, tagger)
    _add_pages(app)
    return app


def _add_api(app: FastAPI, tagger: polyseme.Tagger) -> None:
    single = single_threaded(tagger)
    turns, pooling, in_progress = Turns(), Pooling(single), 0

    async def admit() -> AsyncIterator[None]:
        nonlocal in_progress
        if in_progress >= MAX_REQUESTS:
            raise HTTPException(429, _BUSY, {"Retry-After": "1"})
        in_progress += 1
        try:
            yield
        finally:
            in_progress -= 1

    @app.post(
        "/tag",
        response_model=schemas.Result | schemas.Results,
        responses=_refusals(413, 415, 422, 429),
        dependencies=[Depends(admit)],
    )
    async def tag(asked: schemas.TagRequest, request: Request) -> Response:
        """The senses of the words of a `text`, or of each of several `documents`, in order."""
        documents = asked.read()
        characters = sum(len(document.text) for document in documents)
        options = Options(asked.min_confidence, asked.top, asked.explain, asked.coarse)
        if asked.text is not None and asked.targets is None and characters <= TINY_CHARACTERS:
            pieces = _answer(asked, [await pooling.tag(documents[0], options)])
            return Response(encoded(pieces), media_type=JSON)
        # A long request that comes to an idle server gets every core.
        own = tagger if in_progress == 1 and characters > LONG_CHARACTERS else single
        # Lazy, but it refuses an option that the model lacks now, before the response starts.
        results = own.stream(documents, **asdict(options))
        return await turns.respond(request, _answer(asked, results), characters)

    @app.get("/senses", response_model=schemas.Senses, responses=_refusals(422))
    def senses(
        word: Annotated[str, Query(min_length=1, max_length=200)], coarse: bool = False
    ) -> Any:
        """The senses of a word, inflected or not. An unknown word has none."""
        return {"senses": list(map(sense_record, tagger.senses(word, coarse=coarse)))}

    @app.get("/health")
    async def health() -> schemas.Health:
        """Answers at once, however much is being tagged."""
        return {
            "status": "ok",
            "version": polyseme.__version__,
            "model": "custom" if isinstance(tagger, polyseme.LearnedTagger) else "wordnet",
            "language": tagger.language.code,
            "requests": in_progress,
        }


def _answer(asked: schemas.TagRequest, results: Iterable[tuple[Document, Words]]) -> Iterator[str]:
    """The response's JSON in small pieces, so that the work can pause or stop after any."""
    several = asked.documents is not None
    yield '{"documents": [' * several
    for number, (document, words) in enumerate(results):
        yield ", " * bool(number) + dumps({**document.fields, "words": []}).removesuffix("]}")
        for i, word in enumerate(words):
            yield ", " * bool(i) + word_json(word)
        foreign = [{"start": start, "end": end} for start, end in words.foreign]
        yield f'], "not_english": {dumps(foreign)}}}'
    yield "]}" * several


def _refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {each: {"model": schemas.Problem, "description": _REFUSALS[each]} for each in statuses}


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        # FastAPI's own answer quotes the input, which may be large or impossible to encode.
        return problem(422, "; ".join(map(_cause, error.errors()[:_PROBLEMS_SHOWN])))
    if isinstance(error, polyseme.InputError):
        return problem(422, str(error))
    if getattr(error, "status_code", None) == 413:
        return problem(413, TOO_LARGE)
    return problem(400, f"the body is not readable as UTF-8 JSON ({error.__cause__})")


def _cause(error: dict[str, Any]) -> str:
    source, *path = error["loc"]
    place = ".".join(map(str, path)) or source
    if error["type"] == "json_invalid":
        return f"broken JSON at character {place} ({error['ctx']['error']})"
    if error["type"] == "string_unicode":
        return f"{place:.200}: this holds half of a surrogate pair, which is not Unicode text"
    return f"{place:.200}: {error['msg'].removeprefix('Value error, ')}"


def _add_pages(app: FastAPI) -> None:
    """Each file is read now, so that no request's path ever meets the file system."""

    def add(path: str, file: Traversable, kind: str) -> None:
        content = file.read_bytes()

        async def page(request: Request) -> Response:
            return Response(content, media_type=f"text/{kind}")

        app.add_route(path, page, include_in_schema=False)

    own, swagger = files("polyseme.web") / "static", files("fastapi_offline") / "static"
    add("/", own / "page.html", "html")
    add("/page.css", own / "page.css", "css")
    add("/page.js", own / "page.js", "javascript")
    add("/docs", own / "docs.html", "html")
    add("/docs.js", own / "docs.js", "javascript")
    add("/swagger-ui.css", swagger / "swagger-ui.css", "css")
    add("/swagger-ui-bundle.js", swagger / "swagger-ui-bundle.js", "javascript")
