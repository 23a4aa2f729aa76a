from pathlib import Path
from typing import Annotated, TextIO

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
    NewModelFolder,
    Preset,
    Scheduler,
    SkipBad,
    TextField,
    Thesaurus,
    Workers,
    open_documents,
    read_setting,
)
from polyseme.cli.output import open_output
from polyseme.formats.documents import Reading, find_files
from polyseme.formats.examples import read_examples
from polyseme.formats.table import percent, printable, write_rows
from polyseme.learning.feedback import Feedback
from polyseme.learning.learners import HYBRID
from polyseme.store import check_destination

_SUSPECTS_SHOWN = 5


def learn(
    examples: Annotated[
        Path, typer.Argument(help="CSV, TSV, xlsx or JSONL, with the columns word, sense and text.")
    ],
    output: NewModelFolder,
    method: Methods = None,
    corpus: Annotated[
        list[Path] | None, typer.Option(help="Unlabelled text: a file or folder. Can be repeated.")
    ] = None,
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
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Learn your own senses from a few examples of each."""
    check_destination(output)
    reading = Reading(input_format, text_field, lines, encoding, skip_bad)
    settings = dict(map(read_setting, changes or ()))
    with open_documents(find_files(corpus or [], reading), reading) as documents:
        tagger = polyseme.learn(
            read_examples(examples, encoding),
            method=method or HYBRID,
            corpus=documents if corpus else None,
            thesaurus=thesaurus,
            language=language,
            encoder=encoder,
            preset=preset,
            settings=settings,
            workers=workers,
            scheduler=scheduler,
        )
    tagger.save(output)
    with open_output() as out:
        _write_feedback(tagger.feedback, bool(corpus), out)
    typer.echo(f"Saved the model in {output}", err=True)


def _write_feedback(feedback: list[Feedback], corpus: bool, out: TextIO) -> None:
    rows = [("word", "senses", "examples", "corpus uses", "cross-validated accuracy")]
    rows += [
        (f.word, str(f.senses), str(f.examples), str(f.unlabelled), percent(f.accuracy))
        for f in feedback
    ]
    write_rows((row if corpus else row[:3] + row[4:] for row in rows), out)
    notes = []
    for word in feedback:
        notes += [
            f"{s.origin}: labelled {s.labelled!r}, but looks like {s.looks_like!r}"
            for s in word.suspects[:_SUSPECTS_SHOWN]
        ]
        if (more := len(word.suspects) - _SUSPECTS_SHOWN) > 0:
            notes.append(f"{word.word}: {more} more examples look mislabelled")
        if word.repeats:
            rows_named = ", ".join(word.repeats[:_SUSPECTS_SHOWN]) + ", ..." * (
                len(word.repeats) > _SUSPECTS_SHOWN
            )
            notes.append(f"{rows_named}: {word.word!r} is there more than once; add start and end")
        notes += [
            f"{word.word}: is {name!r} meant to be {name[:-1]!r}?" for name in word.lookalikes
        ]
        if corpus and not word.unlabelled:
            notes.append(f"{word.word}: the corpus never uses it")
        if word.needs_examples:
            notes.append(
                f"{word.word}: add examples of {', '.join(map(repr, word.needs_examples))}"
            )
    out.writelines(["\n" * bool(notes), *(f"{printable(note)}\n" for note in notes)])
