"""The subcommands, each of which has a module."""

from typing import Annotated

import typer

from polyseme import __version__
from polyseme.cli import (
    clusters,
    download,
    evaluate,
    induce,
    learn,
    pseudowords,
    senses,
    serve,
    tag,
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(tag.tag)
app.command()(senses.senses)
app.command()(learn.learn)
app.command()(induce.induce)
app.command()(serve.serve)
app.command(cls=evaluate.WithSubcommands)(evaluate.evaluate)
app.command("evaluate pseudowords")(pseudowords.pseudowords)
app.add_typer(clusters.app, name="clusters")
app.add_typer(download.app, name="download")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"polyseme {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Word sense disambiguation: which meaning does each word of a text have?"""
