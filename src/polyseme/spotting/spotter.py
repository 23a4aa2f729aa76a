"""Chooses among the proposed spans with a small network trained on SemCor."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from polyseme.encoder import open_session
from polyseme.inventory.tables import Strings, mapped
from polyseme.inventory.wordnet import WordNet
from polyseme.methods.encoder import EncoderMethod
from polyseme.occurrences import Occurrences
from polyseme.results import Target
from polyseme.spotting.features import Features
from polyseme.spotting.proposals import Proposal, Proposed, Proposer, batch, written
from polyseme.spotting.respelling import Respeller
from polyseme.text import function_words
from polyseme.text.passages import Case, Passage, passages
from polyseme.text.tokens import tokenize
from polyseme.uses import Use

# The probability that a span needs to be kept. Chosen on held-out SemCor and SemEval-2007.
MULTIWORD = 0.7
PHRASAL_VERB = 0.8
FUNCTION_WORD = 0.3
CONTENT_WORD = 0.15
# SemCor takes "located" as an adjective, and "cows" as a lemma, more readily than later corpora.
INFLECTED_ODDS = 4.0


class WordNetSpotter:
    def __init__(self, folder: Path, wordnet: WordNet, method: EncoderMethod) -> None:
        self._session = open_session(folder / "spotter.onnx")
        self._usage_keys = Strings(folder / "usage_keys.npy")
        self._usage_counts = mapped(folder / "usage_counts.npy")
        self._proposer = Proposer(wordnet)
        self._respeller = Respeller(wordnet)
        self._features = Features(wordnet, method, self._usage)

    def passages(self, text: str) -> Iterator[Passage]:
        return passages(text)

    def find(self, passages: Sequence[Passage]) -> Occurrences | None:
        for passage in passages:
            self._respeller.respell(passage)
        proposed = [each for passage in passages for each in self._proposer.scan(passage)]
        if not proposed:
            return None
        everything = batch(proposed)
        by_span = everything.readings_by_span
        odds = self._odds(proposed, everything)
        # A capital inside a sentence does not start a verb: "met Sue in Reading".
        verbs = np.array([r.entry.pos == "v" for _, p in proposed for r in p.readings])
        odds[verbs & by_span.spread(np.array(list(map(_is_name, everything.uses))))] = 1e-9
        doubtful = [not _is_content(*each) for each in proposed]
        total = by_span.sum(odds)
        kept = _choose(proposed, everything.spans, total / (doubtful + total))
        if not kept.any():
            return None
        weights = _weights(proposed, everything, odds) * by_span.spread(kept)
        chosen = [proposed[i] for i in np.flatnonzero(kept).tolist()]
        return batch(chosen, weights[by_span.spread(kept > 0)])

    def locate(
        self, targets: Sequence[tuple[Use, Target]]
    ) -> tuple[Occurrences | None, list[Target]]:
        for passage in {use.passage for use, _ in targets}:
            self._respeller.respell(passage)
        proposed, found = [], []
        for use, target in targets:
            tokens = use.passage.tokens[slice(*use.span)]
            if (use.start, use.end) != (target.start, target.end):
                tokens = list(tokenize(use.passage.text[target.start : target.end][:200]))
            if proposal := self._proposer.propose(written(tokens)[:200], target.lemma, target.pos):
                proposed.append((use, proposal))
                found.append(target)
        if not proposed:
            return None, found
        occurrences = batch(proposed)
        if len(occurrences.by_reading) > len(occurrences):
            odds = self._odds(proposed, occurrences)
            occurrences.weights = _weights(proposed, occurrences, odds)
        return occurrences, found

    def _odds(self, proposed: Sequence[Proposed], occurrences: Occurrences) -> np.ndarray:
        """Each reading's odds against its span having no sense."""
        inputs = {"features": self._features.describe(proposed, occurrences)}
        logits: np.ndarray = self._session.run(None, inputs)[0][:, 0]
        odds: np.ndarray = np.exp(logits.astype(np.float64).clip(-50, 50))
        return odds

    def _usage(self, key: str) -> Sequence[int]:
        row = self._usage_keys.find(key)
        return (0, 0) if row is None else self._usage_counts[row].tolist()


def _weights(
    proposed: Sequence[Proposed], occurrences: Occurrences, odds: np.ndarray
) -> np.ndarray:
    """Each reading's probability, given that its span has a sense."""
    inflected = [r.entry.lemma != p.written for _, p in proposed for r in p.readings]
    return occurrences.readings_by_span.shares(odds * np.where(inflected, INFLECTED_ODDS, 1))


def _is_content(use: Use, proposal: Proposal) -> bool:
    """Whether the span is one word that can be neither a name nor a function word."""
    (passage, (first, end)), form = use, proposal.written
    return (
        end - first == 1
        and passage.cases[first] is Case.LOWER
        and len(form) > 2
        and form.isalpha()
        and not all(reading.proper for reading in proposal.readings)
        and form not in function_words.SOMETIMES
    )


def _is_name(use: Use) -> bool:
    passage, (position, _) = use
    if passage.cases[position] is not Case.CAPITAL or position in passage.sentence_starts:
        return False
    before, token = passage.tokens[position - 1 : position + 1]
    return before.form.isalpha() and passage.text[before.end : token.start] == " "


def _needed(proposal: Proposal, multiword: bool) -> float:
    if multiword:
        return PHRASAL_VERB if proposal.readings[0].entry.pos == "v" else MULTIWORD
    return FUNCTION_WORD if proposal.written in function_words.SOMETIMES else CONTENT_WORD


def _choose(proposed: Sequence[Proposed], spans: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The probability that each span is a word with a sense, or 0 for a span to drop."""
    multiword = spans[:, 1] - spans[:, 0] > 1
    needed = list(map(_needed, (proposal for _, proposal in proposed), multiword.tolist()))
    kept = chances * (chances > needed)
    free = np.ones(spans.max())  # the chance that a token is in no multiword
    # Multiwords go from the likeliest down, and single words get what they leave.
    for i in sorted(np.flatnonzero(multiword), key=lambda i: -chances[i]):
        own = free[slice(*spans[i])]
        kept[i] *= own.all()
        own *= 0 if kept[i] else max(1 - chances[i], 0.5)
    result: np.ndarray = np.where(multiword, kept, kept * free[spans[:, 0]])
    return result
