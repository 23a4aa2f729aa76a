"""Trains the spotter: a softmax over each span's readings and "no sense"."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from polyseme.encoder import open_session
from polyseme.formats.raganato import LabelledText
from polyseme.inventory.tables import Strings
from polyseme.inventory.wordnet import WordNet
from polyseme.methods.encoder import EncoderMethod
from polyseme.parallel import default_workers, ordered_map
from polyseme.spotting.features import Features, usage_keys
from polyseme.spotting.proposals import Proposer, batch
from training.graph import Graph
from training.semcor import NO_SENSE, UNKNOWN, LabelledPassage, label_passages

_EPOCHS = 8
_PASSAGES_PER_STEP = 12
_HIDDEN = 64
_FOLDS = 10


class Example(NamedTuple):
    """One passage: the network's inputs, and each span's number of readings and label."""

    features: np.ndarray
    sizes: np.ndarray
    labels: np.ndarray


def train_spotter(
    texts: Sequence[LabelledText], wordnet: WordNet, method: EncoderMethod, out: Path
) -> None:
    out.mkdir(exist_ok=True)
    examples, offered, chosen = collect(texts, wordnet, method)
    keys = sorted(offered)
    counts = np.array([(offered[key], chosen[key]) for key in keys])
    np.save(out / "usage_keys.npy", Strings.pack(keys))
    np.save(out / "usage_counts.npy", counts.astype(np.min_scalar_type(counts.max())))
    export(fit(examples), examples[0].features, out / "spotter.onnx")


def collect(
    texts: Sequence[LabelledText], wordnet: WordNet, method: EncoderMethod
) -> tuple[list[Example], Counter[str], Counter[str]]:
    """The examples, and how often each reading was offered and chosen."""
    proposer = Proposer(wordnet)

    def labelled(
        some: Sequence[LabelledText], recase: Callable[[str], str]
    ) -> list[LabelledPassage]:
        return [
            p for text in some for p in label_passages(text, recase(text.text), wordnet, proposer)
        ]

    folds = [labelled(texts[i::_FOLDS], str) for i in range(_FOLDS)]
    usages = [_usage(fold) for fold in folds]
    offered, chosen = (sum(counts, Counter()) for counts in zip(*usages, strict=True))
    examples: list[Example] = []
    for i, (own_offered, own_chosen) in enumerate(usages):
        # Counts from the other folds only: new text will not be in the counts either.
        others = offered - own_offered, chosen - own_chosen
        features = Features(wordnet, method, lambda key, o=others: (o[0][key], o[1][key]))
        passages = folds[i] + labelled(texts[i :: 3 * _FOLDS], str.lower)
        examples += ordered_map(lambda p, f=features: _example(f, p), passages, default_workers())
    return examples, offered, chosen


def _usage(passages: list[LabelledPassage]) -> tuple[Counter[str], Counter[str]]:
    offered, chosen = Counter[str](), Counter[str]()
    for _, proposed, labels in passages:
        for (_, proposal), label in zip(proposed, labels, strict=True):
            for i, reading in enumerate(proposal.readings if label != UNKNOWN else ()):
                keys = usage_keys(proposal.written, reading)
                offered.update(keys)
                chosen.update(keys if i == label else ())
    return offered, chosen


def _example(features: Features, labelled: LabelledPassage) -> Example:
    occurrences = batch(labelled.proposed)
    rows = features.describe(labelled.proposed, occurrences)
    labelled.passage.cache.clear()
    return Example(rows, occurrences.readings_by_span.sizes, np.array(labelled.labels))


def _batches(examples: Sequence[Example]) -> Iterator[list[torch.Tensor]]:
    for start in range(0, len(examples), _PASSAGES_PER_STEP):
        columns = zip(*examples[start : start + _PASSAGES_PER_STEP], strict=True)
        yield [torch.from_numpy(np.concatenate(column)) for column in columns]


def _table(logits: torch.Tensor, sizes: torch.Tensor) -> torch.Tensor:
    """A row for each span: 0 for "no sense", then its readings' logits."""
    present = torch.arange(int(sizes.max())) < sizes[:, None]
    return nn.functional.pad(
        torch.full(present.shape, -1e4).masked_scatter(present, logits), (1, 0)
    )


def fit(examples: Sequence[Example]) -> nn.Sequential:
    torch.manual_seed(0)
    network = nn.Sequential(
        nn.Linear(examples[0].features.shape[1], _HIDDEN),
        nn.ReLU(),
        nn.Linear(_HIDDEN, _HIDDEN),
        nn.ReLU(),
        nn.Linear(_HIDDEN, 1),
    )
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    steps = _EPOCHS * -(-len(examples) // _PASSAGES_PER_STEP)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, total_steps=steps)
    for _ in range(_EPOCHS):
        shuffled = [examples[i] for i in torch.randperm(len(examples))]
        for features, sizes, labels in _batches(shuffled):
            table = _table(network(features), sizes)
            loss = nn.functional.cross_entropy(
                table, labels - NO_SENSE, ignore_index=UNKNOWN - NO_SENSE
            )
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    return network.eval()


def export(network: nn.Sequential, sample: np.ndarray, path: Path) -> None:
    graph = Graph()
    x = graph.input("features", np.float32, ["readings", sample.shape[1]])
    for layer in network:
        if isinstance(layer, nn.Linear):
            x = graph.op("Gemm", x, layer.weight.detach().numpy().T, layer.bias.detach().numpy())
        else:
            x = graph.op("Relu", x)
    graph.save(path, x)
    (exported,) = open_session(path).run(None, {"features": sample})
    np.testing.assert_allclose(exported, network(torch.from_numpy(sample)).detach(), atol=1e-3)
