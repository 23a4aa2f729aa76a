"""What a method implements in order to learn a user's senses."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from polyseme.language import Language
from polyseme.methods.protocol import Opinion
from polyseme.methods.shards import Mapper
from polyseme.uses import Use

State = dict[str, np.ndarray]
"""Arrays of numbers or strings, never of objects: they are saved as they are."""
Rows = Any
"""A row for each use, which an array of indices can select from: an array or a CSR matrix."""
UNLABELLED = -1


class Sources(NamedTuple):
    """What the user gave besides examples."""

    corpus: Callable[[], Iterable[str]] | None = None
    """Each call streams the documents anew."""
    categories: State | None = None
    """A thesaurus, as `compile_categories` gives it."""
    mapper: Mapper = map
    """Where the shards of the corpus are counted."""


class Learner(Protocol):
    """One learner serves every word of a model; all that is particular to a word is in a State.

    The steps are apart so that cross-validation repeats only `fit` and `judge`, which are cheap.
    """

    name: ClassVar[str]
    presets: ClassVar[dict[str, Any]]
    """Frozen dataclasses of numbers, strings and flags: "default" and, for a paper's, "paper"."""
    settings: Any
    shared: State
    """What all words share and a model must save. Empty where the embedded default serves."""

    def __init__(self, settings: Any, language: Language, shared: State) -> None: ...

    @classmethod
    def create(cls, settings: Any, language: Language, sources: Sources) -> Self:
        """Builds `shared` from the sources."""
        ...

    def study(self, uses: Sequence[Use]) -> State:
        """The work that needs no labels, on a word's examples and unlabelled uses together."""
        ...

    def describe(self, state: State, uses: Sequence[Use]) -> Rows:
        """A use's row must not depend on the other `uses`."""
        ...

    def fit(
        self, state: State, rows: Rows, labels: np.ndarray, definitions: Sequence[str]
    ) -> State:
        """`state` with the senses added.

        `rows` describe the studied uses (in cross-validation, most of them), and `labels` hold each
        one's sense number or UNLABELLED. `definitions` has an entry for each sense, empty if it has
        none. A sense can lack examples or a definition.
        """
        ...

    def judge(self, state: State, rows: Rows) -> Opinion:
        """Finite scores of shape (rows, senses), and a confidence for each row."""
        ...

    def explain(self, state: State, rows: Rows, sense: int) -> list[str]:
        """A few words or short phrases: the evidence for `sense` in the one row given."""
        ...


def learn_state(
    learner: Learner, uses: Sequence[Use], labels: np.ndarray, definitions: Sequence[str]
) -> State:
    """All of a learner's steps, for uses that are fitted only once."""
    state = learner.study(uses)
    return learner.fit(state, learner.describe(state, uses), labels, definitions)
