"""Which of a thesaurus's categories each term belongs to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import repeat

import numpy as np
from scipy import sparse

from polyseme.language import Language
from polyseme.methods.learner import State

UNKNOWN = 0
"""The number of every term that the thesaurus lacks."""


def compile_categories(thesaurus: Mapping[str, Iterable[str]], language: Language) -> State:
    """The arrays of `Categories`. Phrases are left out, since text is read a word at a time."""
    listed: dict[str, set[int]] = defaultdict(set)
    for category, words in enumerate(thesaurus.values()):
        for terms in map(language.terms, words):
            if len(terms) == 1 and terms[0]:
                listed[terms[0]].add(category)
    terms = ["", *sorted(listed)]
    return {
        "terms": np.frombuffer("\n".join(terms).encode(), np.uint8),
        "categories": np.array(list(thesaurus)),
        "listings": np.array([len(listed[term]) for term in terms], np.int32),
        "listed_under": np.array([c for term in terms for c in sorted(listed[term])], np.int32),
    }


class Categories:
    def __init__(self, arrays: State) -> None:
        self.names: list[str] = arrays["categories"].tolist()
        self.terms = arrays["terms"].tobytes().decode().split("\n")
        self._numbers = dict(zip(self.terms, range(len(self.terms)), strict=True))
        listings = arrays["listings"]
        self.one_sense = listings == 1
        shares = 1 / np.repeat(listings, listings).astype(np.float32)
        self.shares = sparse.csr_array(
            (shares, arrays["listed_under"], np.append(0, listings.cumsum())),
            shape=(len(self.terms), len(self.names)),
        )
        """(terms, categories): each term divides one unit among its categories."""

    def number(self, terms: Iterable[str]) -> list[int]:
        return list(map(self._numbers.get, terms, repeat(UNKNOWN)))

    def tag(self, windows: np.ndarray, weights: np.ndarray, ambiguous: bool) -> sparse.csr_array:
        """Counts the categories in each row of term numbers, with a weight for each column."""
        rows, columns = np.nonzero(windows != UNKNOWN if ambiguous else self.one_sense[windows])
        bounds = np.searchsorted(rows, np.arange(len(windows) + 1))
        terms = sparse.csr_array(
            (weights[columns].astype(np.float32), windows[rows, columns], bounds),
            shape=(len(windows), len(self.terms)),
        )
        return terms @ self.shares
