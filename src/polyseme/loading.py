"""Opens a model of any kind, from its folder or from that folder's files in memory."""

from os import PathLike
from pathlib import Path
from typing import Any

from polyseme.errors import InputError, PolysemeError
from polyseme.induction.induced import InducedTagger
from polyseme.learning.learned import LearnedTagger, read_model
from polyseme.model import open_model
from polyseme.store import Arrays, Files, damaged, pack, read_folder, unpack
from polyseme.tagger import Tagger
from polyseme.tuned import TunedTagger


def load(
    model: str | PathLike[str] | None = None, *, workers: int | None = None, device: str = "cpu"
) -> Tagger:
    """The tagger saved in the folder `model`, or else the embedded WordNet one.

    By default it uses every core, with up to eight threads. The embedded tagger's `device` can
    be "cuda".
    """
    if model is None:
        return Tagger(open_model(device), workers)
    if device != "cpu":
        raise InputError(f"only the embedded model runs on another device, such as {device!r}")
    return _restore(*read_folder(Path(model)), Path(model), workers)


def to_files(tagger: Tagger) -> Files:
    """What `save` would write. The embedded model has no files."""
    return pack(*tagger._packed()) if isinstance(tagger, LearnedTagger | TunedTagger) else {}


def from_files(files: Files, origin: Path | str, workers: int | None = None) -> Tagger:
    """`origin` names the model in messages."""
    return _restore(*unpack(files, origin), origin, workers)


def _restore(
    manifest: dict[str, Any], arrays: Arrays, origin: Path | str, workers: int | None
) -> Tagger:
    try:
        # Format 1 does not name its kinds: only a tuned model has no words of its own, and only
        # an induced one has a survey of its corpus.
        if "words" not in manifest:
            return TunedTagger(manifest, dict(arrays), workers)
        kind = InducedTagger if "survey" in manifest else LearnedTagger
        return kind.restore(read_model(origin, manifest, arrays), workers)
    except (PolysemeError, OSError, ImportError, MemoryError):
        raise
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise damaged(origin, f"{type(error).__name__}: {error}") from error
