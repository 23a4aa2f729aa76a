"""Reads all-words sets in the format of Raganato, Camacho-Collados & Navigli (2017)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, AnyStr, NamedTuple
from xml.etree import ElementTree

from polyseme.errors import InputError
from polyseme.formats.lines import GZIP_ERRORS, Lines, numbered, open_bytes, read_text
from polyseme.results import MAX_CHARACTERS, Document, Target

POS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_LONG_TOKEN = 1 << 14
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
        with open_bytes(path) as file:  # as bytes, since XML names its own encoding
            lines = enumerate(iter(partial(file.readline, MAX_CHARACTERS + 1), b""), 1)
            texts = [_join(*found) for found in _texts(lines, str(path))]
    except GZIP_ERRORS as error:
        raise InputError(f"{path}: the gzip data is cut short or damaged ({error})") from error
    if not (ids := {name for _, instances in texts for name in instances.values()}):
        raise InputError(f"{path}: no <instance> within <text> and <sentence>")
    gold_path = gold_path or path.with_name(_DATA_SUFFIX.sub("", path.name) + ".gold.key.txt")
    gold = _read_gold(gold_path, ids, path)
    for text, instances in texts:
        for i, name in instances.items():
            text.items[i] = text.items[i]._replace(gold=frozenset(gold[name]))
    return [text for text, _ in texts]


def read_unlabelled(lines: Lines) -> Iterator[Document | InputError]:
    """Streams a document for each <text>, whose targets are its instances."""
    origin = None
    for element, origin in _texts(lines.checked(), lines.name):
        try:
            (text, items, attributes), instances = _join(element, origin)
        except InputError as error:
            yield error
            continue
        targets = [items[i].target() for i in instances]
        fields = {**attributes, "text": text, "targets": list(map(asdict, targets))}
        yield Document(text, targets, fields)
    if not origin:
        raise lines.error(1, "no <text> with <sentence>, <wf> and <instance> in it")


def _texts(lines: Iterator[tuple[int, AnyStr]], name: str) -> Iterator[tuple[Any, str]]:
    """Each <text>, and where it ends. It is emptied when the next is asked for."""
    parser: Any = ElementTree.XMLPullParser(["end"])
    number, size, unfinished = 1, 0, 0
    try:
        for number, line in lines:
            # Expat before 2.6 reads an unfinished token anew on each feed, so feeds must grow.
            parts, fed = [line], len(line)
            while _LONG_TOKEN < unfinished > fed and (more := next(lines, None)):
                parts.append(more[1])
                fed += len(more[1])
            if (size := size + fed) > MAX_CHARACTERS:
                raise ValueError(f"a <text> can have at most {MAX_CHARACTERS:,} characters")
            parser.feed(line[:0].join(parts))
            unfinished += fed
            for _, element in parser.read_events():
                unfinished = 0
                if element.tag == "text":
                    yield element, f"{name}:{number}"
                    element.clear()
                    size = 0
        parser.close()
    except ElementTree.ParseError as error:
        raise InputError(f"{name}:{error.position[0]}: broken XML ({error})") from error
    except InputError:
        raise
    except (LookupError, ValueError) as error:  # also an encoding that Expat lacks
        raise InputError(f"{name}:{number}: unreadable XML ({error})") from error


def _read_gold(path: Path, ids: set[str], data: Path) -> dict[str, set[str]]:
    gold: dict[str, set[str]] = {}
    for number, line in numbered(read_text(path)):
        instance, *keys = line.split()
        if not keys or not all(re.search("%[1-5]:", key) for key in keys):
            raise InputError(f"{path}:{number}: expected an instance id and its sense keys")
        if instance not in ids:
            raise InputError(f"{path}:{number}: {data.name} has no instance {instance!r}")
        gold.setdefault(instance, set()).update(map(str.lower, keys))
    if missing := ids - gold.keys():
        raise InputError(f"{path}: no key for {min(missing)!r} ({len(missing)} in all)")
    return gold


def _join(text: ElementTree.Element, origin: str) -> tuple[LabelledText, dict[int, str]]:
    """The text with no gold keys, and the id of each item that is an instance."""
    parts, end = [], 0
    items: list[Item] = []
    instances = {}
    for sentence in text.iter("sentence"):
        elements = [element for element in sentence if element.tag in ("wf", "instance")]
        words = [(element.text or "").strip() for element in elements]
        for element, (gap, word) in zip(elements, spaced(words), strict=True):
            if element.tag == "instance":
                if (name := element.get("id")) is None:
                    raise InputError(f"{origin}: an <instance> of this <text> has no id")
                if not word:
                    raise InputError(f"{origin}: instance {name!r} has no text")
                instances[len(items)] = name
            gap = gap if end else ""
            start = end + len(gap)
            end = start + len(word)
            parts += [gap, word]
            items.append(Item(start, end, element.attrib, frozenset()))
        if items and not re.search(r"[.!?]", "".join(words[-3:])):  # a headline
            parts.append("\n\n")
            end += 2
    return LabelledText("".join(parts), items, dict(text.attrib)), instances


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
