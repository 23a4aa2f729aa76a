"""Word sense disambiguation: `polyseme.load().tag("We fished from the bank.")`."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

_EXPORTS = {
    "errors": ["InputError", "LanguageWarning", "ModelError", "PolysemeError"],
    "formats.documents": ["read"],
    "induction.clusters": ["Cluster"],
    "induction.induce": ["induce"],
    "induction.induced": ["InducedTagger"],
    "inventory.sense": ["Sense"],
    "learning.learn": ["learn"],
    "learning.learned": ["LearnedTagger"],
    "loading": ["load"],
    "results": ["Alternative", "Ballot", "Document", "Target", "Word"],
    "tagger": ["Tagger"],
}

if TYPE_CHECKING:
    from polyseme.errors import InputError as InputError
    from polyseme.errors import LanguageWarning as LanguageWarning
    from polyseme.errors import ModelError as ModelError
    from polyseme.errors import PolysemeError as PolysemeError
    from polyseme.formats.documents import read as read
    from polyseme.induction.clusters import Cluster as Cluster
    from polyseme.induction.induce import induce as induce
    from polyseme.induction.induced import InducedTagger as InducedTagger
    from polyseme.inventory.sense import Sense as Sense
    from polyseme.learning.learn import learn as learn
    from polyseme.learning.learned import LearnedTagger as LearnedTagger
    from polyseme.loading import load as load
    from polyseme.results import Alternative as Alternative
    from polyseme.results import Ballot as Ballot
    from polyseme.results import Document as Document
    from polyseme.results import Target as Target
    from polyseme.results import Word as Word
    from polyseme.tagger import Tagger as Tagger
else:
    __all__ = ["__version__", *(name for names in _EXPORTS.values() for name in names)]

    def __getattr__(name):
        """Imports on first use, so that the command can answer Ctrl-C before NumPy is loaded."""
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return list({*globals(), *__all__})
