"""Text whose words have WordNet senses: corpora, WordNet's own examples, and tagged glosses."""

import gzip
import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from random import Random
from xml.etree import ElementTree

from polyseme.errors import InputError
from polyseme.formats.documents import read_documents
from polyseme.formats.raganato import Item, LabelledText, read_raganato, spaced
from polyseme.formats.reading import InputFormat, format_of
from polyseme.formats.records import find_field
from polyseme.inventory.database import SynsetRecord, key_lemma, key_pos
from polyseme.inventory.wordnet import WordNet
from polyseme.spotting.proposals import Proposer
from polyseme.text.passages import passages

_NO_SENSE = "purposefully_ignored%0:00:00::"


def sense_number(wordnet: WordNet, key: str) -> int | None:
    """Some corpora write a satellite adjective's key as a head's."""
    if re.search("%[1-5]:", key):
        for entry in wordnet.named(key_lemma(key), key_pos(key)):
            for sense in entry.senses:
                if wordnet.keys[sense] in (key, key.replace("%3:", "%5:")):
                    return sense
    return None


def items_within(text: LabelledText, start: int, end: int) -> list[Item]:
    """Those that overlap these characters."""
    first = bisect_right(text.items, start, key=lambda item: item.end)
    return text.items[first : bisect_left(text.items, end, key=lambda item: item.start)]


def read_tagged(path: Path, wordnet: WordNet) -> Iterator[LabelledText]:
    """A Raganato set, or JSON Lines whose `targets` each have a sense key as their `sense`."""
    if format_of(path) is not InputFormat.JSONL:
        yield from read_raganato(path)
        return
    for number, document in enumerate(read_documents([path]), 1):
        place = f"{path}: record {number}"
        if not document.targets:
            raise InputError(f'{place} has no "targets"')
        items, records = [], document.fields[find_field(document.fields, "targets")]
        for target, given in zip(document.targets, records, strict=True):
            key = given.get(find_field(given, "sense"))
            if (
                not isinstance(key, str)
                or sense_number(wordnet, key := key.strip().lower()) is None
            ):
                raise InputError(f'{place}: "sense" must be a WordNet 3.0 sense key, not {key!r}')
            items.append(Item(target.start, target.end, {}, frozenset([key])))
        yield LabelledText(document.text, sorted(items, key=lambda item: item.start), {})


def examples(
    synsets: Iterable[SynsetRecord],
    wordnet: WordNet,
    share: float,
    draw: Random,
    always: Container[int],
) -> Iterator[LabelledText]:
    """Each quoted example of a gloss, tagged at the longest form of one of its synset's words."""
    proposer = Proposer(wordnet)
    for number, synset in enumerate(synsets):
        for text in re.findall('"([^"]+)"', synset.gloss):
            if share < 1 and number not in always and draw.random() >= share:
                continue
            found = [
                Item(use.start, use.end, {}, frozenset([wordnet.keys[s]]))
                for passage in passages(text)
                for use, proposal in proposer.scan(passage)
                for s in proposal.candidates.senses
                if wordnet.sense_synset[s] == number
            ]
            if found:
                yield LabelledText(text, [max(found, key=lambda item: item.end - item.start)], {})


def tagged_glosses(folder: Path) -> Iterator[LabelledText]:
    """The definitions, with the single words that the Gloss Corpus's annotators tagged."""
    for path in sorted(folder.glob("*.xml.gz")):
        with gzip.open(path) as file:
            definitions = ElementTree.parse(file).iter("def")
        for definition in definitions:
            elements = [each for each in definition.iter() if each.tag in ("wf", "cf")]
            words = ["".join(each.itertext()).strip() for each in elements]
            text, items = "", []
            for element, (gap, word) in zip(elements, spaced(words), strict=True):
                text += gap + word
                keys = frozenset(each.attrib["sk"] for each in element.findall("id")) - {_NO_SENSE}
                if word and keys and (element.tag, element.get("tag")) == ("wf", "man"):
                    items.append(Item(len(text) - len(word), len(text), {}, keys))
            if items:
                yield LabelledText(text, items, {})
