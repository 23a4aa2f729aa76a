"""Memory-mapped arrays and lists of strings, which open in no time whatever their size."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import IO, Literal

import numpy as np

_PARSING = Lock()


def mapped(path: Path) -> np.ndarray:
    # A plain view: indexing np.memmap itself is several times slower.
    return np.asarray(load_array(path, mmap_mode="r"))


def load_array(file: Path | IO[bytes], mmap_mode: Literal["r"] | None = None) -> np.ndarray:
    # NumPy reads a header with `ast`, which in Python 3.11 can fail on two threads at once.
    with _PARSING:
        array: np.ndarray = np.load(file, mmap_mode, allow_pickle=False)
    return array


class Strings:
    """A read-only list of strings in one byte array: 32-bit boundaries, then the UTF-8 text."""

    _STRIDE = 32

    def __init__(self, path: Path) -> None:
        self._bytes = mapped(path).data
        self._bounds = self._bytes[: self._bytes[:4].cast("I")[0]].cast("I")
        self._block = cache(self._read_block)

    @staticmethod
    def pack(strings: Iterable[str]) -> np.ndarray:
        encoded = [string.encode() for string in strings]
        bounds = np.cumsum([4 * (len(encoded) + 1), *map(len, encoded)], dtype="<u4")
        return np.frombuffer(b"".join([bounds.tobytes(), *encoded]), np.uint8)

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._bytes[self._bounds[index] : self._bounds[index + 1]], "utf-8")

    def search(self, string: str) -> int:
        """The position of the first entry not below `string`, in a sorted list."""
        first = max(bisect_left(self._signposts, string) - 1, 0) * self._STRIDE
        return first + bisect_left(self._block(first), string)

    def find(self, string: str) -> int | None:
        """The position of `string` in a sorted list, if it is there."""
        row = self.search(string)
        return row if row < len(self) and self[row] == string else None

    # These two keep a search out of Python code, and decode only the blocks that it comes to.
    @cached_property
    def _signposts(self) -> list[str]:
        return [self[i] for i in range(0, len(self), self._STRIDE)]

    def _read_block(self, first: int) -> list[str]:
        bounds = pairwise(self._bounds[first : first + self._STRIDE + 1])
        return [str(self._bytes[start:end], "utf-8") for start, end in bounds]
