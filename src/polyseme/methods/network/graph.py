"""A semantic network, and its forms as arrays."""

from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from polyseme.embedded import EMBEDDED
from polyseme.inventory.tables import load_array
from polyseme.methods.learner import State
from polyseme.methods.network.counts import unite

NETWORKS = EMBEDDED / "network"
_STEPS_A_BIT = 8


class Network(NamedTuple):
    words: int
    """The size of the corpus that it was built from."""
    terms: list[str]
    frequencies: np.ndarray
    links: sparse.csr_array
    """Row k holds the weights of the links from node k, all positive."""

    @classmethod
    def from_arrays(cls, arrays: State) -> Self:
        terms = arrays["terms"].tobytes().decode().split("\n")[:-1]
        parts = arrays["weights"], arrays["targets"], arrays["starts"]
        links = sparse.csr_array(parts, (len(terms), len(terms)))
        return cls(int(arrays["words"]), terms, arrays["frequencies"], links)

    def arrays(self) -> State:
        return {
            "words": np.array(self.words),
            "terms": np.frombuffer("".join(f"{t}\n" for t in self.terms).encode(), np.uint8),
            "frequencies": self.frequencies,
            "weights": self.links.data,
            "targets": self.links.indices,
            "starts": self.links.indptr,
        }


EMPTY = Network(0, [], np.zeros(0, np.int64), sparse.csr_array((0, 0), dtype=np.float32))


def blend(first: Network, second: Network) -> Network:
    """The nodes of both. A link that both have gets the sum of its weights."""
    terms, frequencies, moved = unite(
        first.terms, first.frequencies, second.terms, second.frequencies
    )
    size = len(terms)
    links, added = first.links.copy(), second.links.tocoo()
    links.resize((size, size))
    links += sparse.csr_array((added.data, (moved[added.row], moved[added.col])), (size, size))
    return Network(first.words + second.words, terms, frequencies, links)


def write_packed(network: Network, folder: Path) -> None:
    """Rounds weights to bytes and stores the steps between targets, so the files compress well.

    The steps wrap around at 16 bits, which limits the network to 65,536 nodes.
    """
    arrays = network.arrays()
    arrays["weights"] = np.rint(arrays["weights"] * _STEPS_A_BIT).clip(1, 255).astype(np.uint8)
    arrays["targets"] = np.diff(arrays["targets"], prepend=0).astype(np.uint16)
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


@cache
def read_packed(folder: Path) -> Network:
    arrays = {name: load_array(folder / f"{name}.npy") for name in EMPTY.arrays()}
    arrays["weights"] = arrays["weights"] / np.float32(_STEPS_A_BIT)
    arrays["targets"] = arrays["targets"].cumsum(dtype=np.uint16).astype(np.int32)
    return Network.from_arrays(arrays)
