"""Writes results as JSON Lines, a line for each document."""

import json
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from polyseme.formats.reading import free_name
from polyseme.inventory.sense import Sense
from polyseme.results import Results, Word

PIECE = 1 << 16
_SENSES_CACHED = 1 << 14
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def jsonl_pieces(results: Results, first: int) -> Iterator[str]:
    """In small pieces, so that a long document is never copied whole."""
    for document, words in results:
        fields = dict(document.fields)
        if fields.get("text", document.text) != document.text:
            fields[free_name("text", fields)] = fields["text"]
        fields["text"] = document.text
        if "words" in fields and not is_result(theirs := fields.pop("words")):
            fields[free_name("words", fields)] = theirs
        if len(document.text) <= PIECE:
            yield f"{dumps(fields)[:-1]}, "
        else:
            yield from _long_fields(fields)
        yield '"words": ['
        for i, word in enumerate(words):
            yield ", " * bool(i) + word_json(word)
        yield "]}\n"


def word_json(word: Word) -> str:
    """`dumps(word_record(word))`, with each sense's own fields encoded only once."""
    if not word.sense or word.votes:
        return dumps(word_record(word))
    others = ", ".join([_as_alternative(id(sense), sense) % p for sense, p in word.alternatives])
    values = word.start, word.end, dumps(word.text), word.confidence, f"[{others}]"
    return _as_chosen(id(word.sense), word.sense) % values


# A sense equals any other with its key, such as its coarse group, so its identity is in the key.
@lru_cache(_SENSES_CACHED)
def _as_chosen(identity: int, sense: Sense) -> str:
    record = word_record(Word(0, 0, "", None, None, sense, 0))
    return _template(record, "start", "end", "text", "confidence", "alternatives")


@lru_cache(_SENSES_CACHED)
def _as_alternative(identity: int, sense: Sense) -> str:
    return _template(_alternative_record(sense, 0), "confidence")


def _template(record: dict[str, Any], *gaps: str) -> str:
    """JSON with `%s` for the values of `gaps`."""
    text = dumps(record | dict.fromkeys(gaps)).replace("%", "%%")
    for name in gaps:  # within a string, these quotes would be escaped
        text = text.replace(f'"{name}": null', f'"{name}": %s')
    return text


def _long_fields(fields: dict[str, Any]) -> Iterator[str]:
    yield "{"
    for name, value in fields.items():
        yield f"{dumps(name)}: "
        if isinstance(value, str):
            yield '"'
            yield from (dumps(part)[1:-1] for part in slices(value, 0, len(value)))
            yield '", '
        else:
            yield f"{dumps(value)}, "


def slices(text: str, start: int, end: int) -> Iterator[str]:
    return (text[at : min(at + PIECE, end)] for at in range(start, end, PIECE))


def dumps(value: object) -> str:
    """JSON without the three characters that it allows and `str.splitlines` breaks at."""
    try:
        line = _encode(value)
    except ValueError:
        line = _encode(as_json(value))
    if not line.isascii():
        for character in "\x85\u2028\u2029":
            line = line.replace(character, f"\\u{ord(character):04x}")
    return line


def as_json(value: object) -> Any:
    """With null for NaN and infinity, and text for whatever else JSON lacks."""
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: as_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def word_record(word: Word) -> dict[str, Any]:
    record: dict[str, Any] = {
        "start": word.start,
        "end": word.end,
        "text": word.text,
        "lemma": word.lemma,
        "pos": word.pos,
        "sense": word.sense,
        "confidence": word.confidence,
    }
    record |= sense_record(word.sense) if word.sense else {"reason": word.reason}
    record["alternatives"] = [_alternative_record(*each) for each in word.alternatives]
    if word.votes:
        record["votes"] = [ballot._asdict() for ballot in word.votes]
    return record


def sense_record(sense: Sense) -> dict[str, Any]:
    record = {"lemma": sense.lemma, "pos": sense.pos, "sense": sense, **_description(sense)}
    if sense.synset:
        record |= {name: getattr(sense, name) for name in ("synset", "wordnet", "ili", "lexname")}
    return record


def _alternative_record(sense: Sense, confidence: float) -> dict[str, Any]:
    return {"sense": sense, "confidence": confidence, **_description(sense)}


def _description(sense: Sense) -> dict[str, Any]:
    description: dict[str, Any] = {"label": sense.label}
    if sense.definition is not None:
        description["definition"] = sense.definition
    if sense.members:
        description["members"] = list(sense.members)
    return description


def is_result(words: object) -> bool:
    """Whether an input's `words` field is an earlier run's result, and so is to be replaced."""
    return isinstance(words, list) and all(
        isinstance(word, dict) and {"sense", "confidence", "alternatives"} <= word.keys()
        for word in words
    )
