"""Each language's tokens, stop words and lemmas."""

import re

from polyseme.inventory import open_wordnet
from polyseme.language.english import English
from polyseme.language.protocol import Language

__all__ = ["English", "Language", "open_language"]


def open_language(code: str = "en") -> Language:
    """By its ISO 639 code. A region, as in "pt-BR", is ignored."""
    code = re.split("[-_]", code.strip().lower())[0]
    if code == "en":
        return English(open_wordnet())
    from polyseme.language.chinese import Chinese
    from polyseme.language.spaced import Spaced

    return Chinese() if code == "zh" else Spaced(code)
