"""Keeps the test sets' wording out of training."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from polyseme.errors import InputError

_RUN = 8


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        yield from sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]


class Screen:
    def __init__(self, tests: Iterable[Path]) -> None:
        """Takes the words outside any markup, so that each set's format need not be known."""
        texts = (file.read_text("utf-8", "replace") for file in files_in(tests))
        self._seen = {run for text in texts for run in _runs(re.sub(r"<[^<>]*>|&\w+;", " ", text))}

    def passes(self, text: str) -> bool:
        """Whether it shares no eight words in a row with a test set."""
        return self._seen.isdisjoint(_runs(text))


def _runs(text: str) -> Iterator[int]:
    words = re.findall("[a-z]+", text.lower())
    return map(hash, zip(*(words[i:] for i in range(_RUN)), strict=False))
