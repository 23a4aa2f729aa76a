"""A small linear model on the words next to the target, and on the terms near it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from polyseme.language import Language
from polyseme.methods.learner import UNLABELLED, Rows, Sources, State
from polyseme.methods.linear import fit_softmax
from polyseme.methods.protocol import Opinion
from polyseme.text.passages import Case
from polyseme.uses import Use


@dataclass(frozen=True)
class Settings:
    neighbours: int = 2
    """Tokens on each side, whose position counts."""
    window: int = 200
    """Characters on each side, whose terms count wherever they stand."""
    penalty: float = 0.003


def adjacent(left: Sequence[str], right: Sequence[str], reach: int) -> set[str]:
    """The runs of up to `reach` forms that touch the target, on either side."""
    runs = (([*left[-n:], "_"], ["_", *right[:n]]) for n in range(1, reach + 1))
    return {" ".join(run) for pair in runs for run in pair}


class CollocationLearner:
    name: ClassVar[str] = "collocations"
    presets: ClassVar[dict[str, Any]] = {"default": Settings()}

    def __init__(self, settings: Settings, language: Language, shared: State) -> None:
        self.settings, self._language, self.shared = settings, language, shared

    @classmethod
    def create(cls, settings: Settings, language: Language, sources: Sources) -> Self:
        return cls(settings, language, {})

    def study(self, uses: Sequence[Use]) -> State:
        counts = Counter(feature for use in uses for feature in self._features(use))
        counts["(no s)"] += 1  # so that there is a feature even with no uses
        features = sorted(counts)
        rarity = np.log1p(max(len(uses), 1) / np.array([counts[feature] for feature in features]))
        return {"features": np.array(features), "rarity": rarity.astype(np.float32)}

    def describe(self, state: State, uses: Sequence[Use]) -> Rows:
        from scipy.sparse import csr_matrix

        known, columns, values = state["features"], [], []
        if not uses:
            return csr_matrix((0, len(known)))
        for use in uses:
            features = np.array(sorted(self._features(use)))
            places = known.searchsorted(features).clip(max=len(known) - 1)
            columns.append(places[known[places] == features])
            # Scaled by all of the use's features, so that few known ones give a weak opinion.
            values.append(
                state["rarity"][columns[-1]] / state["rarity"].max() / len(features) ** 0.5
            )
        bounds = np.cumsum([0, *map(len, columns)])
        return csr_matrix(
            (np.concatenate(values), np.concatenate(columns), bounds), (len(uses), len(known))
        )

    def fit(
        self, state: State, rows: Rows, labels: np.ndarray, definitions: Sequence[str]
    ) -> State:
        labelled = np.flatnonzero(labels != UNLABELLED)
        targets = np.eye(len(definitions))[labels[labelled]]
        prior = np.log(targets.sum(axis=0) + 1)
        weights = np.zeros((rows.shape[1], len(definitions)), np.float32)
        if len(labelled):
            seen = np.unique(rows[labelled].indices)
            weights[seen] = fit_softmax(
                rows[labelled][:, seen], targets, prior, self.settings.penalty
            )
        return state | {"weights": weights, "prior": prior}

    def judge(self, state: State, rows: Rows) -> Opinion:
        evidence = rows @ state["weights"]
        least = 0.01 * state["prior"].any()  # with any examples at all, their counts are evidence
        return Opinion(evidence + state["prior"], np.tanh(np.ptp(evidence, axis=1)).clip(least))

    def explain(self, state: State, rows: Rows, sense: int) -> list[str]:
        pull = rows.data * state["weights"][rows.indices, sense]
        strongest = [i for i in np.argsort(-pull)[:5] if pull[i] > 0]
        return [str(feature) for feature in state["features"][rows.indices[strongest]]]

    def _features(self, use: Use) -> set[str]:
        """Such as "river _" and "_ of the", where the underscore stands for the target."""
        tokens, (first, end), reach = use.passage.tokens, use.span, self.settings.neighbours
        left = ["(start)"] + [token.form[:20] for token in tokens[:first]]
        right = [token.form[:20] for token in tokens[end:]] + ["(end)"]
        # The ending tells a plural from a singular.
        features = {
            f"{left[-1]} _ {right[0]}",
            "(ends in s)" if tokens[end - 1].form.endswith("s") else "(no s)",
        }
        features |= adjacent(left, right, reach)
        if use.passage.cases[first] is not Case.UNKNOWN and first not in use.passage.openers():
            features.add(f"({use.passage.cases[first].name.lower()})")
        before, after = use.before(self.settings.window), use.after(self.settings.window)
        terms = self._language.terms(f"{before}\n{after}")
        return features.union(filter(None, terms), self._language.cues(before, after))
