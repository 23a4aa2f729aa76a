"""Memory-mapped arrays and lists of strings, which open in no time whatever their size."""

from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path

import numpy as np


def mapped(path: Path) -> np.ndarray:
    # A plain view: indexing np.memmap itself is several times slower.
    return np.asarray(np.load(path, mmap_mode="r"))


class Strings:
    """A read-only list of strings in one byte array: 32-bit boundaries, then the UTF-8 text."""

    _STRIDE = 32

    def __init__(self, path: Path) -> None:
        self._bytes = mapped(path).data
        self._bounds = self._bytes[: self._bytes[:4].cast("I")[0]].cast("I")
        self._signposts: list[str] = []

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
        if not self._signposts:  # they keep most of the search out of Python code
            self._signposts = [self[i] for i in range(0, len(self), self._STRIDE)]
        high = bisect_left(self._signposts, string) * self._STRIDE
        return bisect_left(self, string, max(high - self._STRIDE, 0), min(high, len(self)))

    def find(self, string: str) -> int | None:
        """The position of `string` in a sorted list, if it is there."""
        row = self.search(string)
        return row if row < len(self) and self[row] == string else None
