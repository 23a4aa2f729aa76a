"""Writes results as JSON Lines, a line for each document."""

import json
from collections.abc import Iterable
from typing import Any, TextIO

from polyseme.inventory.sense import Sense
from polyseme.results import Document, Word

_encode = json.JSONEncoder(ensure_ascii=False).encode


def write_jsonl(results: Iterable[tuple[Document, Iterable[Word]]], out: TextIO) -> None:
    for document, words in results:
        fields = dict(document.fields)
        if "text" not in fields:
            fields["text"] = document.text
        if "words" in fields and not _is_ours(theirs := fields.pop("words")):
            name = "input_words"
            while name in fields:
                name = f"input_{name}"
            fields[name] = theirs
        # Word by word, so that a long document is never held whole.
        out.write(f'{dumps(fields)[:-1]}, "words": [')
        for i, word in enumerate(words):
            out.write(", " * bool(i) + dumps(word_record(word)))
        out.write("]}\n")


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


def _description(sense: Sense) -> dict[str, str]:
    if sense.definition is None:
        return {"label": sense.label}
    return {"label": sense.label, "definition": sense.definition}


def _is_ours(words: object) -> bool:
    """Whether an input's `words` field is an earlier run's result, and so is to be replaced."""
    return isinstance(words, list) and all(
        isinstance(word, dict) and {"sense", "confidence", "alternatives"} <= word.keys()
        for word in words
    )
