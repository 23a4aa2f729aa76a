"""First- and second-order context vectors, in a space made from one word's own contexts."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from polyseme.language import Language
from polyseme.methods.clustering import dense, singular_vectors
from polyseme.methods.learner import State
from polyseme.uses import Use

Bag = Mapping[str, float]
"""How much of each term a context holds."""


def context_bag(use: Use, language: Language, window: int, decay: float) -> Bag:
    """The terms in `window` characters around a use. One `d` words away counts `d ** -decay`."""
    reach = window // 2
    bag: dict[str, float] = {}
    for text, step in (use.before(reach), -1), (use.after(reach), 1):
        terms = language.terms(text)[::step]
        if len(text) == reach:  # the window may have cut its outermost word in two
            terms = terms[:-1]
        for distance, term in enumerate(terms, 1):
            if term:
                bag[term] = bag.get(term, 0) + distance**-decay
    return bag


def vocabulary(bags: Sequence[Bag], rarity: float) -> State:
    """The sorted terms, each weighted by its inverse document frequency to the power `rarity`."""
    terms, contexts = np.unique(np.array([t for bag in bags for t in bag], str), return_counts=True)
    weights = np.log((1 + len(bags)) / contexts) ** rarity
    return {"terms": terms, "term_weights": weights.astype(np.float32)}


def first_order(state: State, bags: Sequence[Bag]) -> sparse.csr_array:
    """A weighted count of each term of the vocabulary in `state`. Other terms are left out."""
    terms = np.array([term for bag in bags for term in bag], str)
    counts = np.array([count for bag in bags for count in bag.values()], np.float32)
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    columns = np.searchsorted(state["terms"], terms)
    known = columns < np.searchsorted(state["terms"], terms, side="right")
    rows, columns = rows[known], columns[known]
    values = counts[known] * state["term_weights"][columns]
    return sparse.csr_array((values, (rows, columns)), (len(bags), len(state["terms"])))


def word_vectors(contexts: sparse.csr_array, dimensions: int, power: float, seed: int) -> State:
    """A vector for each term, from the unit rows X = U S V' of the contexts: V S^power.

    With a power of 2 these are the rows of the co-occurrence matrix X'X, rotated and truncated.
    They are kept as the factors X' and U S^(power - 1), which take a fraction of the room.
    """
    left, values = singular_vectors(contexts, dimensions, seed)
    return {
        "context_values": contexts.data,
        "context_terms": contexts.indices.astype(np.int32),
        "context_starts": contexts.indptr.astype(np.int32),
        "context_axes": (left * values ** (power - 1)).astype(np.float32),
    }


def second_order(state: State, vectors: sparse.csr_array) -> np.ndarray:
    """The sum of the word vectors of each first-order row."""
    contexts = sparse.csr_array(
        (state["context_values"], state["context_terms"], state["context_starts"]),
        (len(state["context_axes"]), vectors.shape[1]),
    )
    # This way round, SciPy transposes the few new rows and not all the contexts.
    return dense((contexts @ vectors.T).T @ state["context_axes"])
