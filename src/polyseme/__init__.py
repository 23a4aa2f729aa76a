"""Word sense disambiguation: `polyseme.load().tag("We fished from the bank.")`."""

from polyseme.errors import InputError, ModelError, PolysemeError
from polyseme.inventory.sense import Sense
from polyseme.model import open_model as _open_model
from polyseme.results import Alternative, Document, Target, Word
from polyseme.tagger import Tagger

__version__ = "0.1.0"
__all__ = [
    "Alternative",
    "Document",
    "InputError",
    "ModelError",
    "PolysemeError",
    "Sense",
    "Tagger",
    "Target",
    "Word",
    "__version__",
    "load",
]


def load(*, workers: int | None = None) -> Tagger:
    """The embedded WordNet tagger. By default it uses every core, up to eight threads."""
    return Tagger(_open_model(), workers)
