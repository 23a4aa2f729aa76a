"""The second stage: trains bi-encoders, and has them label every window for the student."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint as recomputed

from polyseme.encoder import CLASSES, DIMENSIONS, unit
from polyseme.errors import InputError
from polyseme.inventory.database import POS_FILES, read_synsets
from polyseme.inventory.definitions import definition
from training.batches import DEVICE, Batch, Row, collate, deal, epochs, means, tensor
from training.export import export_encoder
from training.loop import SCALE, fit, is_gold, mixed_precision, tag_loss
from training.reading import read_windows
from training.recipe import Recipe
from training.start import open_start
from training.windows import NONE, Windows

_WIDTH = 256
_GLOSS_PIECES = 48
_GLOSSES_AT_ONCE = 256
_RIVALS = 3
_STEPS_BETWEEN_REFRESHES = 200


def teach(recipe: Recipe, work: Path) -> None:
    """Writes a vector for each span and each synset, and class log probabilities for each token."""
    out, windows = work / "teachers", Windows.open(work / "prepare/windows.npz")

    def create(name: str, rows: int, columns: int) -> np.ndarray:
        return np.lib.format.open_memmap(out / f"{name}.npy", "w+", np.float16, (rows, columns))

    classes, names = create("classes", len(windows.words), len(CLASSES)), recipe.teachers.models
    if not names:
        senses = _self_label(recipe, windows, out, create, classes)
    else:
        # Side by side, the teachers' unit vectors give the mean of their cosines.
        vectors, tables = create("vectors", len(windows.sets), len(names) * _WIDTH), []
        for i, (name, columns) in enumerate(
            zip(names, np.hsplit(vectors, len(names)), strict=True)
        ):
            teacher = _train(name, recipe, windows, out / f"teacher-{i}.pt")
            _label(teacher, windows, 8 * recipe.teachers.tokens, columns, classes)
            tables.append(teacher.table.cpu().numpy())
        classes /= len(names)
        senses = np.hstack(tables)
    np.save(out / "senses.npy", unit(senses))


def _self_label(
    recipe: Recipe,
    windows: Windows,
    out: Path,
    create: Callable[..., np.ndarray],
    classes: np.ndarray,
) -> np.ndarray:
    """The starting student is its own teacher, in int8, which is twice as fast on a CPU."""
    student = open_start(recipe.distil.start)
    if not len(student.senses):
        raise InputError(f"{recipe.distil.start} knows no senses, so it needs teachers.models")
    export_encoder(student, out / "encoder")
    vectors = create("vectors", len(windows.sets), DIMENSIONS)
    for window, encoding in read_windows(out / "encoder", windows, range(len(windows))):
        tokens, spans = windows.tokens_of(window), windows.spans_of(window)
        vectors[spans] = encoding.vectors(windows.spans[spans])
        classes[tokens] = encoding.classes(np.arange(len(tokens))[:, None] + (0, 1))
    return student.senses.numpy()


class BiEncoder(nn.Module):
    """One transformer reads both the words in context and the senses' glosses."""

    def __init__(self, name: str, glosses: list[str]) -> None:
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        tokenizer = AutoTokenizer.from_pretrained(name)
        self.encoder = AutoModel.from_pretrained(name, dtype=torch.float32)
        width = self.encoder.config.hidden_size
        self.project = nn.Linear(width, _WIDTH, bias=False)
        nn.init.orthogonal_(self.project.weight)
        self.classify = nn.Linear(width, len(CLASSES))
        self.table = nn.Buffer(torch.zeros(len(glosses), _WIDTH))
        """Each gloss's vector when it was last read."""
        encoded = tokenizer(glosses, padding=True, truncation=True, max_length=_GLOSS_PIECES)
        self._glosses, self._real = (
            tensor(np.array(encoded[k])) for k in ("input_ids", "attention_mask")
        )
        self._ends, self._padding = tokenizer("").input_ids, tokenizer.pad_token_id
        self._pieces = cache(lambda word: tokenizer(f" {word}", add_special_tokens=False).input_ids)

    def split(self, words: list[str], _: list[bool]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        first, last = self._ends
        pieces = [self._pieces(word)[: min(10, 500 // len(words))] or [last] for word in words]
        ids = np.concatenate([[first], *pieces, [last]])
        return ids, np.zeros_like(ids), np.cumsum([0, *map(len, pieces)])

    def read(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The spans' vectors, and the tokens' class logits."""
        ids, _, real = batch.pieces
        padded = ids.new_full(real.shape, self._padding).masked_scatter(real, ids)
        states = self._states(padded, real.long())[real]
        vectors = functional.normalize(self.project(means(states, batch.span_pieces)))
        return vectors, self.classify(means(states, batch.token_pieces))

    def read_glosses(self, synsets: Tensor) -> Tensor:
        order, parts = self._real[synsets].sum(1).argsort(), []
        for part in synsets[order].split(_GLOSSES_AT_ONCE):
            longest = int(self._real[part].sum(1).max())
            real = self._real[part, :longest]
            # Kept for the backward pass, the activations of a step's glosses would take tens of GB.
            states = recomputed(
                self._states, self._glosses[part, :longest], real, use_reentrant=False
            )
            parts.append(self.project((states * real[..., None]).sum(1)))
        vectors = functional.normalize(torch.cat(parts))[order.argsort()]
        self.table[synsets] = vectors.detach()
        return vectors

    @torch.no_grad()
    def refresh(self) -> None:
        self.read_glosses(torch.arange(len(self.table), device=DEVICE))

    def _states(self, ids: Tensor, real: Tensor) -> Tensor:
        with mixed_precision():
            return self.encoder(input_ids=ids, attention_mask=real).last_hidden_state.float()


def _train(name: str, recipe: Recipe, windows: Windows, checkpoint: Path) -> BiEncoder:
    settings = recipe.teachers
    if not len(windows.tagged()):
        raise InputError("teachers need tagged text")
    torch.manual_seed(recipe.seed)
    teacher = BiEncoder(name, _glosses(Path(recipe.prepare.wordnet))).to(DEVICE)
    # Training then needs no more from a common sense than its count gives (Menon et al., 2021).
    head_start = settings.rare * tensor(np.log1p(windows.counts))

    def loss_of(rows: list[Row], step: int) -> Tensor:
        if step % _STEPS_BETWEEN_REFRESHES == 0:
            teacher.refresh()
        batch = collate(windows, rows, teacher.split)
        vectors, classes = teacher.read(batch)
        tagged = (windows.gold[batch.spans, 0] != NONE) & (windows.sets[batch.spans] != NONE)
        spans, vectors = batch.spans[tagged], vectors[tensor(tagged)]
        candidates, gold = (
            tensor(windows.candidates[windows.sets[spans]]),
            tensor(windows.gold[spans]),
        )
        # Only each word's tag and a few hard rivals are read again, drawn by their old vectors.
        old = SCALE * (teacher.table[candidates] @ vectors.detach()[..., None])[..., 0]
        noise = -torch.empty_like(old).exponential_().log()
        draw = (old + 1.5 * noise + 100 * is_gold(candidates, gold)).masked_fill(
            candidates < 0, -1e4
        )
        used = candidates.gather(1, draw.topk(1 + _RIVALS).indices).unique()
        used = used[used >= 0]
        logits = SCALE * vectors @ teacher.read_glosses(used).T + head_start[used]
        everyone = used.expand(len(spans), -1)
        right, own = is_gold(everyone, gold), is_gold(everyone, candidates)
        loss = tag_loss(logits.masked_fill(~own, -1e4), right) + 0.3 * tag_loss(logits, right)
        labels = tensor(windows.classes[batch.tokens])
        return loss.mean() + 0.3 * functional.cross_entropy(classes, labels, ignore_index=NONE)

    batches = epochs(windows, windows.tagged(), settings.tokens, recipe.seed)
    fit(teacher, batches, loss_of, settings.steps, settings.rate, recipe.seed, checkpoint)
    teacher.refresh()
    return teacher


@torch.no_grad()
def _label(
    teacher: BiEncoder, windows: Windows, tokens: int, vectors: np.ndarray, classes: np.ndarray
) -> None:
    for rows in deal(windows, [Row((window,)) for window in range(len(windows))], tokens):
        batch = collate(windows, rows, teacher.split)
        own, logits = teacher.read(batch)
        vectors[batch.spans] = own.cpu().numpy()
        classes[batch.tokens] += logits.log_softmax(1).cpu().numpy()


def _glosses(wordnet: Path) -> list[str]:
    """Such as `bank (noun, slope): sloping land`."""
    synsets = list(read_synsets(wordnet))
    heads = {(synset.offset, synset.pos): f", {synset.words[0]}" for synset in synsets}
    glosses = []
    for synset in synsets:
        kind = POS_FILES[synset.pos] + heads.get(synset.broader, "")
        glosses.append(f"{', '.join(synset.words[:5])} ({kind}): {definition(synset.gloss)}")
    return [gloss.replace("_", " ") for gloss in glosses]
