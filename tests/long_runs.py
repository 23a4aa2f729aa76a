"""Corpora of many shards that are quick to tag, and commands that can be killed."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

POLYSEME = [sys.executable, "-m", "polyseme"]
SENTENCES = "A bat flew out of the cave. He sliced an apple into his porridge. "
FRENCH = "Nous avons mangé une pomme dans le jardin de notre voisine, numéro {}."


def write_corpus(path, documents, repeats=1):
    """Blanks fill a shard with two documents, and cost nothing to tag."""
    records = ({"id": i, "text": SENTENCES * repeats + " " * 14_000} for i in range(documents))
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write_french(path):
    """English, until the workers have started."""
    with write_corpus(path, 10).open("a") as file:
        for i in range(8):
            print(json.dumps({"text": FRENCH.format(i) + " " * 20_000}), file=file)
    return path


def parts(folder):
    return sorted(folder.glob("part-*"))


def joined(folder):
    return b"".join(part.read_bytes() for part in parts(folder))


@contextmanager
def started(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.kill()


def until(condition):
    for _ in range(6000):
        if result := condition():
            return result
        time.sleep(0.01)
    raise AssertionError("it never happened")
