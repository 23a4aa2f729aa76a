"""Words to practise on: MASC's, and made-up ones that borrow the uses of real ones."""

import random
from pathlib import Path
from statistics import mode

from polyseme.examples import Example
from polyseme.language import Language, open_language
from polyseme.learning.corpus import context
from polyseme.learning.learners import learner_class
from polyseme.methods.learner import Learner, Sources
from polyseme.uses import Use, use_at
from training.masc import read_masc

Sample = dict[str, list[Example]]
"""Labelled examples, by word."""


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
            made[word] += [respelled(example, word, key) for example in drawn]
    return made


def grafts(sample: Sample, count: int, most: int = 60) -> Sample:
    """Words in their commonest sense, each with another word's uses as a sense that is new."""
    draw, made = random.Random(0), {}
    keys = draw.sample(sorted(sample), count)
    for host, guest in zip(keys, keys[1:] + keys[:1], strict=True):
        old, new = commonest(sample[host]), commonest(sample[guest])
        drawn = draw.sample(new, min(len(new), draw.randint(most // 5, most)))
        made[host] = draw.sample(old, min(len(old), most))
        made[host] += [respelled(example, old[0].word, guest) for example in drawn]
    return made


def commonest(examples: list[Example]) -> list[Example]:
    """Those of the commonest sense."""
    sense = mode(example.sense for example in examples)
    return [example for example in examples if example.sense == sense]


def respelled(example: Example, word: str, sense: str) -> Example:
    text = example.text[: example.start] + word + example.text[example.end :]
    return Example(word, sense, text, example.start, example.start + len(word))


def default_learner(method: str, language: Language) -> Learner:
    kind = learner_class(method)
    return kind.create(kind.presets["default"], language, Sources())


def posed(
    examples: list[Example], method: str, code: str = "en"
) -> tuple[list[Use], str, Learner, Language]:
    """What `discover` takes."""
    language = open_language(code)
    uses = [use_at(e.text, e.start, e.end, language.tokenize) for e in examples]
    return uses, examples[0].word, default_learner(method, language), language
