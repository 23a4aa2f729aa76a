import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

import polyseme
from polyseme.cli.options import (
    Changes,
    EncoderName,
    Encoding,
    InputFormatName,
    LanguageCode,
    Lines,
    Methods,
    Preset,
    ReportFormat,
    ReportFormatOption,
    SkipBad,
    TextField,
    Thesaurus,
    open_documents,
    read_setting,
)
from polyseme.cli.output import open_output
from polyseme.evaluation.pseudowords import EXAMPLES, TESTS, evaluate
from polyseme.formats.documents import Reading, find_files
from polyseme.formats.table import percent, printable, write_rows
from polyseme.learning.learners import HYBRID


def pseudowords(
    words: Annotated[
        list[str], typer.Argument(metavar="WORD/WORD...", help="Such as city/home face/war.")
    ],
    train: Annotated[
        list[Path], typer.Option(help="Text to learn from: a file or folder. Can be repeated.")
    ],
    test: Annotated[list[Path], typer.Option(help="Other text, to score on. Can be repeated.")],
    examples: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most uses of each word to label.")
    ] = EXAMPLES,
    tests: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most uses of each pseudoword to score.")
    ] = TESTS,
    allow_overlap: Annotated[
        bool, typer.Option("--allow-overlap", help="Also score uses that are in the training text.")
    ] = False,
    method: Methods = None,
    thesaurus: Thesaurus = None,
    language: LanguageCode = "en",
    encoder: EncoderName = None,
    preset: Preset = "default",
    changes: Changes = None,
    input_format: InputFormatName = None,
    text_field: TextField = None,
    lines: Lines = False,
    encoding: Encoding = "utf-8",
    skip_bad: SkipBad = False,
    output_format: ReportFormatOption = ReportFormat.TABLE,
) -> None:
    """Score a method on your own text, with no labels."""
    options: dict[str, Any] = {
        "method": method or [HYBRID],
        "preset": preset,
        "settings": dict(map(read_setting, changes or ())),
        "thesaurus": thesaurus and str(thesaurus),
        "language": language,
        "encoder": encoder,
        "allow_overlap": allow_overlap,
    }
    report = {"polyseme": polyseme.__version__, **options}
    reading = Reading(input_format, text_field, lines, encoding, skip_bad)
    files = find_files(train, reading), find_files(test, reading)
    with open_documents([*files[0], *files[1]], reading, bar=False) as documents:
        seen, unseen = (replace(documents, files=part) for part in files)
        report |= evaluate(words, seen, unseen, examples=examples, tests=tests, **options)
    for name, scores in report["by_pseudoword"].items():
        if scores["overlap"]:
            fate = "so the score is too high" if allow_overlap else "and were left out"
            note = f"{scores['overlap']:,} test uses are in the training text too, {fate}"
            typer.echo(f"polyseme: warning: {printable(name)}: {note}", err=True)
    with open_output() as out:
        if output_format is ReportFormat.JSON:
            out.write(json.dumps(report, indent=2) + "\n")
        else:
            _write_table(report, out)


def _write_table(report: dict[str, Any], out: TextIO) -> None:
    rows = [["pseudoword", "examples", "tests", "precision", "accuracy", "commonest word"]]
    rows += [
        [
            name,
            *("/".join(map(str, scores[part].values())) for part in ("examples", "tests")),
            *(percent(scores[key]) for key in ("precision", "accuracy", "commonest_word")),
        ]
        for name, scores in report["by_pseudoword"].items()
    ]
    means = percent(report["mean_accuracy"]), percent(report["mean_commonest_word"])
    write_rows([*rows, ["mean", "", "", "", *means]], out)
