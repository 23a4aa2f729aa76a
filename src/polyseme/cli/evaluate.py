import json
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer
from typer.core import TyperCommand

import polyseme
from polyseme.cli.options import (
    Coarse,
    Encoding,
    MinConfidence,
    ModelFolder,
    ReportFormat,
    ReportFormatOption,
)
from polyseme.cli.output import open_output
from polyseme.errors import InputError
from polyseme.evaluation import all_words, lexical_sample
from polyseme.formats.examples import read_examples
from polyseme.formats.raganato import read_raganato
from polyseme.formats.senseval import is_lexical_sample, read_senseval
from polyseme.formats.table import percent, printable, write_rows

_POS_NAMES = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}


class WithSubcommands(TyperCommand):
    """Hands `evaluate X` to the command "evaluate X", if any. A group could not also take DATA."""

    def make_context(
        self, info_name: str | None, args: list[str], parent: Any = None, **extra: Any
    ) -> Any:
        name = f"{info_name} {args[0] if args else ''}"
        if command := parent.command.get_command(parent, name):
            return command.make_context(name, args[1:], parent, **extra)
        return super().make_context(info_name, args, parent, **extra)


def evaluate(
    data: Annotated[
        Path,
        typer.Argument(help="An examples file, a Senseval lexical sample, or a Raganato set."),
    ],
    gold: Annotated[
        Path | None, typer.Argument(help="The key file, if it is not beside the data.")
    ] = None,
    model: ModelFolder = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Give the tagger a Raganato set's text, with no targets.")
    ] = False,
    coarse: Coarse = False,
    min_confidence: MinConfidence = 0.0,
    encoding: Encoding = "utf-8",
    output_format: ReportFormatOption = ReportFormat.TABLE,
) -> None:
    """Score a model on sense-tagged text, beside the trivial baseline.

    With no tagged text, use `polyseme evaluate pseudowords`.
    """
    report = {"polyseme": polyseme.__version__, "data": str(data)}
    senseval = is_lexical_sample(data)
    if not senseval and (data.is_dir() or data.name.lower().endswith((".xml", ".xml.gz"))):
        if isinstance(tagger := polyseme.load(model), polyseme.LearnedTagger):
            raise InputError(f"{data} has WordNet's senses, and {model} has your own")
        report |= all_words.evaluate(tagger, read_raganato(data, gold), raw, min_confidence, coarse)
    elif coarse:
        raise InputError(f"--coarse needs WordNet's senses in Raganato's format, unlike {data}")
    elif raw or (gold and not senseval):
        raise InputError(f"{'--raw' if raw else 'a key file'} does not apply to {data}")
    else:
        items = (
            read_senseval(data, gold)
            if senseval
            else lexical_sample.as_items(read_examples(data, encoding))
        )
        report |= lexical_sample.evaluate(polyseme.load(model), items, min_confidence)
    with open_output() as out:
        if output_format is ReportFormat.JSON:
            out.write(json.dumps(report, indent=2) + "\n")
        else:
            (_write_words if "by_word" in report else _write_all_words)(report, out)
            _write_reliability(report, out)


def _write_all_words(report: dict[str, Any], out: TextIO) -> None:
    mode = report["mode"] + ", coarse senses" * report["coarse"]
    out.write(f"polyseme {report['polyseme']} on {printable(report['data'])}, {mode}\n\n")
    parts = {"all": report}
    parts |= {_POS_NAMES[pos]: scores for pos, scores in report["by_pos"].items()}
    parts["not the first sense"] = report["not_first_sense"]
    columns = "precision", "recall", "f1", "first_sense_f1"
    rows = [
        (name, str(scores["targets"]), *(percent(scores[column]) for column in columns))
        for name, scores in parts.items()
        if scores["targets"]
    ]
    write_rows([("", "targets", "precision", "recall", "F1", "first-sense F1"), *rows], out)
    verdicts = "; ".join(f"{name}: {count}" for name, count in report["verdicts"].items())
    out.write(f"\n{verdicts}\n")


def _write_words(report: dict[str, Any], out: TextIO) -> None:
    rows = [("word", "examples", "accuracy", "commonest sense")]
    rows += [
        (word, str(row["examples"]), percent(row["accuracy"]), percent(row["commonest_sense"]))
        for word, row in report["by_word"].items()
    ]
    means = percent(report["mean_accuracy"]), percent(report["mean_commonest_sense"])
    write_rows([*rows, ("mean over words", "", *means)], out)
    scores = (f"{name} {percent(report[name.lower()])}" for name in ("precision", "recall", "F1"))
    out.write(f"\nover all {report['targets']} examples: {', '.join(scores)}\n")
    if report["unknown_senses"]:
        out.write(f"examples whose word or sense the model lacks: {report['unknown_senses']}\n")


def _write_reliability(report: dict[str, Any], out: TextIO) -> None:
    low, high = map(percent, report["f1_interval"])
    out.write(
        f"F1, 95% bootstrap interval: {low} to {high}\n"
        f"calibration error, ten bins: {report['calibration_error']:.3f}\n"
        f"coverage at 90% precision: {percent(report['coverage_at_90_precision'])}\n\n"
    )
    curve = [
        (f"{row['min_confidence']:.2f}", percent(row["coverage"]), percent(row["precision"]))
        for row in report["precision_by_coverage"]
    ]
    write_rows([("min confidence", "coverage", "precision"), *curve], out)
