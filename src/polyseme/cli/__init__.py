"""The `polyseme` command: a module for each subcommand, and one place that reports errors."""

import gc
import signal
import sys
import warnings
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
from polyseme.errors import PolysemeError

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
        print(f"polyseme {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Word sense disambiguation: which meaning does each word of a text have?"""


def main() -> None:
    gc.set_threshold(100_000)  # tagging makes no cycles, and fills caches that are slow to scan
    warnings.formatwarning = lambda message, *_: f"polyseme: warning: {message}\n"
    # Unwinding removes a half-written output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="polyseme")
    except PolysemeError as error:
        sys.exit(f"polyseme: error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"polyseme: error: {place}{error.strerror or error}")
