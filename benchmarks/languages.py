"""Learning in Chinese and Spanish: `python -m benchmarks.languages DATA [--encoder NAME]`."""

import gzip
import re
from pathlib import Path

import numpy as np
import typer

import polyseme
from benchmarks import samples
from benchmarks.own_senses import acronym_splits
from polyseme.evaluation.lexical_sample import as_items, evaluate
from polyseme.formats.senseval import read_senseval


def report(name: str, results: list[dict]) -> None:
    accuracy, baseline = (
        100 * np.mean([result[key] for result in results])
        for key in ("mean_accuracy", "mean_commonest_sense")
    )
    error = np.mean([result["calibration_error"] for result in results])
    print(f"{name}: {accuracy:.1f}, commonest sense {baseline:.1f}, calibration error {error:.3f}")


def peoples_daily(data: Path, test: list[str]) -> list[str]:
    """Unsegmented, and without the paragraphs that hold a test sentence."""
    with gzip.open(data / "zh_peoples_daily/199801.txt.gz", "rt", encoding="utf-8") as lines:
        texts = [re.sub(r"^\S+|/\S+|[\[\s]", "", line) for line in lines]
    clauses = {c for text in test for c in re.findall(r"\w{10,}", text)}
    return [text for text in texts if clauses.isdisjoint(re.findall(r"\w{10,}", text))]


def main(data: Path, encoder: str | None = None) -> None:
    folder, cilin = data / "zh_semeval2007_t5", data / "zh_cilin/cilin_ex.txt"
    test = read_senseval(folder / "Chinese_test_pos.xml")
    corpus = peoples_daily(data, [example.text for example, _ in test])
    options = {
        "examples alone": {},
        "with Cilin": {"thesaurus": cilin},
        "with Cilin and a corpus": {"thesaurus": cilin, "corpus": corpus},
    }
    for name, given in {"with the encoder": {}}.items() if encoder else options.items():
        tagger = polyseme.learn(
            folder / "train.senseid.conllu", language="zh", encoder=encoder, **given
        )
        report(f"Chinese, {name}", [evaluate(tagger, test)])
    results = []
    for train, held, _ in acronym_splits(samples.acronyms(data, "dev", "spanish")):
        tagger = polyseme.learn(train, language="es", encoder=encoder)
        results.append(evaluate(tagger, as_items(held)))
    report("Spanish acronyms, 3 examples", results)


if __name__ == "__main__":
    typer.run(main)
