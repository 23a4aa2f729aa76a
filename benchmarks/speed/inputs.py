"""What the jobs run on, made from NLTK's corpora. `times` multiplies the usual size."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.samples import twa
from polyseme.formats.raganato import read_raganato
from polyseme.language import open_language

SENTENCE = "The river burst its banks, and the banks raised their rates."
SHORT_TEXTS = 10_000
CUSTOM_WORDS = 50
CORPUS_WORDS = 2_000_000
INDUCED = "plant"

_NOVELS = "chesterton-thursday", "austen-emma", "melville-moby_dick", "edgeworth-parents"
_PROSE = "gutenberg/*.txt", "abc/*.txt", "state_union/*.txt", "inaugural/*.txt"
_EXAMPLES_A_SENSE = 3
_WORD = re.compile(r"(?<![\w'-])[a-z]{4,}(?![\w'-])")

Gold = dict[tuple[int, int, int], frozenset[str]]
"""The right senses, by document, start and end."""


class Texts(NamedTuple):
    texts: list[str]
    gold: Gold | None = None


def write_lines(path: Path, records: Iterable[object]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def all_words(data: Path) -> Texts:
    texts = read_raganato(data / "raganato/ALL")
    items = ((number, item) for number, text in enumerate(texts) for item in text.items)
    gold = {(number, item.start, item.end): item.gold for number, item in items if item.gold}
    return Texts([text.text for text in texts], gold)


def induced_word(data: Path) -> Texts:
    """TWA's uses of it, none of which are in the corpus."""
    uses = twa(data)[INDUCED]
    gold = {(i, use.start, use.end): frozenset([use.sense]) for i, use in enumerate(uses)}
    return Texts([use.text for use in uses], gold)


def short_texts(corpora: Path, times: int) -> Texts:
    """Tweets, lines of reviews, bug titles, overheard remarks and questions."""
    tweets = _read(corpora, "twitter_samples/*.json")
    lines = [json.loads(line)["text"] for text in tweets for line in text.splitlines()]
    for text in _read(corpora, "pros_cons/Integrated*.txt", "webtext/*.txt", "qc/*.txt"):
        lines += re.sub(r"(?m)</?(Pros|Cons)>|^[A-Z]+:[a-z]+ ", "", text).splitlines()
    distinct = sorted({line.strip() for line in lines if 0 < len(line.split()) <= 40})
    random.Random(0).shuffle(distinct)
    return Texts(list(islice(cycle(distinct), SHORT_TEXTS * times)))


def novel(corpora: Path, times: int) -> Texts:
    """One document: the first novel, and as much of the others as its size needs."""
    novels = list(_read(corpora, *(f"gutenberg/{name}.txt" for name in _NOVELS)))
    pieces = cycle(re.findall(r"\S+\s*", "\n\n".join(novels)))
    return Texts(["".join(islice(pieces, len(novels[0].split()) * times))])


class Pseudowords:
    """Made-up words, each in place of two real ones, which are its senses."""

    def __init__(self, corpora: Path, count: int, commonest: int | None = None, tests: int = 5):
        """The real words are drawn from the `commonest`, and each has that many `tests`."""
        prose = " ".join(" ".join(_read(corpora, *_PROSE)).split())
        self._sentences = list(dict.fromkeys(re.split(r"(?<=[a-z][.!?]) ", prose)))
        uses = defaultdict(list)
        for sentence in self._sentences:
            for found in _WORD.finditer(sentence) if 40 < len(sentence) < 300 else ():
                uses[found[0]].append(found)
        english, draw = open_language(), random.Random(0)
        counts = Counter({word: len(own) for word, own in uses.items() if english.terms(word)[0]})
        size = _EXAMPLES_A_SENSE + tests
        real = draw.sample([w for w, n in counts.most_common(commonest) if n >= size], 2 * count)
        self.names = {word: _made_up(i // 2) for i, word in enumerate(real)}
        # Numbered, since a sense's name is read as its definition.
        self._senses = {word: str(1 + i % 2) for i, word in enumerate(real)}
        self._uses = {word: draw.sample(uses[word], size) for word in real}

    def examples(self) -> Iterator[dict[str, str]]:
        for word, uses in self._uses.items():
            for use in uses[:_EXAMPLES_A_SENSE]:
                yield {
                    "word": self.names[word],
                    "sense": self._senses[word],
                    "text": self._hide(use),
                }

    def tests(self, only: str | None = None) -> Texts:
        words = [word for word, name in self.names.items() if only in (None, name)]
        uses = [use for word in words for use in self._uses[word][_EXAMPLES_A_SENSE:]]
        gold = {
            (i, use.start(), use.start() + len(self.names[use[0]])): frozenset(
                [self._senses[use[0]]]
            )
            for i, use in enumerate(uses)
        }
        return Texts(list(map(self._hide, uses)), gold)

    def corpus(self, words: int) -> Iterator[str]:
        """Documents of 20 sentences. Past some 3M words, the text repeats."""
        real = re.compile(rf"\b(?:{'|'.join(self.names)})\b")
        sentences = self._sentences
        documents = [" ".join(sentences[i : i + 20]) for i in range(0, len(sentences), 20)]
        random.Random(0).shuffle(documents)
        for text in cycle(real.sub(lambda found: self.names[found[0]], d) for d in documents):
            yield text
            if (words := words - text.count(" ") - 1) <= 0:
                return

    def _hide(self, use: re.Match[str]) -> str:
        return use.string[: use.start()] + self.names[use[0]] + use.string[use.end() :]


def _made_up(number: int) -> str:
    syllables = [consonant + vowel for consonant in "bdfgklmnpt" for vowel in "aiou"]
    return "z" + "".join(syllables[number // 40**place % 40] for place in range(3))


def _read(corpora: Path, *patterns: str) -> Iterator[str]:
    for pattern in patterns:
        for path in sorted(corpora.glob(pattern)):
            yield path.read_text("latin-1")
