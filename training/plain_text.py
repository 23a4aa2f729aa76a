"""English text that allows commercial use, from NLTK's corpora, to build embedded files from.

FrameNet 1.7 is under CC BY 3.0, MASC may be used for commercial development, WordNet 3.0 for any
purpose, and the books and speeches are in the public domain.
"""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from polyseme.inventory.database import POS_FILES, read_synsets

PUBLIC_DOMAIN = ("gutenberg", "inaugural", "state_union")
_SENTENCE = re.compile(r"<text>(.*?)</text>")
_TAG = re.compile(r"_[^_\s]+(?=\s|$)")


def documents(corpora: Path) -> Iterator[str]:
    """Whole texts, and single sentences where a source's neighbours have nothing in common."""
    yield from framenet(corpora / "framenet_v17")
    yield from masc(corpora / "masc_tagged")
    for name in PUBLIC_DOMAIN:
        for path in sorted((corpora / name).glob("*.txt")):
            yield path.read_text("latin-1")
    yield from glosses(corpora / "wordnet")


def framenet(folder: Path) -> Iterator[str]:
    """Each sentence once, although it is listed under every word annotated in it."""
    seen: set[str] = set()
    for path in sorted(folder.glob("lu/*.xml")):
        # Parsing the annotation, which is nearly all of the 750 MB, would take minutes.
        for sentence in _SENTENCE.findall(path.read_text("utf-8")):
            if sentence not in seen:
                seen.add(sentence)
                yield html.unescape(sentence).strip()


def masc(folder: Path) -> Iterator[str]:
    for path in sorted(folder.glob("*/*.txt")):
        yield _TAG.sub("", path.read_text("utf-8"))


def glosses(folder: Path) -> Iterator[str]:
    """A synset's lemmas, then its definition and examples."""
    for synset in sorted(read_synsets(folder), key=lambda synset: POS_FILES[synset.pos]):
        yield f"{', '.join(synset.words).replace('_', ' ')}: {synset.gloss}"
