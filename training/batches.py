"""Deals windows into batches, and turns a batch into tensors."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from polyseme.parallel import batches
from polyseme.text.passages import PASSAGE_TOKENS
from training.student import Pieces
from training.windows import NONE, Windows

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
Split = Callable[[list[str], list[bool]], tuple[np.ndarray, np.ndarray, np.ndarray]]
"""As `WordPieces.inputs`, from tokens as they are written."""
_SORTED_AT_ONCE = 400  # sorting all windows by length would give each batch a single source


class Row(NamedTuple):
    """One sequence of a batch."""

    windows: tuple[int, ...]
    lowered: bool = False


class Batch(NamedTuple):
    pieces: Pieces
    tokens: np.ndarray
    """Rows of the windows' token arrays."""
    spans: np.ndarray
    token_pieces: np.ndarray
    """Each token's first piece and end."""
    span_pieces: np.ndarray


def tensor(array: np.ndarray) -> Tensor:
    kind = (
        torch.float32
        if array.dtype.kind == "f"
        else torch.bool
        if array.dtype == bool
        else torch.long
    )
    return torch.tensor(array).to(DEVICE, kind)


def means(pieces: Tensor, ranges: np.ndarray) -> Tensor:
    sizes = ranges[:, 1] - ranges[:, 0]
    offsets = sizes.cumsum() - sizes
    members = np.arange(sizes.sum()) + (ranges[:, 0] - offsets).repeat(sizes)
    return functional.embedding_bag(tensor(members), pieces.float(), tensor(offsets), mode="mean")


def collate(windows: Windows, rows: Sequence[Row], split: Split) -> Batch:
    parts, offset = [], 1  # after [CLS]
    for row in rows:
        tokens, spans = (list(map(f, row.windows)) for f in (windows.tokens_of, windows.spans_of))
        starts = np.cumsum([0, *map(len, tokens[:-1])]).repeat(list(map(len, spans)))
        tokens, spans = np.concatenate(tokens), np.concatenate(spans)
        written = [windows.vocabulary[word] for word in windows.words[tokens].tolist()]
        ids, capitals, bounds = split(written, (windows.capitals[tokens] > row.lowered).tolist())
        bounds, offset = bounds + offset, offset + len(ids)
        own = (
            np.column_stack([bounds[:-1], bounds[1:]]),
            bounds[windows.spans[spans] + starts[:, None]],
        )
        parts.append((ids, capitals, tokens, spans, *own))
    lengths = np.array([len(part[0]) for part in parts])
    ids, capitals, *rest = map(np.concatenate, zip(*parts, strict=True))
    real = np.arange(lengths.max()) < lengths[:, None]
    return Batch(Pieces(tensor(ids), tensor(capitals), tensor(real)), *rest)


def deal(windows: Windows, rows: Sequence[Row], tokens: int) -> Iterator[list[Row]]:
    """Batches of about that many tokens, whose rows are of like length."""
    sizes = np.diff(windows.token_bounds).tolist()

    def size(row: Row) -> int:
        return sum(sizes[window] for window in row.windows)

    runs = (rows[start : start + _SORTED_AT_ONCE] for start in range(0, len(rows), _SORTED_AT_ONCE))
    ordered = (
        row
        for number, run in enumerate(runs)
        for row in sorted(run, key=lambda row: (size(row), row), reverse=bool(number % 2))
    )
    return batches(ordered, size, lambda _: tokens)


def epochs(
    windows: Windows,
    chosen: np.ndarray,
    tokens: int,
    seed: int,
    spliced: float = 0,
    lowered: float = 0,
) -> Iterator[list[Row]]:
    """Batches without end. The seed alone fixes them, so that a run can resume at any step."""
    for epoch in count():
        draw = np.random.default_rng([seed, epoch])
        joined = _splice(windows, draw.permutation(chosen).tolist(), spliced, draw)
        rows = [Row(joined[i], draw.random() < lowered) for i in draw.permutation(len(joined))]
        dealt = list(deal(windows, rows, tokens))
        yield from (dealt[i] for i in draw.permutation(len(dealt)))


def _splice(
    windows: Windows, chosen: list[int], share: float, draw: np.random.Generator
) -> list[tuple[int, ...]]:
    """Two unrelated sentences with one word keep their own labels, which teaches not to blend."""
    ambiguous = windows.candidates[:, 1] != NONE
    short = np.diff(windows.token_bounds) < 0.6 * PASSAGE_TOKENS
    joined, by_word = [], defaultdict(list)
    for window in chosen:
        sets = windows.sets[windows.spans_of(window)]
        if short[window] and draw.random() < share and len(sets := sets[ambiguous[sets]]):
            by_word[draw.choice(sets)].append(window)
        else:
            joined.append((window,))
    return joined + [
        tuple(own[i : i + 2]) for own in by_word.values() for i in range(0, len(own), 2)
    ]
