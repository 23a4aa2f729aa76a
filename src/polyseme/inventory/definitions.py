"""WordNet's definitions, which are not in the wheel: compiles them into the user's cache."""

import io
import os
import re
import zipfile
import zlib
from importlib.resources.abc import Traversable
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from polyseme.errors import InputError, ModelError
from polyseme.files import check_output, making, replacing
from polyseme.inventory.database import read_synsets, sense_keys
from polyseme.inventory.tables import Strings
from polyseme.inventory.wordnet import WordNet

ARCHIVE = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
CACHE_VARIABLE = "POLYSEME_CACHE"
_MAX_BYTES = 200_000_000
# Examples are quoted and follow a semicolon or the like; a definition can itself hold a quotation.
_EXAMPLES = re.compile(
    r'(?:[;:,]\s*(?:e\.g\.,?\s*)?|\)\s+(?="[^"]*"\s*(?:;|$)))"(?![^"(]*"[^;"(]*\)).*'
)


def cache_file() -> Path:
    folder = os.environ.get(CACHE_VARIABLE) or user_cache_path("polyseme", appauthor=False)
    return Path(folder) / "wordnet-3.0-definitions.npy"


def cached_definitions() -> Strings | None:
    path = cache_file()
    try:
        return Strings(path)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None
    except (ValueError, EOFError, TypeError, IndexError) as error:
        raise ModelError(f"{path} is damaged; run `polyseme download definitions` again") from error


def install_definitions(source: str, wordnet: WordNet) -> int:
    """Compiles them from a folder, a zip file or its URL, and returns how many there are."""
    check_output(cache_file())
    try:
        folder = _database(_open(source), source, wordnet.version)
        glosses = {key: synset.gloss for key, synset in sense_keys(list(read_synsets(folder)))}
    except InputError:
        raise
    except (ValueError, LookupError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{source}: not a readable copy of WordNet ({error})") from error
    # Joined on sense keys, because patched copies such as Debian's have other offsets.
    definitions = [""] * len(wordnet.synset_lexname)
    for sense, synset in enumerate(wordnet.sense_synset.tolist()):
        if not definitions[synset] and (gloss := glosses.get(wordnet.keys[sense])):
            definitions[synset] = definition(gloss)
    found = sum(map(bool, definitions))
    if found < 0.999 * len(definitions):
        raise InputError(
            f"{source}: incomplete, with {found:,} of {len(definitions):,} definitions"
        )
    packed = io.BytesIO()  # saving straight to a file, NumPy would hide a full disk
    np.save(packed, Strings.pack(definitions))
    with making(cache_file().parent), replacing(cache_file()) as file:
        file.write(packed.getbuffer())
    return found


def definition(gloss: str) -> str:
    """A gloss without its example sentences."""
    match = _EXAMPLES.search(gloss)
    end = match.start() + match.group().startswith(")") if match else None
    return gloss[:end].strip(" ;:")


def _open(source: str) -> Traversable:
    if not source.startswith(("http://", "https://")):
        return Path(source) if Path(source).is_dir() else zipfile.Path(source)
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(source, timeout=30) as response:
            archive = response.read(_MAX_BYTES)
    except (OSError, HTTPException) as error:
        raise InputError(
            f"cannot download {source} ({error}); --from takes a local WordNet 3.0 folder or zip"
        ) from error
    return zipfile.Path(io.BytesIO(archive))


def _database(root: Traversable, source: str, version: str) -> Traversable:
    for place in "", "dict", "wordnet", "corpora/wordnet", f"WordNet-{version}/dict":
        folder = root / place if place else root
        if (folder / "data.adv").is_file():
            if f"WordNet {version} " not in (folder / "data.adv").read_text("utf-8")[:4000]:
                raise InputError(f"{source}: this is not version {version} of WordNet")
            return folder
    raise InputError(
        f"{source}: WordNet's data.noun, data.verb, data.adj and data.adv are not there"
    )
