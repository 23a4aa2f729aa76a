"""Turns SemCor into labelled proposals for the spotter."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from polyseme.formats.raganato import POS, Item, LabelledText
from polyseme.inventory.wordnet import WordNet
from polyseme.spotting.proposals import Proposal, Proposed, Proposer
from polyseme.text import function_words
from polyseme.text.passages import Passage, passages
from training.tagged import items_within

NO_SENSE = -1
UNKNOWN = -2
_NAME_CLASSES = {
    "person": ("noun.person",),
    "location": ("noun.location", "noun.object"),
    "group": ("noun.group",),
}


class LabelledPassage(NamedTuple):
    passage: Passage
    proposed: list[Proposed]
    labels: list[int]
    """For each proposal, the index of the right reading, NO_SENSE or UNKNOWN."""


def label_passages(
    text: LabelledText, shown: str, wordnet: WordNet, proposer: Proposer
) -> Iterator[LabelledPassage]:
    """`shown` is the text, perhaps in another letter case."""
    for passage in passages(shown):
        proposed = proposer.scan(passage)
        labels = []
        for use, proposal in proposed:
            (first, end), start, stop = use.span, use.start, use.end
            items = items_within(text, start, stop)
            span = _Span(start, stop, text.text[start:stop], end - first > 1)
            # Where only the verbs are tagged, only their multiwords can be judged without bias.
            judged = text.attributes.get("part") != "brownv" or (
                span.multiword
                and items[0].gold
                and all(r.entry.pos == "v" for r in proposal.readings)
            )
            labels.append(_label(span, items, proposal, wordnet) if judged else UNKNOWN)
        if any(label != UNKNOWN for label in labels):
            yield LabelledPassage(passage, proposed, labels)


class _Span(NamedTuple):
    start: int
    end: int
    text: str
    multiword: bool


def _label(span: _Span, items: list[Item], proposal: Proposal, wordnet: WordNet) -> int:
    item = items[0]
    exact = (item.start, item.end) == (span.start, span.end)
    proper = any(reading.proper for reading in proposal.readings)
    if name := item.attributes.get("pn") if len(items) == 1 else None:
        return _label_in_name(name, exact, span.multiword, proposal, wordnet)
    if exact and item.gold:
        return _reading_with(proposal, lambda sense: wordnet.keys[sense] in item.gold)
    if span.multiword and len(items) > 1:
        return NO_SENSE
    if item.gold:  # a word inside a multiword is judged only where the multiword is rejected
        return NO_SENSE if span.multiword else UNKNOWN
    # An untagged word is a function word, or a content word whose sense WordNet 1.6 lacked.
    words = proposal.written.split("_")
    if item.attributes["pos"] not in POS or words[0] in function_words.SOMETIMES:
        return UNKNOWN if span.multiword and exact and words[-1] != "to" else NO_SENSE
    symbol = len(span.text) == 1 or (span.text.isupper() and not proper)
    return NO_SENSE if symbol and exact else UNKNOWN


def _label_in_name(
    kind: str, exact: bool, multiword: bool, proposal: Proposal, wordnet: WordNet
) -> int:
    """SemCor tags a name only by its kind where WordNet 1.6 lacked it. WordNet 3.0 has more."""

    def is_the_entry(sense: int) -> bool:
        lexname = wordnet.lexnames[wordnet.synset_lexname[wordnet.sense_synset[sense]]]
        return wordnet.sense_proper[sense] and lexname in _NAME_CLASSES.get(kind, ())

    reading = _reading_with(proposal, is_the_entry)
    # A surname is shared by many, while a full name is likely the listed person's.
    found = reading != UNKNOWN and (multiword if kind == "person" else exact)
    return reading if found else NO_SENSE


def _reading_with(proposal: Proposal, fits: Callable[[int], bool]) -> int:
    fitting = (i for i, reading in enumerate(proposal.readings) if any(map(fits, reading.senses)))
    return next(fitting, UNKNOWN)
