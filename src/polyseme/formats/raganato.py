"""Reads all-words sets in the format of Raganato, Camacho-Collados & Navigli (2017)."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from polyseme.errors import InputError
from polyseme.formats.lines import Lines, read_lines
from polyseme.results import Document, Target

POS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_DATA_SUFFIX = re.compile(r"(\.data)?\.xml(\.gz)?$", re.IGNORECASE)
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_LEANS_LEFT = re.compile(r"[.,;:!?%)\]}]+|n't|'(s|re|ve|ll|d|m)?", re.IGNORECASE)
_LEANS_RIGHT = frozenset("([{$`")


class Item(NamedTuple):
    """A `wf` or an `instance`. Only the second has `gold` sense keys."""

    start: int
    end: int
    attributes: dict[str, str]
    gold: frozenset[str]

    def target(self) -> Target:
        pos = POS.get(self.attributes.get("pos", "").upper())
        return Target(
            self.start, self.end, self.attributes.get("lemma"), pos, self.attributes.get("id")
        )


class LabelledText(NamedTuple):
    text: str
    items: list[Item]
    attributes: dict[str, str]


def read_raganato(path: Path, gold_path: Path | None = None) -> list[LabelledText]:
    """`path` is NAME.data.xml, or its folder. The gold file defaults to NAME.gold.key.txt."""
    if path.is_dir():
        found = [file for file in path.iterdir() if _DATA_SUFFIX.search(file.name)]
        if len(found) != 1:
            raise InputError(f"{path}: expected one .data.xml file here, and found {len(found)}")
        path = found[0]
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            root = ElementTree.parse(file).getroot()
    except ElementTree.ParseError as error:
        raise InputError(f"{path}:{error.position[0]}: broken XML ({error})") from error
    except (gzip.BadGzipFile, EOFError, zlib.error, LookupError, ValueError) as error:
        raise InputError(f"{path}: unreadable ({error})") from error
    ids = [instance.get("id") for instance in root.iterfind(".//text//sentence/instance")]
    if not ids:
        raise InputError(f"{path}: no <instance> within <text> and <sentence>")
    gold_path = gold_path or path.with_name(_DATA_SUFFIX.sub("", path.name) + ".gold.key.txt")
    gold = _read_gold(gold_path, set(ids), path)
    return [_join(text, gold, str(path)) for text in root.iter("text")]


def read_unlabelled(lines: Lines) -> Iterator[Document | InputError]:
    """Streams a document for each <text>, whose targets are its instances."""
    parser: Any = ElementTree.XMLPullParser(["end"])
    size, seen = 0, False
    try:
        for number, line in lines:
            lines.check(number, line)
            lines.check_size(number, size := size + len(line))
            parser.feed(line)
            for _, element in parser.read_events():
                if element.tag == "text":
                    yield _document(element, f"{lines.name}:{number}")
                    element.clear()
                    size, seen = 0, True
        parser.close()
    except ElementTree.ParseError as error:
        raise lines.error(error.position[0], f"broken XML ({error})") from error
    if not seen:
        raise lines.error(1, "no <text> with <sentence>, <wf> and <instance> in it")


def _document(element: ElementTree.Element, origin: str) -> Document | InputError:
    ids = {instance.get("id") for instance in element.iter("instance")}
    if None in ids:
        return InputError(f"{origin}: an <instance> of this <text> has no id")
    try:
        text, items, attributes = _join(element, {}, origin)
    except InputError as error:
        return error
    targets = [item.target() for item in items if item.attributes.get("id") in ids]
    fields = {**attributes, "text": text, "targets": list(map(asdict, targets))}
    return Document(text, targets, fields)


def _read_gold(path: Path, ids: set[str | None], data: Path) -> dict[str, frozenset[str]]:
    gold: dict[str, frozenset[str]] = {}
    with path.open("rb") as file:
        for number, line in read_lines(file, str(path)):
            if not line.strip():
                continue
            instance, *keys = line.split()
            if not keys or not all(re.search("%[1-5]:", key) for key in keys):
                raise InputError(f"{path}:{number}: expected an instance id and its sense keys")
            if instance not in ids:
                raise InputError(f"{path}:{number}: {data.name} has no instance {instance!r}")
            gold[instance] = gold.get(instance, frozenset()).union(map(str.lower, keys))
    if missing := ids - gold.keys():
        raise InputError(f"{path}: no key for {min(map(str, missing))!r} ({len(missing)} in all)")
    return gold


def _join(text: ElementTree.Element, gold: dict[str, frozenset[str]], name: str) -> LabelledText:
    parts, items, end = [], [], 0
    for sentence in text.iter("sentence"):
        elements = [element for element in sentence if element.tag in ("wf", "instance")]
        words = [(element.text or "").strip() for element in elements]
        for element, (gap, word) in zip(elements, spaced(words), strict=True):
            is_instance = element.tag == "instance"
            keys = gold.get(element.get("id", ""), frozenset()) if is_instance else frozenset()
            if is_instance and not word:
                raise InputError(f"{name}: instance {element.get('id')!r} has no text")
            gap = gap if end else ""
            start = end + len(gap)
            end = start + len(word)
            parts += [gap, word]
            items.append(Item(start, end, element.attrib, keys))
        if items and not re.search(r"[.!?]", "".join(words[-3:])):  # a headline
            parts.append("\n\n")
            end += 2
    return LabelledText("".join(parts), items, text.attrib)


def spaced(words: Iterable[str]) -> Iterator[tuple[str, str]]:
    """One sentence's Treebank tokens as a person would type them, each with the space before it."""
    quoted = leaning = False
    for word in words:
        word = _BRACKETS.get(word, word)
        closes = False
        if word in ("``", "''", '"'):
            closes, word = quoted or word == "''", '"'
            quoted = not closes
        yield "" if leaning or closes or _LEANS_LEFT.fullmatch(word) else " ", word
        leaning = word in _LEANS_RIGHT or (word == '"' and not closes)
