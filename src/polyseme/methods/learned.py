"""A learner and its fitted states, as a method that the vote can use."""

from collections.abc import Mapping

import numpy as np

from polyseme.methods.learner import Learner, Rows, State
from polyseme.methods.protocol import Opinion
from polyseme.occurrences import Occurrences


class LearnedMethod:
    def __init__(self, learner: Learner, states: Mapping[int, State]) -> None:
        """`states` has each word's, under the number of its first sense."""
        self.name = learner.name
        self._learner = learner
        self._states = states

    def score(self, occurrences: Occurrences) -> Opinion:
        each = (
            self._learner.judge(*self._described(occurrences, i)) for i in range(len(occurrences))
        )
        scores, confidences = zip(*each, strict=True)
        return Opinion(np.concatenate([row[0] for row in scores]), np.concatenate(confidences))

    def explain(self, occurrences: Occurrences, occurrence: int, candidate: int) -> list[str]:
        return self._learner.explain(*self._described(occurrences, occurrence), candidate)

    def _described(self, occurrences: Occurrences, i: int) -> tuple[State, Rows]:
        state = self._states[int(occurrences.candidates[i].senses[0])]
        return state, self._learner.describe(state, [occurrences.uses[i]])
