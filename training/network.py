"""Builds the embedded semantic networks: `python -m training.network CORPORA`."""

from pathlib import Path
from typing import Annotated

import typer

from polyseme.language import open_language
from polyseme.methods.network.building import build
from polyseme.methods.network.counts import count
from polyseme.methods.network.graph import NETWORKS, write_packed
from polyseme.methods.network.settings import PAPER, Settings
from training.plain_text import documents


def build_network(
    corpora: Annotated[Path, typer.Argument(help="NLTK's corpora folder.")], out: Path = NETWORKS
) -> None:
    """Writes a folder under `out` for the default settings, and one for the paper's."""
    default = Settings()
    # The two have the same link window, so they can share the counts.
    counts = count(documents(corpora), open_language(), default.link_window)
    for settings in (default, PAPER):
        write_packed(build(counts, settings), out / settings.embedded)


if __name__ == "__main__":
    typer.run(build_network)
