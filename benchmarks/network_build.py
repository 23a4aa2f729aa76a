"""Times building a semantic network: `python -m benchmarks.network_build CORPORA --words N`."""

import re
import resource
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from polyseme.language import open_language
from polyseme.methods.learner import Sources
from polyseme.methods.network import NetworkLearner, Settings
from polyseme.methods.network.graph import Network
from training.plain_text import documents

_WORD = re.compile(r"[^\W_]+")
_LONG_WORD = re.compile(r"[a-z]{8,}")


def endless(corpora: Path, words: int) -> Iterator[str]:
    """The text again and again, with long words respelled so that new pairs keep coming."""
    for repeat in count():
        for document in documents(corpora):
            yield _LONG_WORD.sub(rf"\g<0>x{repeat}", document) if repeat else document
            words -= len(_WORD.findall(document))
            if words <= 0:
                return


def main(
    corpora: Annotated[Path, typer.Argument(help="NLTK's corpora folder.")], words: int = 10_000_000
) -> None:
    """The times include reading the text."""
    sources = Sources(lambda: endless(corpora, words))
    wall, cpu = time.perf_counter(), time.process_time()
    learner = NetworkLearner.create(Settings(), open_language(), sources)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    network = Network.from_arrays(learner.shared)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{network.words:,} words: {len(network.terms):,} nodes, {network.links.nnz:,} links")
    print(f"{wall:.1f} s ({cpu:.1f} s of CPU), {peak:,.0f} MiB at most")


if __name__ == "__main__":
    typer.run(main)
