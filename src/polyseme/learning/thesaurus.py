"""Reads the user's thesaurus, and checks that Semantic Space can use it."""

from pathlib import Path

from polyseme.errors import InputError
from polyseme.formats.thesaurus import read_thesaurus
from polyseme.language import Language
from polyseme.methods.learner import State

_MOST_CATEGORIES = 5000


def read_categories(path: Path, language: Language) -> State:
    from polyseme.methods.semantic_space.categories import compile_categories

    thesaurus = read_thesaurus(path)
    if not 2 <= len(thesaurus) <= _MOST_CATEGORIES:
        raise InputError(
            f"{path}: a thesaurus needs from 2 to {_MOST_CATEGORIES:,} categories, "
            f"and this has {len(thesaurus):,}"
        )
    arrays = compile_categories(thesaurus, language)
    if not arrays["listings"].any():
        raise InputError(f"{path}: none of its entries is a single content word of this language")
    return arrays
