"""Regenerates docs/papers.md: `python -m benchmarks.papers CORPORA DATA [PART]...`."""

from functools import cache
from pathlib import Path
from typing import Annotated

import typer
from threadpoolctl import threadpool_limits

from benchmarks.papers import hybrid, network, word_space
from benchmarks.papers.corpora import Corpora


def main(
    corpora: Path, data: Path, parts: Annotated[list[str] | None, typer.Argument()] = None
) -> None:
    texts = cache(lambda: Corpora(corpora))
    runs = {
        "counts": lambda: word_space.counts(texts()),
        "dropping": lambda: word_space.dropping(texts()),
        "similarity": lambda: word_space.similarity(texts()),
        "methods": lambda: hybrid.methods(texts(), data),
        "threshold": lambda: word_space.threshold(texts()),
        "cut-off": lambda: word_space.cut_off(texts()),
        "senses": lambda: network.senses(data),
        "sweep": lambda: network.sweep(data),
    }
    if not runs.keys() >= set(parts or ()):
        raise typer.BadParameter(f"the parts are {', '.join(runs)}")
    with threadpool_limits(1, "blas"):  # the matrices are small
        for part in parts or runs:
            runs[part]()


if __name__ == "__main__":
    typer.run(main)
