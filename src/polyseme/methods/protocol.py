"""All that the vote knows of a method."""

from typing import NamedTuple, Protocol

import numpy as np

from polyseme.occurrences import Occurrences


class Opinion(NamedTuple):
    scores: np.ndarray
    """One for each candidate sense; higher is likelier."""
    confidence: np.ndarray
    """One for each occurrence, from 0 to 1. Zero abstains."""


class Method(Protocol):
    name: str

    def score(self, occurrences: Occurrences) -> Opinion:
        """Called from several threads at once, so it must not change the method."""
        ...

    def explain(self, occurrences: Occurrences, occurrence: int, candidate: int) -> list[str]:
        """A few words or short phrases: the evidence for that occurrence's nth candidate."""
        ...
