from typing import Annotated

import typer

import polyseme
from polyseme.cli.options import Coarse, ListFormat, ListFormatOption, ModelFolder
from polyseme.cli.output import open_output
from polyseme.errors import InputError
from polyseme.formats.jsonl import dumps, sense_record
from polyseme.formats.table import meaning, write_rows
from polyseme.inventory import open_wordnet


def senses(
    word: Annotated[list[str], typer.Argument(help="A word or a multiword, inflected or not.")],
    model: ModelFolder = None,
    coarse: Coarse = False,
    output_format: ListFormatOption = ListFormat.TABLE,
) -> None:
    """List a word's senses, the commonest of each part of speech first."""
    written = " ".join(word)
    if model:
        found = polyseme.load(model).senses(written, coarse=coarse)
    else:
        wordnet = open_wordnet()
        found = wordnet.lookup_groups(written) if coarse else wordnet.lookup(written)
    if not found:
        raise InputError(f"no senses for {written!r}")
    with open_output() as out:
        if output_format is ListFormat.JSONL:
            out.writelines(dumps(sense_record(sense)) + "\n" for sense in found)
        elif coarse:
            members = [
                (group * (sense == group), sense, meaning(sense))
                for group in found
                for sense in group.members
            ]
            write_rows([("group", "sense", "meaning"), *members], out)
        elif not found[0].synset:
            write_rows([("sense", "meaning"), *((sense, meaning(sense)) for sense in found)], out)
        else:
            rows = [
                (sense, str(sense.synset), str(sense.lexname), meaning(sense)) for sense in found
            ]
            write_rows([("sense", "synset", "class", "meaning"), *rows], out)
