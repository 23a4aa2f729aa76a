"""The fifth stage: fits the encoder's weight in the vote by likelihood, on held-out tags."""

import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar

from polyseme.inventory.database import key_lemma, key_pos
from polyseme.inventory.wordnet import WordNet
from polyseme.model import open_encoder_method
from polyseme.occurrences import Groups
from polyseme.spotting.proposals import Proposer, batch
from polyseme.text.passages import passages
from polyseme.uses import Use, token_span
from training.loop import SCALE
from training.recipe import Recipe
from training.tagged import items_within, read_tagged

_SPREAD = 0.1  # how far the scale's logarithm is expected to be from that of training


def calibrate(recipe: Recipe, work: Path) -> None:
    wordnet = WordNet(work / "heads/wordnet")
    method, proposer = open_encoder_method(wordnet, work / "heads"), Proposer(wordnet)
    scores, right, sizes = [], [], []
    for text in (t for p in recipe.calibrate.development for t in read_tagged(Path(p), wordnet)):
        for passage in passages(text.text):
            proposed = []
            for item in items_within(text, passage.tokens[0].start, passage.tokens[-1].end):
                if item.gold and (span := token_span(passage, item.start, item.end)):
                    key = min(item.gold)
                    proposal = proposer.propose("", key_lemma(key), key_pos(key))
                    proposed.append((Use(passage, span), proposal))
                    right += [wordnet.keys[s] in item.gold for s in proposal.candidates.senses]
            if proposed:
                occurrences = batch(proposed)
                scores += method.score(occurrences).scores.tolist()
                sizes += occurrences.by_span.sizes.tolist()
    scale = SCALE
    if sizes:
        scale = _likeliest(np.array(scores), np.array(right), Groups(sizes))
    (work / "calibrate/vote.json").write_text(json.dumps({method.name: [round(scale, 1), 0.0]}))


def _likeliest(scores: np.ndarray, right: np.ndarray, words: Groups) -> float:
    def loss(change: float) -> float:
        chances = words.sum(words.softmax(SCALE * np.exp(change) * scores) * right)
        return (change / _SPREAD) ** 2 / 2 - np.log(chances + 1e-9).sum()

    scale = SCALE * np.exp(minimize_scalar(loss, bounds=(-2, 2)).x)
    accuracy = right[words.ranking(scores)[words.starts]].mean()
    print(f"development: {100 * accuracy:.1f}% of {len(words):,} right; scale {scale:.1f}")
    return float(scale)
