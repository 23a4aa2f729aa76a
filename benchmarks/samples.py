"""Published lexical samples, as lists of examples, by word."""

import json
import re
from difflib import SequenceMatcher
from pathlib import Path
from xml.etree import ElementTree

from polyseme.errors import InputError
from polyseme.examples import Example
from polyseme.formats.examples import read_examples
from polyseme.formats.senseval import read_senseval
from polyseme.language import Language, open_language
from polyseme.learning.lessons import locate
from training.practice import Sample


def twa(data: Path) -> Sample:
    # A label is `word%sense`, and in three the word is misspelt.
    return {
        path.stem: [e._replace(sense=e.sense.partition("%")[2]) for e, _ in read_senseval(path)]
        for path in sorted(data.glob("twa/*.test"))
    }


def senseval(corpora: Path) -> Sample:
    """Hard, interest, line and serve, from NLTK's `corpora` folder."""
    return {
        path.stem: [example for example, _ in read_senseval(path)]
        for path in sorted(corpora.glob("senseval/*.pos"))
    }


def semeval2010(data: Path) -> Sample:
    """Task 14's test set, under keys such as `body.n`. It marks the sentence but not the word."""
    folder, english, sample = data / "wsi_semeval2010", open_language(), {}
    gold = dict(line.split()[1:] for line in (folder / "all.key").read_text("utf-8").splitlines())
    for path in sorted(folder.glob("test_data/*/*.xml")):
        for item in ElementTree.parse(path).getroot():
            before, sentence, after = item.text or "", item[0].text, item[0].tail or ""
            example = Example(path.stem[:-2], gold[item.tag], sentence, origin=item.tag)
            start, end = (len(before) + 1 + offset for offset in _span(example, english))
            example = example._replace(text=f"{before} {sentence} {after}", start=start, end=end)
            sample.setdefault(path.stem, []).append(example)
    return sample


def _span(example: Example, language: Language) -> tuple[int, int]:
    """The word's first use or, where it is misspelt, the token most like it."""
    try:
        return locate(example, language)[0]
    except InputError:
        tokens = language.tokenize(example.text)
        return max(tokens, key=lambda t: SequenceMatcher(None, t.form, example.word).ratio())[:2]


def coarse(data: Path, part: str, shots: int | None = None, draw: int = 1) -> Sample:
    """CoarseWSD-20's "train" or "test" part, or one of its three draws of `shots` a sense."""
    sample: Sample = {}
    for whole in sorted(data.glob("coarsewsd20/CoarseWSD-20/*/")):
        word, names = whole.name, json.loads((whole / "classes_map.txt").read_text("utf-8"))
        folder = (
            data / f"coarsewsd20/CoarseWSD-20_nshot/set{draw}/{word}_{shots}" if shots else whole
        )
        if not folder.exists():  # some words have too few examples of a sense
            continue
        lines, labels = (
            (folder / f"{part}.{kind}.txt").read_text("utf-8").rstrip("\n").split("\n")
            for kind in ("data", "gold")
        )
        for line, label in zip(lines, labels, strict=True):
            index, text = line.split("\t", 1)
            tokens = text.split(" ")
            start = sum(len(token) + 1 for token in tokens[: int(index)])
            example = Example(word, names[label], text, start, start + len(tokens[int(index)]))
            sample.setdefault(word, []).append(example)
    return sample


def chinese(data: Path) -> Sample:
    """The training part of SemEval-2007 task 5."""
    sample: Sample = {}
    for example in read_examples(data / "zh_semeval2007_t5/train.senseid.conllu"):
        sample.setdefault(example.word, []).append(example)
    return sample


def acronyms(data: Path, part: str, language: str = "english") -> Sample:
    """The "train" or "dev" part. Items whose sentence lacks the acronym are left out."""
    sample: Sample = {}
    for item in json.loads((data / f"acronyms/{language}/{part}.json").read_text("utf-8")):
        word, text = item["acronym"], item["sentence"]
        if found := re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text):
            sample.setdefault(word, []).append(Example(word, item["label"], text, *found.span()))
    return sample
