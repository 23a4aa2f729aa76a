"""Runs an exported encoder over windows."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from polyseme.encoder import Encoder, Encoding
from polyseme.parallel import default_workers, ordered_map
from polyseme.text.tokens import fold
from training.windows import Windows


def read_windows(
    folder: Path, windows: Windows, chosen: Sequence[int]
) -> Iterator[tuple[int, Encoding]]:
    encoder = Encoder(folder)

    def read(window: int) -> tuple[int, Encoding]:
        tokens = windows.tokens_of(window)
        forms = [fold(windows.vocabulary[word]) for word in windows.words[tokens].tolist()]
        return window, encoder.encode(forms, windows.capitals[tokens].tolist())

    return ordered_map(read, chosen, default_workers())
