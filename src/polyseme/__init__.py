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
from polyseme.tagger import Tagger

__version__ = "0.1.0"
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


def load(model: str | PathLike[str] | None = None, *, workers: int | None = None) -> Tagger:
    """The tagger saved in the folder `model`, or else the embedded WordNet one.

    By default it uses every core, with up to eight threads.
    """
    if model is None:
        return Tagger(open_model(), workers)
    saved = read_model(Path(model))
    return (InducedTagger if "survey" in saved.manifest else LearnedTagger).restore(saved, workers)
