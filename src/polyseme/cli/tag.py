import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

import polyseme
from polyseme.batch.folder import check_inputs, fingerprint, open_parts
from polyseme.batch.sharding import shards, with_pauses
from polyseme.batch.snapshot import definition_files
from polyseme.batch.tagging import Tagged, Tagging
from polyseme.cli.options import (
    Coarse,
    Encoding,
    InputFormatName,
    Lines,
    MinConfidence,
    ModelFolder,
    Scheduler,
    SkipBad,
    TextField,
    Workers,
    open_documents,
)
from polyseme.cli.output import is_new_output, open_binary
from polyseme.deciding import Options
from polyseme.errors import InputError, LanguageWarning
from polyseme.formats.documents import STDIN, Reading, find_files, typed_documents
from polyseme.formats.lines import is_rereadable
from polyseme.formats.writers import OutputFormat, format_for, join
from polyseme.store import model_files
from polyseme.tagger import DEFAULT_TOP
from polyseme.workers.executor import Executor
from polyseme.workers.release import release


def tag(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE|DIR",
            help="Text, JSONL, CSV, TSV, Parquet or CoNLL-U; standard input if none.",
        ),
    ] = None,
    text: Annotated[
        list[str] | None,
        typer.Option("--text", metavar="TEXT", help="Tag this text. Can be repeated."),
    ] = None,
    model: ModelFolder = None,
    output_format: Annotated[
        OutputFormat | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="Default: by the output's suffix, else table, or jsonl in a folder.",
        ),
    ] = None,
    input_format: InputFormatName = None,
    text_field: TextField = None,
    lines: Lines = False,
    encoding: Encoding = "utf-8",
    skip_bad: SkipBad = False,
    coarse: Coarse = False,
    min_confidence: MinConfidence = 0.0,
    top: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help=f"Senses for each word. Default: 1, or {DEFAULT_TOP} in jsonl and html.",
        ),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each method's vote and its evidence.")
    ] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    device: Annotated[
        str, typer.Option(metavar="cpu|cuda", help="Where the embedded encoder runs.")
    ] = "cpu",
    output: Annotated[
        str | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE|DIR/",
            help="Write there. A run to a folder resumes if it is started again.",
        ),
    ] = None,
) -> None:
    """Give each content word of English text its WordNet sense, or one of your own."""
    if text and paths:
        raise InputError("give either --text or files, not both; put quotes around the text")
    if scheduler and device != "cpu":
        raise InputError("a cluster's workers use their CPUs; leave out --device or --scheduler")
    if output == "":
        raise InputError("-o needs the name of a file or folder")
    for named in paths or ():
        if named != STDIN and not os.path.exists(named):  # noqa: PTH110 - it may be too long
            raise InputError(f"{named}: no such file or folder (for a sentence, use --text)")
    reading = Reading(input_format, text_field, lines, encoding, skip_bad)
    files = [] if text else find_files(paths or [STDIN], reading)
    named_files = set(paths or [STDIN])
    files = [file for file in files if file in named_files or not is_new_output(file)] or files
    path = None if output in (None, "-") else Path(str(output))
    folder = path if path and (str(output).endswith(("/", os.sep)) or path.is_dir()) else None
    usual = OutputFormat.JSONL if folder else OutputFormat.TABLE
    format = output_format or (path and format_for(path)) or usual
    ranks = format in (OutputFormat.JSONL, OutputFormat.HTML)
    options = Options(min_confidence, top or (DEFAULT_TOP if ranks else 1), explain, coarse)
    to_terminal = not path and sys.stdout.isatty()
    if to_terminal and format is OutputFormat.PARQUET:
        raise InputError("Parquet is not for a terminal; name a file with -o")
    if folder:
        if folder.suffix.lower() == ".gz":
            raise InputError(f"{folder}: parts are not gzipped; name one file, or write Parquet")
        check_inputs(folder, paths or [], files)

    _warn_of_language_once()
    work = Tagging(polyseme.load(model, workers=workers, device=device), format, options)
    if device != "cpu" or (workers is None and "torch" in sys.modules):
        workers = 1  # a GPU is shared best by threads, and PyTorch takes every core by itself
    with ExitStack() as stack:
        executor = stack.enter_context(Executor(workers, scheduler))
        read = stack.enter_context(open_documents(files, reading, bar=not to_terminal))
        documents = typed_documents(text, reading) if text else read
        if folder:
            run = _describe(model, files, text or [], reading, format, options) | {"device": device}
            parts = stack.enter_context(open_parts(folder, format, run, files))
            if parts.kept:
                typer.echo(f"Resuming in {folder}; parts kept: {len(parts.kept):,}", err=True)
            parts.write(work.run(filter(parts.lacks, shards(documents)), executor))
        else:
            out = stack.enter_context(open_binary(path, files))
            piped = not all(map(is_rereadable, files))
            results = work.run(shards(with_pauses(documents) if piped else documents), executor)
            join(format, _flushing(results, out), out)


def _flushing(results: Iterable[Tagged], out: BinaryIO) -> Iterator[bytes]:
    """Whoever feeds a pipe may wait for each answer before sending more."""
    for _, data in results:
        yield from data
        if out is sys.stdout.buffer:
            out.flush()


def _describe(
    model: Path | None,
    files: list[Path],
    texts: list[str],
    reading: Reading,
    format: OutputFormat,
    options: Options,
) -> dict[str, object]:
    """All that the output depends on. A run that met a bad record can go on with --skip-bad."""
    return {
        "release": release(),
        "model": fingerprint(model_files(model) if model else []),
        "downloaded definitions": fingerprint(definition_files()),
        "input": fingerprint(chain(texts, map(str, files), files)),
        "reading options": {k: v for k, v in asdict(reading).items() if k != "skip_bad"},
        "output options": {"format": format, **asdict(options)},
    }


def _warn_of_language_once() -> None:
    """Each shard warns, with an example of its own."""
    show = warnings.showwarning

    def show_once(message: Warning | str, category: type[Warning], *rest: Any) -> None:
        show(message, category, *rest)
        if category is LanguageWarning:
            warnings.simplefilter("ignore", LanguageWarning)

    warnings.showwarning = show_once  # type: ignore[assignment]
