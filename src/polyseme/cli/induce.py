import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import polyseme
from polyseme.cli.clusters import save, write_summary
from polyseme.cli.options import (
    EncoderName,
    Encoding,
    InputFormatName,
    LanguageCode,
    Lines,
    ListFormat,
    ListFormatOption,
    NewModelFolder,
    SkipBad,
    TextField,
    open_documents,
)
from polyseme.cli.output import spare_inputs
from polyseme.errors import InputError
from polyseme.formats.documents import Reading, find_files
from polyseme.formats.examples import read_examples
from polyseme.formats.export import check_format
from polyseme.formats.lines import is_rereadable
from polyseme.induction.induce import METHODS
from polyseme.induction.reading import Progress
from polyseme.store import MANIFEST, check_destination

OutputFile = Path | None


def induce(
    word: Annotated[str, typer.Argument(help="A word, a phrase in quotes, or an ACRONYM.")],
    corpus: Annotated[
        list[Path], typer.Argument(help="Files or folders, as for `tag`, or - for stdin.")
    ],
    output: NewModelFolder,
    senses: Annotated[
        int | None, typer.Option(metavar="K", help="Default: as many as the corpus shows.")
    ] = None,
    labels: Annotated[
        Path | None, typer.Option(metavar="EXAMPLES", help="Name the senses from these examples.")
    ] = None,
    report: Annotated[
        OutputFile,
        typer.Option(dir_okay=False, help="Write a web page with a map and concordances."),
    ] = None,
    export: Annotated[
        OutputFile, typer.Option(dir_okay=False, help="Write the sampled uses as an examples file.")
    ] = None,
    assign: Annotated[
        OutputFile,
        typer.Option(
            dir_okay=False, help="Write every occurrence's sense, and count them exactly."
        ),
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help=f"{' or '.join(METHODS)}. Default: the first that can run."
        ),
    ] = None,
    language: LanguageCode = "en",
    encoder: EncoderName = None,
    input_format: InputFormatName = None,
    text_field: TextField = None,
    lines: Lines = False,
    encoding: Encoding = "utf-8",
    skip_bad: SkipBad = False,
    output_format: ListFormatOption = ListFormat.TABLE,
) -> None:
    """Find the senses that a word has in a corpus, with no labels."""
    reading = Reading(input_format, text_field, lines, encoding, skip_bad)
    files = find_files(corpus, reading)
    check_destination(output)
    written = [file for file in (report, export, assign) if file]
    _check_files(written, output)
    for file in written:
        spare_inputs(file, [*files, *filter(None, [labels])])
    for file in filter(None, (export, assign)):
        check_format(file)
    if assign and not all(map(is_rereadable, files)):
        raise InputError("--assign reads the corpus twice, so save it to a file first")
    with open_documents(files, reading, bar=False) as documents:  # the status takes its place
        with _status() as progress:
            induced = polyseme.induce(
                word,
                documents,
                senses=senses,
                labels=read_examples(labels, encoding) if labels else None,
                method=method,
                language=language,
                encoder=encoder,
                progress=progress,
            )
        save(induced, output)  # now, so that stopping a long assignment loses no model
        if assign:
            with _status() as progress:
                induced = induced.assign(documents, assign, progress=progress)
            induced.save(output)
    with _status() as progress:
        if export:
            induced.export(export)
        if report:
            progress("Drawing the map")
            induced.report(report)
    write_summary(induced, output_format)
    typer.echo(f"Saved the model in {output}", err=True)


def _check_files(files: list[Path], model: Path) -> None:
    """Finds now what would otherwise fail, or be overwritten, once the work is done."""
    taken = [model.resolve(), (model / MANIFEST).resolve()]
    for file in files:
        if file.resolve() in taken:
            raise InputError(f"{file} is named for two outputs")
        if not file.parent.is_dir() and file.parent.resolve() != taken[0]:
            raise InputError(f"{file.parent}: no such folder")
        taken.append(file.resolve())


@contextmanager
def _status() -> Iterator[Progress]:
    """Shows progress on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console

    with Console(stderr=True).status("") as status:
        yield status.update
