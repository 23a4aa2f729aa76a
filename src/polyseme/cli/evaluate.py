import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

import polyseme
from polyseme.cli.output import open_output
from polyseme.cli.tag import MinConfidence
from polyseme.evaluation import all_words
from polyseme.formats.raganato import read_raganato
from polyseme.formats.table import write_rows

_POS_NAMES = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}


class ReportFormat(StrEnum):
    TABLE = "table"
    JSON = "json"


def evaluate(
    data: Annotated[
        Path, typer.Argument(help="NAME.data.xml in Raganato's format, or its folder.")
    ],
    gold: Annotated[
        Path | None,
        typer.Argument(help="The key file. Default: NAME.gold.key.txt beside the data."),
    ] = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Give the tagger the text alone, with no targets.")
    ] = False,
    min_confidence: MinConfidence = 0.0,
    output_format: Annotated[
        ReportFormat, typer.Option("--format", case_sensitive=False)
    ] = ReportFormat.TABLE,
) -> None:
    """Score the tagger on sense-tagged text, beside the first-sense baseline."""
    texts = read_raganato(data, gold)
    report = {"polyseme": polyseme.__version__, "data": str(data)}
    report |= all_words.evaluate(polyseme.load(), texts, raw, min_confidence)
    with open_output() as out:
        if output_format is ReportFormat.JSON:
            out.write(json.dumps(report, indent=2) + "\n")
        else:
            _write_report(report, out)


def _write_report(report: dict[str, Any], out: TextIO) -> None:
    out.write(f"polyseme {report['polyseme']} on {report['data']}, {report['mode']}\n\n")
    parts = {"all": report}
    parts |= {_POS_NAMES[pos]: scores for pos, scores in report["by_pos"].items()}
    parts["not the first sense"] = report["not_first_sense"]
    columns = "precision", "recall", "f1", "first_sense_f1"
    rows = [
        (name, str(scores["targets"]), *(_percent(scores[column]) for column in columns))
        for name, scores in parts.items()
        if scores["targets"]
    ]
    write_rows([("", "targets", "precision", "recall", "F1", "first-sense F1"), *rows], out)
    low, high = map(_percent, report["f1_interval"])
    verdicts = "; ".join(f"{name}: {count}" for name, count in report["verdicts"].items())
    out.write(
        f"\n{verdicts}\n"
        f"F1, 95% bootstrap interval: {low} to {high}\n"
        f"calibration error, ten bins: {report['calibration_error']:.3f}\n"
        f"coverage at 90% precision: {_percent(report['coverage_at_90_precision'])}\n\n"
    )
    curve = [
        (f"{row['min_confidence']:.2f}", _percent(row["coverage"]), _percent(row["precision"]))
        for row in report["precision_by_coverage"]
    ]
    write_rows([("min confidence", "coverage", "precision"), *curve], out)


def _percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{100 * fraction:.1f}"
