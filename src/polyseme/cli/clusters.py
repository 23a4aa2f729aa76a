"""The commands that show, revise and write out the senses of a model made by `induce`."""

from pathlib import Path
from typing import Annotated

import typer

import polyseme
from polyseme.cli.options import Encoding, ListFormat, ListFormatOption
from polyseme.cli.output import open_output
from polyseme.errors import InputError
from polyseme.files import check_output
from polyseme.formats.examples import read_examples
from polyseme.formats.jsonl import dumps, sense_record
from polyseme.formats.table import printable, write_rows
from polyseme.induction.clusters import wordnet_note
from polyseme.induction.induced import InducedTagger
from polyseme.store import check_destination, model_files

app = typer.Typer(no_args_is_help=True, help="Revise or write out the senses that `induce` found.")

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A model made by `induce`.")]
Copy = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="DIR", help="Save it here. Default: in place."),
]


@app.command()
def show(model: Folder, output_format: ListFormatOption = ListFormat.TABLE) -> None:
    """Show each sense's share, words, typical sentences and nearest WordNet sense."""
    write_summary(_open(model), output_format)


@app.command()
def rename(model: Folder, sense: str, name: str, output: Copy = None) -> None:
    """Give a sense another name."""
    _save(_open(model, output).rename(sense, name), output or model)


@app.command()
def merge(
    model: Folder,
    senses: list[str],
    name: Annotated[str | None, typer.Option(help="Default: the first sense's.")] = None,
    output: Copy = None,
) -> None:
    """Make one sense of several."""
    _save(_open(model, output).merge(*senses, name=name), output or model)


@app.command()
def label(model: Folder, examples: Path, output: Copy = None, encoding: Encoding = "utf-8") -> None:
    """Name the senses from an examples file."""
    _save(_open(model, output).label(read_examples(examples, encoding)), output or model)


@app.command()
def export(
    model: Folder, file: Annotated[Path, typer.Argument(help="CSV, TSV, xlsx or JSONL.")]
) -> None:
    """Write the sampled uses as an examples file, to correct and `learn` from."""
    _open(model).export(file)


@app.command()
def report(model: Folder, file: Path) -> None:
    """Write a web page with a map of the uses, and a concordance for each sense."""
    induced = _open(model)
    check_output(file, model_files(model))
    induced.report(file)


def write_summary(induced: InducedTagger, output_format: ListFormat) -> None:
    with open_output() as out:
        if output_format is ListFormat.TABLE:
            out.write(f"{printable(induced.word)}: {induced.extent}\n")
        for cluster in induced.clusters:
            if output_format is ListFormat.JSONL:
                record = {"word": induced.word, "sense": cluster.name} | cluster._asdict()
                del record["name"]
                record["wordnet"] = cluster.wordnet and sense_record(cluster.wordnet)
                out.write(dumps(record | {"exact": induced.exact}) + "\n")
                continue
            count = f"{'about ' * (not induced.exact)}{cluster.occurrences:,}"
            out.write(f"\n{printable(cluster.name)}  {cluster.share:.1%} ({count})\n")
            rows = [
                ("words", ", ".join(cluster.words)),
                ("WordNet", wordnet_note(cluster, induced.language)),
                *(("typical" * (not i), text) for i, text in enumerate(cluster.sentences)),
            ]
            write_rows((("", *row) for row in rows if row[1]), out)


def save(induced: InducedTagger, folder: Path) -> None:
    induced.save(folder)
    for note in induced.notes:
        typer.echo(f"Note: {note}", err=True)


def _open(model: Path, output: Path | None = None) -> InducedTagger:
    if output:
        check_destination(output)
    tagger = polyseme.load(model)
    if not isinstance(tagger, InducedTagger):
        raise InputError(f"{model}: this model was made by `learn`, not by `induce`")
    return tagger


def _save(induced: InducedTagger, folder: Path) -> None:
    save(induced, folder)
    names = ", ".join(map(printable, induced.senses(induced.word)))
    typer.echo(f"Saved the model in {folder}, with the senses {names}", err=True)
