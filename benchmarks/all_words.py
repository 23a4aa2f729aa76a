"""Accuracy on the Raganato sets: `python -m benchmarks.all_words DATA`."""

import json
from pathlib import Path
from unittest.mock import patch

import typer

import polyseme
from benchmarks import command
from polyseme.evaluation.all_words import evaluate
from polyseme.formats.raganato import read_raganato
from polyseme.methods.encoder import EncoderMethod

SETS = ("semeval2007", "senseval2", "senseval3", "semeval2013", "semeval2015", "ALL")


def main(data: Path) -> None:
    print("| set | targets | first sense | targets given | raw text |\n|---|---|---|---|---|")
    for name in SETS:
        given, raw = (
            json.loads(
                command.polyseme("evaluate", data / "raganato" / name, "--format=json", *mode)
            )
            for mode in ([], ["--raw"])
        )
        scores = (f"{100 * f1:.1f}" for f1 in (given["first_sense_f1"], given["f1"], raw["f1"]))
        print("|", " | ".join([name, str(given["targets"]), *scores]), "|")
    for mode in [], ["--raw"]:
        print(f"\n{command.polyseme('evaluate', data / 'raganato/ALL', *mode)}")
    with patch.object(EncoderMethod, "_repeats", lambda *_: ()):
        report = evaluate(polyseme.load(), read_raganato(data / "raganato/ALL"))
    print("ALL, targets given, with no second pass for repeated words:", report["verdicts"])


if __name__ == "__main__":
    typer.run(main)
