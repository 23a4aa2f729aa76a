from typing import Annotated

import typer

from polyseme.embedded import EMBEDDED
from polyseme.inventory.definitions import ARCHIVE, cache_file, install_definitions
from polyseme.inventory.wordnet import WordNet

app = typer.Typer(no_args_is_help=True, help="Fetch data that is not part of the install.")


@app.command()
def definitions(
    source: Annotated[
        str,
        typer.Option(
            "--from",
            metavar="DIR|ZIP|URL",
            show_default=False,
            help="A copy of WordNet 3.0. Default: NLTK's archive on GitHub.",
        ),
    ] = ARCHIVE,
) -> None:
    """Add WordNet's definitions to every result from now on."""
    typer.echo(f"Reading {source}", err=True)
    # Not `open_wordnet`, which would stop at the damaged cache that this command replaces.
    count = install_definitions(source, WordNet(EMBEDDED / "wordnet"))
    typer.echo(f"Saved {count:,} definitions in {cache_file()}", err=True)
