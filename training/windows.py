"""The training text as flat arrays. A window is a passage, as the tagger would cut it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

NONE = -1
"""In any of the arrays: unknown, absent, or padding."""


@dataclass(frozen=True)
class Windows:
    vocabulary: list[str]
    """Tokens as they are written."""
    candidates: np.ndarray
    """(sets, most): the synsets that a span could have. The last set is empty, and so is NONE."""
    counts: np.ndarray
    """How often each synset is a tag."""
    # For each window, and one more
    token_bounds: np.ndarray
    span_bounds: np.ndarray
    # For each token
    words: np.ndarray
    capitals: np.ndarray
    classes: np.ndarray
    # For each span
    spans: np.ndarray
    """First token and end, within the window."""
    sets: np.ndarray
    gold: np.ndarray
    """(spans, 4) synsets. With no candidates, the span is all of that synset's definition."""

    def __len__(self) -> int:
        return len(self.token_bounds) - 1

    def save(self, path: Path) -> None:
        text = np.frombuffer("\n".join(self.vocabulary).encode(errors="replace"), np.uint8)
        np.savez(path, **vars(self) | {"vocabulary": text})

    @classmethod
    def open(cls, path: Path) -> Self:
        arrays = dict(np.load(path))
        return cls(**arrays | {"vocabulary": arrays["vocabulary"].tobytes().decode().split("\n")})

    def tokens_of(self, window: int) -> np.ndarray:
        return np.arange(*self.token_bounds[window : window + 2])

    def spans_of(self, window: int) -> np.ndarray:
        return np.arange(*self.span_bounds[window : window + 2])

    def tagged(self) -> np.ndarray:
        """The windows that have a word with a tag."""
        spans = np.flatnonzero((self.gold[:, 0] != NONE) & (self.sets != NONE))
        return np.unique(self.span_bounds.searchsorted(spans, "right") - 1)
