"""Writes results as JSON Lines, a line for each document."""

import json
from collections.abc import Container, Iterator
from typing import Any

from polyseme.inventory.sense import Sense
from polyseme.results import Results, Word

PIECE = 1 << 16
_encode = json.JSONEncoder(ensure_ascii=False).encode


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
            yield ", " * bool(i) + dumps(word_record(word))
        yield "]}\n"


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


def free_name(name: str, taken: Container[str]) -> str:
    """What an input's field is called when a result has its name."""
    name = f"input_{name}"
    return free_name(name, taken) if name in taken else name


def dumps(value: object) -> str:
    """JSON without the three characters that it allows and `str.splitlines` breaks at."""
    line = _encode(value)
    if not line.isascii():
        for character in "\x85\u2028\u2029":
            line = line.replace(character, f"\\u{ord(character):04x}")
    return line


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
    record["alternatives"] = [
        {"sense": sense, "confidence": confidence, **_description(sense)}
        for sense, confidence in word.alternatives
    ]
    if word.votes:
        record["votes"] = [ballot._asdict() for ballot in word.votes]
    return record


def sense_record(sense: Sense) -> dict[str, Any]:
    record = {"lemma": sense.lemma, "pos": sense.pos, "sense": sense, **_description(sense)}
    if sense.synset:
        record |= {name: getattr(sense, name) for name in ("synset", "wordnet", "ili", "lexname")}
    return record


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
