"""Options that several commands share."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from polyseme.errors import InputError
from polyseme.formats.documents import STDIN, Documents, InputFormat, Progress, Reading
from polyseme.formats.lines import is_rereadable
from polyseme.formats.table import printable
from polyseme.learning.learners import HYBRID, METHODS


class ListFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


class ReportFormat(StrEnum):
    TABLE = "table"
    JSON = "json"


ListFormatOption = Annotated[ListFormat, typer.Option("--format", case_sensitive=False)]
ReportFormatOption = Annotated[ReportFormat, typer.Option("--format", case_sensitive=False)]
MinConfidence = Annotated[
    float, typer.Option(min=0, max=1, metavar="P", help="Abstain below this confidence.")
]
Coarse = Annotated[
    bool, typer.Option("--coarse", help="Use groups of close WordNet senses, not single ones.")
]
ModelFolder = Annotated[
    Path | None,
    typer.Option(
        "--model",
        metavar="DIR",
        help="A model folder. Default: WordNet's senses.",
    ),
]
NewModelFolder = Annotated[
    Path, typer.Option("-o", "--output", metavar="DIR", help="The model folder.")
]
Workers = Annotated[
    int | None,
    typer.Option(min=1, max=1024, metavar="N", help="Cores to use on this machine. Default: all."),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Work on this Dask cluster, such as tcp://HOST:8786."),
]

Methods = Annotated[
    list[str] | None,
    typer.Option(
        "--method", metavar="NAME", help=f"{HYBRID} (the default), or any of {', '.join(METHODS)}."
    ),
]
Thesaurus = Annotated[
    Path | None, typer.Option(help="Roget's 1911 text, Cilin, or a word/category table.")
]
Preset = Annotated[
    str, typer.Option(metavar="NAME", help="`paper` runs the papers' methods as published.")
]
Changes = Annotated[
    list[str] | None, typer.Option("--set", metavar="METHOD.SETTING=VALUE", help="Can be repeated.")
]
LanguageCode = Annotated[
    str, typer.Option("--language", metavar="CODE", help="Such as en, zh, es or de.")
]
EncoderName = Annotated[
    str | None,
    typer.Option(
        "--encoder",
        metavar="NAME_OR_DIR",
        help="A Hugging Face encoder, in place of the embedded English one.",
    ),
]

# The fields of a `Reading`, in its order. Name the parameters input_format, text_field, lines,
# encoding and skip_bad, with the defaults None, None, False, "utf-8" and False.
InputFormatName = Annotated[
    InputFormat | None,
    typer.Option(
        "--input-format",
        case_sensitive=False,
        help="Default: by the suffix, else by the first line.",
    ),
]
TextField = Annotated[
    str | None,
    typer.Option(
        "--text-field", metavar="NAME", help="The field or column with the text. Default: text."
    ),
]
Lines = Annotated[bool, typer.Option("--lines", help="Each line of plain text is a document.")]
Encoding = Annotated[
    str, typer.Option("--encoding", metavar="NAME", help="Of the input, such as cp1252 or utf-16.")
]
SkipBad = Annotated[
    bool, typer.Option("--skip-bad", help="List bad records and go on, in place of stopping.")
]


def read_setting(change: str) -> tuple[str, Any]:
    key, equals, value = change.partition("=")
    if not equals:
        raise InputError(f"--set takes METHOD.SETTING=VALUE, not {change!r}")
    try:
        return key, json.loads(value.lower())
    except ValueError:
        return key, value


@contextmanager
def open_documents(
    files: Sequence[Path], reading: Reading, *, bar: bool = True
) -> Iterator[Documents]:
    """The documents of what `find_files` found. Skipped records are listed on standard error.

    A terminal gets a progress bar there too. Pass `bar=False` when results go to that terminal.
    """
    skipped: set[int] = set()

    def tell(error: InputError) -> None:
        if (key := hash(str(error))) not in skipped:  # a corpus may be read more than once
            skipped.add(key)
            print(f"polyseme: skipped {printable(str(error))}", file=sys.stderr)

    if typed := STDIN in files and sys.stdin and sys.stdin.isatty():
        typer.echo("Reading standard input; end it with Ctrl-D (Windows: Ctrl-Z).", err=True)
    shown = bar and files and not typed and sys.stderr and sys.stderr.isatty()
    with _progress_bar(files) if shown else nullcontext() as progress:
        yield Documents(files, reading, tell, progress)
    if skipped:
        typer.echo(f"polyseme: skipped {len(skipped):,} in all", err=True)


@contextmanager
def _progress_bar(files: Sequence[Path]) -> Iterator[Progress]:
    from rich import console, progress

    sized = all(map(is_rereadable, files))
    with progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.DownloadColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    ) as bar:
        # One more, or the clock would stop when the last byte is read, before it is tagged.
        total = sum(file.stat().st_size for file in files) + 1 if sized else None
        task = bar.add_task("", total=total)
        yield lambda done: bar.update(task, completed=done)
