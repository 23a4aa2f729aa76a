"""The first stage: compiles WordNet, and cuts all text into windows with the tagger's own code."""

import random
import shutil
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from polyseme.encoder import CLASSES
from polyseme.errors import InputError
from polyseme.formats.documents import find_files, read_documents
from polyseme.formats.raganato import POS, Item, LabelledText
from polyseme.inventory.database import key_pos, read_synsets
from polyseme.inventory.definitions import definition
from polyseme.inventory.wordnet import WordNet
from polyseme.spotting.proposals import Proposer
from polyseme.text import function_words
from polyseme.text.passages import Passage, passages
from polyseme.uses import token_span
from training import plain_text
from training.lexicon import compile_lexicon
from training.recipe import Recipe
from training.screening import Screen
from training.tagged import examples, items_within, read_tagged, sense_number, tagged_glosses
from training.windows import NONE, Windows

_MOST_CANDIDATES = 96
_MOST_TAGS = 4
_Spans = dict[tuple[int, int], tuple[tuple[int, ...], list[int]]]
"""Each span's candidate and gold synsets."""


def prepare(recipe: Recipe, work: Path) -> None:
    settings, out, draw = recipe.prepare, work / "prepare", random.Random(recipe.seed)
    source = Path(settings.wordnet)
    compile_lexicon(source, out / "wordnet")
    shutil.copyfile(source / "LICENSE", out / "wordnet/LICENSE")
    wordnet, synsets = WordNet(out / "wordnet"), list(read_synsets(source))
    builder = _Builder(wordnet, Screen(map(Path, settings.tests)))
    for path in settings.tagged:
        before = builder.tally["tags"]
        for text in read_tagged(Path(path), wordnet):
            builder.add_tagged(text)
        if builder.tally["tags"] == before:
            raise InputError(f"{path} has no word with a WordNet 3.0 sense key to train on")
    # With no examples of a word's other senses, a tagged one would take over all its uses.
    for text in chain(
        examples(synsets, wordnet, settings.examples, draw, set(builder.rivals)),
        tagged_glosses(Path(settings.tagged_glosses)) if settings.tagged_glosses else (),
    ):
        builder.add_tagged(text)
    for number, synset in enumerate(synsets):
        if draw.random() < settings.glosses:
            text = f"{synset.words[0].replace('_', ' ')}: {definition(synset.gloss)}"
            builder.add_definition(next(passages(text)), number)
    for text in _untagged(settings.corpora, settings.plain):
        for passage in passages(text):
            if draw.random() < settings.plain_share:
                builder.add_text(passage, LabelledText(text, [], {}))
    builder.windows(len(synsets)).save(out / "windows.npz")
    print(", ".join(f"{count:,} {name}" for name, count in builder.tally.items()))


def _untagged(corpora: str | None, paths: Iterable[str]) -> Iterator[str]:
    yield from plain_text.documents(Path(corpora)) if corpora else ()
    yield from (document.text for document in read_documents(find_files(map(Path, paths))))


