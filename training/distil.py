"""The third stage: trains the student on the teachers' labels and the tags, and prunes it."""

from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from polyseme.embedded import EMBEDDED
from polyseme.encoder import DIMENSIONS, WordPieces
from polyseme.inventory.tables import mapped
from polyseme.text import function_words
from polyseme.text.tokens import fold
from training.batches import DEVICE, Batch, Row, collate, epochs, means, tensor
from training.export import export_encoder
from training.loop import SCALE, fit, is_gold, mixed_precision, tag_loss
from training.pruning import prune
from training.recipe import Recipe
from training.start import open_start
from training.student import Student
from training.windows import NONE, Windows

_SOFTNESS = 1.5
_PUNCTUATION = ".,;:!?\"'()-`"


def distil(recipe: Recipe, work: Path) -> None:
    settings, out = recipe.distil, work / "distil"
    torch.manual_seed(recipe.seed)
    lesson = _Lesson(open_start(settings.start), recipe, work).to(DEVICE)
    windows, everything = lesson.windows, np.arange(len(lesson.windows))
    batches = epochs(
        windows, everything, settings.tokens, recipe.seed, settings.spliced, settings.lowered
    )

    def train(steps: int, name: str) -> None:
        lesson.student.words.requires_grad_(settings.embeddings)
        fit(lesson, batches, lesson.loss, steps, settings.rate, recipe.seed, out / f"{name}.pt")

    train(settings.prune_at, "whole")
    if settings.heads:
        sample = islice(
            epochs(windows, everything, settings.tokens, recipe.seed + 1),
            settings.sample // settings.tokens + 1,
        )
        pieces = [lesson.collate(rows).pieces for rows in sample]
        lesson.student = prune(
            lesson.student, settings.heads, settings.neurons, lesson.light_ids(), pieces
        )
    train(settings.steps, "student")
    student = lesson.student
    student.senses = lesson.senses().detach()
    student.cpu()
    student.save(out / "student.safetensors")
    export_encoder(student, out / "encoder", dither=settings.start == "embedded")


class _Lesson(nn.Module):
    """The student, and the map from the teachers' space into its own."""

    def __init__(self, student: Student, recipe: Recipe, work: Path) -> None:
        super().__init__()
        self.student, self._gold = student, recipe.distil.gold
        self.windows = Windows.open(work / "prepare/windows.npz")
        self._pieces = WordPieces(EMBEDDED / "encoder")
        self._vectors, self._classes, table = (
            mapped(work / f"teachers/{name}.npy") for name in ("vectors", "classes", "senses")
        )
        self._table = tensor(table)
        if len(student.senses):
            narrow = np.linalg.lstsq(table, student.senses.numpy(), rcond=None)[0]
        else:
            narrow = np.linalg.eigh(table.T @ table)[1][:, -DIMENSIONS:]
        self.narrow = nn.Parameter(torch.tensor(narrow).contiguous(), bool(recipe.teachers.models))

    def senses(self, synsets: Tensor | slice = slice(None)) -> Tensor:
        return functional.normalize(self._table[synsets] @ self.narrow)

    def collate(self, rows: list[Row]) -> Batch:
        def split(
            words: list[str], capitals: list[bool]
        ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            return self._pieces.inputs(list(map(fold, words)), capitals)

        return collate(self.windows, rows, split)

    def light_ids(self) -> Tensor:
        """[CLS], [SEP], and the pieces that are by themselves function words or punctuation."""
        each = (
            self._pieces.inputs([w], [False])[0] for w in [*function_words.ALWAYS, *_PUNCTUATION]
        )
        return tensor(np.unique([ids for ids in each if len(ids) == 3]))

    def loss(self, rows: list[Row], _: int) -> Tensor:
        batch, windows = self.collate(rows), self.windows
        with mixed_precision():
            outputs = self.student(batch.pieces)
        ours = functional.normalize(means(outputs[:, :DIMENSIONS], batch.span_pieces))
        theirs = functional.normalize(tensor(self._vectors[batch.spans]))
        candidates = tensor(windows.candidates[windows.sets[batch.spans]])
        gold = tensor(windows.gold[batch.spans])
        used, local = candidates.clamp(0).unique(return_inverse=True)
        wide = SCALE * ours @ self.senses(used).T, SCALE * theirs @ self._table[used].T
        own = [each.gather(1, local).masked_fill(candidates == NONE, -1e4) for each in wide]

        right = is_gold(candidates, gold)
        tagged, defined = right.any(1), (gold[:, 0] != NONE) & (candidates[:, 0] == NONE)
        # Where the teachers contradict a tag, they are not followed.
        heeded = ~tagged | right.gather(1, own[1].argmax(1, keepdim=True))[:, 0]
        taught = 2 * _divergence(own[0] / _SOFTNESS, own[1] / _SOFTNESS) + 0.5 * _divergence(*wide)
        aim = torch.where(defined[:, None], self._table[gold[:, 0]], theirs) @ self.narrow.detach()
        distance = 1 - functional.cosine_similarity(ours, aim)
        # A definition stands for its sense, so that users can teach a sense by one.
        by_span = heeded * (taught * ~defined + 2 * distance) + self._gold * tagged * tag_loss(
            own[0], right
        )
        classes = means(outputs[:, DIMENSIONS:], batch.token_pieces)
        return (
            by_span.mean() + 0.5 * _divergence(classes, tensor(self._classes[batch.tokens])).mean()
        )


def _divergence(ours: Tensor, theirs: Tensor) -> Tensor:
    return functional.kl_div(ours.log_softmax(1), theirs.softmax(1), reduction="none").sum(1)
