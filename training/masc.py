"""MASC with the crowd's sense tags (Yuan et al., 2016), which no encoder is trained on."""

import tarfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from polyseme.formats.raganato import Item, LabelledText

_GAPS = {"NO_BREAK": "", "SPACE_BREAK": " ", "SENTENCE_BREAK": " "}


def read_sense_map(folder: Path) -> dict[str, frozenset[str]]:
    """The WordNet keys of each of the dictionary's senses."""
    rows = map(str.split, (folder / "manual_map.txt").read_text().splitlines())
    return {sense: frozenset(keys.split(",")) for sense, keys in rows}


def read_masc(folder: Path) -> Iterator[LabelledText]:
    """An item's `sense` is from the New Oxford American Dictionary, and `gold` its WordNet keys."""
    keys = read_sense_map(folder)
    with tarfile.open(folder / "masc.tar.gz") as archive:
        for member in filter(lambda member: member.name.endswith(".xml"), archive):
            parts, items, end = [], [], 0
            for element in ElementTree.parse(archive.extractfile(member)).iter("word"):
                word = element.attrib
                parts += [_GAPS.get(word["break_level"], "\n\n"), word["text"]]
                start = end + len(parts[-2])
                end = start + len(word["text"])
                if "sense" in word:
                    items.append(Item(start, end, word, keys.get(word["sense"], frozenset())))
            yield LabelledText("".join(parts), items, {"id": member.name})