class _Builder:
    def __init__(self, wordnet: WordNet, screen: Screen) -> None:
        self._wordnet, self._screen, self._proposer = wordnet, screen, Proposer(wordnet)
        self._vocabulary: dict[str, int] = {}
        self._sets: dict[tuple[int, ...], int] = {}
        names = "words capitals classes spans sets gold".split()
        self._flat = {name: array("i") for name in names}
        self._bounds = [(0, 0)]
        self.tally = Counter[str]()
        self.rivals: set[int] = set()
        """The synsets that a tagged word could have had."""

    def add_tagged(self, text: LabelledText) -> None:
        for passage in passages(text.text):
            self.add_text(passage, text)

    def add_text(self, passage: Passage, text: LabelledText) -> None:
        tokens, synset = passage.tokens, self._wordnet.sense_synset
        # Words that WordNet lacks need their vectors too, since users teach senses for them.
        spans: _Spans = {
            (i, i + 1): ((), [])
            for i, token in enumerate(tokens)
            if token.form.isalpha() and token.form not in function_words.ALWAYS
        }
        for (_, span), proposal in self._proposer.scan(passage):
            spans[span] = tuple(synset[proposal.candidates.senses].tolist()), []
        classes = [NONE] * len(tokens)
        for item in items_within(text, tokens[0].start, tokens[-1].end):
            if not (span := token_span(passage, item.start, item.end)):
                continue
            classes[span[0] : span[1]] = [_class(item, text)] * (span[1] - span[0])
            senses = [sense_number(self._wordnet, key) for key in sorted(item.gold)]
            if None not in senses and senses and "pn" not in item.attributes:
                gold, entry = synset[senses].tolist(), self._wordnet.sense(senses[0])
                rivals = synset[self._wordnet.named(entry.lemma, entry.pos)[0].senses].tolist()
                offered = spans.get(span, ((), []))[0]
                spans[span] = offered if gold[0] in offered else (*rivals, *offered), gold
                self.rivals.update(spans[span][0])
        if spans:
            self._add(passage, passage.capitals(), classes, spans)

    def add_definition(self, passage: Passage, synset: int) -> None:
        count = len(passage.tokens)
        self._add(passage, [False] * count, [NONE] * count, {(0, count): ((), [synset])})

    def windows(self, synsets: int) -> Windows:
        if not self.tally["windows"]:
            raise InputError("the recipe leaves no text to train on")
        flat = {name: np.array(values, np.int32) for name, values in self._flat.items()}
        flat["spans"], flat["gold"] = (
            flat["spans"].reshape(-1, 2),
            flat["gold"].reshape(-1, _MOST_TAGS),
        )
        candidates = np.full((len(self._sets) + 1, _MOST_CANDIDATES), NONE, np.int32)
        for row, own in zip(candidates, self._sets, strict=False):
            row[: len(own)] = own
        tags = flat["gold"][flat["sets"] != NONE, 0]
        counts = np.bincount(tags[tags != NONE], minlength=synsets)
        bounds = np.array(self._bounds).T
        return Windows(list(self._vocabulary), candidates, counts, *bounds, **flat)

    def _add(
        self, passage: Passage, capitals: list[bool], classes: list[int], spans: _Spans
    ) -> None:
        tokens, flat, known = passage.tokens, self._flat, self._vocabulary
        if not self._screen.passes(" ".join(token.text for token in tokens)):
            self.tally["windows screened out"] += 1
            return
        flat["words"].extend(known.setdefault(token.text, len(known)) for token in tokens)
        flat["capitals"].extend(capitals)
        flat["classes"].extend(classes)
        for span, (candidates, gold) in spans.items():
            own = tuple(dict.fromkeys(candidates))[:_MOST_CANDIDATES]
            flat["spans"].extend(span)
            flat["sets"].append(self._sets.setdefault(own, len(self._sets)) if own else NONE)
            flat["gold"].extend((gold + [NONE] * _MOST_TAGS)[:_MOST_TAGS])
        self._bounds.append((len(flat["words"]), len(flat["sets"])))
        tags = sum(bool(candidates and gold) for candidates, gold in spans.values())
        self.tally.update(windows=1, tokens=len(tokens), tags=tags)


def _class(item: Item, text: LabelledText) -> int:
    if "pn" in item.attributes:
        return CLASSES.index("name")
    if item.gold:
        key = min(item.gold)
        return CLASSES.index(key_pos(key)) if "%" in key else NONE
    # Where only verbs are tagged, any other content word may be a name or a function word.
    pos = item.attributes.get("pos")
    unsure = pos in POS and (pos != "VERB" or text.attributes.get("part") != "brownv")
    return (
        NONE
        if unsure and item.attributes.get("lemma") not in ("be", "have", "do", "not")
        else CLASSES.index("other")
    )
