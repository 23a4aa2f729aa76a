"""Runs the small transformer that gives each word a vector in its context."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from itertools import accumulate, chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from polyseme.errors import InputError, PolysemeError
from polyseme.occurrences import Occurrences
from polyseme.text.passages import Passage

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

CLASSES = ("n", "v", "a", "r", "name", "other")
DIMENSIONS = 128
GRAPHS = {"cpu": "encoder.onnx", "cuda": "encoder-cuda.onnx"}
_CUDA = "CUDAExecutionProvider"
_POSITIONS = 512
_PIECES_PER_TOKEN = 10  # as in training


def open_session(path: Path | bytes, device: str = "cpu") -> "InferenceSession":
    """A single-threaded session: passages run side by side, which uses cores better."""
    # Else it reports to its makers, and leaves files in the cache and temporary folders.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # every input has a new shape
    if device == "cpu":
        # The graphs are exported as they run fastest.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    if _CUDA not in onnxruntime.get_available_providers():
        raise PolysemeError(
            "ONNX Runtime has no CUDA provider; install onnxruntime-gpu in place of onnxruntime"
        )
    session = onnxruntime.InferenceSession(path, options, providers=[_CUDA])
    if _CUDA not in session.get_providers():  # it falls back to the CPU
        raise PolysemeError("ONNX Runtime could not start CUDA; check the GPU, CUDA and cuDNN")
    return session


class Encoding:
    """The encoder's outputs for a run of tokens. A span is the mean of its pieces.

    Each method takes spans as an array of shape (spans, 2): first token and end, exclusive.
    """

    def __init__(self, heads: np.ndarray, bounds: np.ndarray, dimensions: int = DIMENSIONS) -> None:
        sums = heads.cumsum(axis=0)[bounds]  # [CLS] is piece 0, so it cancels out
        self._vectors, self._classes = sums[:, :dimensions], sums[:, dimensions:]
        self._bounds = bounds

    @staticmethod
    def join(parts: Sequence["Encoding"]) -> "Encoding":
        """End to end, with a gap of one token after each."""
        whole = copy(parts[0])
        whole._vectors = np.concatenate([part._vectors for part in parts])
        whole._classes = np.concatenate([part._classes for part in parts])
        whole._bounds = np.concatenate([part._bounds for part in parts])
        return whole

    def vectors(self, spans: np.ndarray) -> np.ndarray:
        """Unit vectors in the space of the sense vectors."""
        return unit(self._vectors[spans[:, 1]] - self._vectors[spans[:, 0]])

    def classes(self, spans: np.ndarray) -> np.ndarray:
        """The log probability of each of CLASSES."""
        sums = self._classes[spans[:, 1]] - self._classes[spans[:, 0]]
        logits = sums / np.diff(self._bounds[spans]).astype(np.float32)
        result: np.ndarray = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        return result


def unit(vectors: np.ndarray) -> np.ndarray:
    result: np.ndarray = vectors / np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True))
    return result


def cosines(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Of unit vectors, along the last axis."""
    # Not `@`: BLAS would start threads that spin on the encoder's cores.
    result: np.ndarray = np.einsum("...d,...d->...", left, right)
    return result


class Reader(ABC):
    """An encoder of passages."""

    dimensions: int

    def read(self, passage: Passage, start: int = 0, stop: int | None = None) -> Encoding:
        """The encoding of a passage, or of a part on its own; computed once however many ask."""
        key = self, start, stop or len(passage.tokens)
        if key not in passage.cache:
            passage.cache[key] = self._read(passage, *key[1:])
        encoding: Encoding = passage.cache[key]
        return encoding

    def read_all(self, occurrences: Occurrences) -> Encoding:
        """The encoding that their `spans` refer to."""
        return Encoding.join([self.read(passage) for passage in occurrences.offsets])

    @abstractmethod
    def _read(self, passage: Passage, start: int, stop: int) -> Encoding: ...


class Encoder(Reader):
    dimensions = DIMENSIONS

    def __init__(self, folder: Path, device: str = "cpu", graph: bytes | None = None) -> None:
        """`graph` takes the place of the folder's."""
        if device not in GRAPHS:
            raise InputError(f"unknown device {device!r}; choose {' or '.join(GRAPHS)}")
        self._session = open_session(graph or folder / GRAPHS[device], device)
        self._pieces = WordPieces(folder)

    def _read(self, passage: Passage, start: int, stop: int) -> Encoding:
        forms = [token.form for token in passage.tokens[start:stop]]
        return self.encode(forms, passage.capitals()[start:stop])

    def encode(self, forms: list[str], capitals: list[bool]) -> Encoding:
        # One sequence a call: dynamic quantisation takes its scale from the whole batch, so a
        # batch would make each answer depend on its neighbours.
        ids, types, bounds = self._pieces.inputs(forms, capitals)
        (heads,) = self._session.run(None, {"ids": ids[None], "capitals": types[None]})
        return Encoding(heads[0], bounds)


class WordPieces:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._first, self._last = self._tokenizer.encode("").ids
        self._pieces = lru_cache(1 << 16)(self._split)

    def inputs(
        self, forms: list[str], capitals: list[bool]
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Piece ids, their capital flags, and the number of pieces before each token."""
        pieces = list(map(self._pieces, forms))
        if sum(map(len, pieces)) > _POSITIONS - 2:  # shorten words rather than lose any
            pieces = [ids[: (_POSITIONS - 2) // len(forms)] for ids in pieces]
        lengths = list(map(len, pieces))
        ids = np.array([self._first, *chain.from_iterable(pieces), self._last], np.int64)
        types = np.repeat(np.array([False, *capitals, False], np.int64), [1, *lengths, 1])
        return ids, types, np.array([0, *accumulate(lengths)])

    def _split(self, form: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(form[:100], add_special_tokens=False).ids
        return ids[:_PIECES_PER_TOKEN] or self._split("[UNK]")
