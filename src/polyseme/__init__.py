"""Word sense disambiguation: `polyseme.load().tag("We fished from the bank.")`."""

from os import PathLike
from pathlib import Path

from polyseme.errors import InputError, LanguageWarning, ModelError, PolysemeError
from polyseme.formats.documents import read
from polyseme.induction.clusters import Cluster
from polyseme.induction.induce import induce
from polyseme.induction.induced import InducedTagger
from polyseme.inventory.sense import Sense
from polyseme.learning.learn import learn
from polyseme.learning.learned import LearnedTagger, read_model
from polyseme.model import open_model
from polyseme.results import Alternative, Ballot, Document, Target, Word
from polyseme.store import read_folder
from polyseme.tagger import Tagger
from polyseme.tuned import TunedTagger

__version__ = "0.2.0"
__all__ = [
    "Alternative",
    "Ballot",
    "Cluster",
    "Document",
    "InducedTagger",
    "InputError",
    "LanguageWarning",
    "LearnedTagger",
    "ModelError",
    "PolysemeError",
    "Sense",
    "Tagger",
    "Target",
    "Word",
    "__version__",
    "induce",
    "learn",
    "load",
    "read",
]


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
    manifest, arrays = read_folder(Path(model))
    if "graph" in arrays:
        return TunedTagger(manifest, arrays, workers)
    saved = read_model(Path(model), manifest, arrays)
    return (InducedTagger if "survey" in saved.manifest else LearnedTagger).restore(saved, workers)
