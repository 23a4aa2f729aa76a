import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

import polyseme
from polyseme.cli.output import Format, open_output
from polyseme.errors import InputError
from polyseme.formats.documents import STDIN, InputFormat, find_files, read_documents
from polyseme.formats.jsonl import write_jsonl
from polyseme.formats.table import write_table
from polyseme.results import Document
from polyseme.tagger import DEFAULT_TOP

MinConfidence = Annotated[
    float, typer.Option(min=0, max=1, metavar="P", help="Abstain below this confidence.")
]
ModelFolder = Annotated[
    Path | None,
    typer.Option(
        "--model", metavar="DIR", help="A model made by `learn`. Default: WordNet's senses."
    ),
]


def tag(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE|DIR]...", help="Plain text or JSON Lines; standard input if none."
        ),
    ] = None,
    text: Annotated[list[str] | None, typer.Option(help="Tag this text. Can be repeated.")] = None,
    model: ModelFolder = None,
    output_format: Annotated[
        Format | None,
        typer.Option(
            "--format", case_sensitive=False, help="Default: table, or jsonl for -o NAME.jsonl."
        ),
    ] = None,
    input_format: Annotated[
        InputFormat | None,
        typer.Option(case_sensitive=False, help="Default: by the suffix, else by the first line."),
    ] = None,
    min_confidence: MinConfidence = 0.0,
    top: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help=f"Senses for each word. Default: 1, or {DEFAULT_TOP} in jsonl."
        ),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each method's vote and its evidence.")
    ] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: enough for every core.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", dir_okay=False, help="Write to this file.")
    ] = None,
) -> None:
    """Give each content word of English text its WordNet sense, or one of your own."""
    if text and paths:
        raise InputError("give either --text or files, not both; put quotes around the text")
    files = [] if text else find_files(paths or [STDIN])
    if files == [STDIN] and sys.stdin and sys.stdin.isatty():
        typer.echo("Reading standard input; end it with Ctrl-D (Windows: Ctrl-Z).", err=True)
    documents: Iterable[Document] = (
        map(Document, text) if text else read_documents(files, input_format)
    )
    if output_format is None and output and output.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        output_format = Format.JSONL
    write, usual_top = (
        (write_jsonl, DEFAULT_TOP) if output_format is Format.JSONL else (write_table, 1)
    )
    with open_output(output, files) as out:
        tagger = polyseme.load(model, workers=workers)
        write(
            tagger.stream(
                documents, min_confidence=min_confidence, top=top or usual_top, explain=explain
            ),
            out,
        )
