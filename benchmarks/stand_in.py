"""Reads and writes with no model: `python -m benchmarks.stand_in FILE FORMAT` marks each "bank"."""

import re
import sys
from collections.abc import Iterator

import polyseme
from polyseme.formats.writers import OutputFormat, encoded, join

SENSE = polyseme.Sense("river", lemma="bank", label="river", definition=None)


def words(text: str) -> Iterator[polyseme.Word]:
    for found in re.finditer("bank", text):
        yield polyseme.Word(*found.span(), "bank", "bank", "n", SENSE, 0.9)


if __name__ == "__main__":  # without Typer, whose memory would be measured too
    path, format = sys.argv[1], OutputFormat(sys.argv[2])
    results = ((document, words(document.text)) for document in polyseme.read(path))
    join(format, encoded(format, results, 0), sys.stdout.buffer)
