"""Lexical samples as lists of examples, by word."""

import json
import random
import re
from difflib import SequenceMatcher
from pathlib import Path
from statistics import mode
from xml.etree import ElementTree

from polyseme.errors import InputError
from polyseme.examples import Example
from polyseme.formats.examples import read_examples
from polyseme.formats.senseval import read_senseval
from polyseme.language import Language, open_language
from polyseme.learning.corpus import context
from polyseme.learning.lessons import locate
from training.masc import read_masc

Sample = dict[str, list[Example]]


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


def masc(folder: Path) -> Sample:
    """Nouns and verbs in context, with NOAD senses, under keys such as `bank.n`."""
    sample: Sample = {}
    for text, items, _ in read_masc(folder):
        for start, end, word, _ in items:
            if word.get("pos") in ("NOUN", "VERB"):
                example = Example(word["lemma"], word["sense"], *context(text, start, end))
                sample.setdefault(f"{word['lemma']}.{word['pos'][0].lower()}", []).append(example)
    return sample


def pseudowords(sample: Sample, count: int, most: int = 60) -> Sample:
    """Made-up names and acronyms, each in place of two or three words in their commonest sense."""
    draw, made = random.Random(0), {}
    for number in range(count):
        word = "".join(draw.choice("bdfgklmnprstvz") + draw.choice("aeiou") for _ in range(3))
        word = (word, word.title(), word[::2].upper())[number % 3]
        made[word] = []
        for key in draw.sample(sorted(sample), draw.choice([2, 2, 3])):
            own = commonest(sample[key])
            drawn = draw.sample(own, min(len(own), draw.randint(most // 3, most)))
            made[word] += [_respelled(example, word, key) for example in drawn]
    return made


def grafts(sample: Sample, count: int, most: int = 60) -> Sample:
    """Words in their commonest sense, each with another word's uses as a sense that is new."""
    draw, made = random.Random(0), {}
    keys = draw.sample(sorted(sample), count)
    for host, guest in zip(keys, keys[1:] + keys[:1], strict=True):
        old, new = commonest(sample[host]), commonest(sample[guest])
        drawn = draw.sample(new, min(len(new), draw.randint(most // 5, most)))
        made[host] = draw.sample(old, min(len(old), most))
        made[host] += [_respelled(example, old[0].word, guest) for example in drawn]
    return made


def commonest(examples: list[Example]) -> list[Example]:
    """Those of the commonest sense."""
    sense = mode(example.sense for example in examples)
    return [example for example in examples if example.sense == sense]


def _respelled(example: Example, word: str, sense: str) -> Example:
    text = example.text[: example.start] + word + example.text[example.end :]
    return Example(word, sense, text, example.start, example.start + len(word))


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
