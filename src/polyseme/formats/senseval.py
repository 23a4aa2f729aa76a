"""Reads Senseval lexical samples. Many are not well-formed XML, so no XML parser is used."""

import html
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from polyseme.errors import InputError
from polyseme.examples import Example
from polyseme.formats.lines import numbered, read_text

_GLANCE_BYTES = 65_536
# No pattern reads past the next of its kind, so that unclosed markup takes no quadratic time.
_PARTS = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<lexelt\b(?P<lexelt>[^<>]*)>"
    r"|<instance\b(?P<instance>[^<>]*)>(?P<body>.*?)(?:(?P<closed></instance>)|(?=<instance\b)|\Z)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(["'])(.*?)\2""")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_POS_SUFFIX = re.compile(r"(?<=.)[.-][nvarj]$")


def is_lexical_sample(path: Path) -> bool:
    """Whether this file, or a file in this folder, starts as a lexical sample does."""
    return any(map(_is_sample_file, path.iterdir())) if path.is_dir() else _is_sample_file(path)


def read_senseval(path: Path, key: Path | None = None) -> list[tuple[Example, frozenset[str]]]:
    """Each instance of a file or folder, with its first gold sense, and all its gold senses.

    The answers are those of `key`, or else those inline, or else those of the .key files beside.
    """
    files = sorted(filter(_is_sample_file, path.iterdir())) if path.is_dir() else [path]

    @cache
    def answers() -> dict[str, list[str]]:
        folder = path if path.is_dir() else path.parent
        return _read_keys([key] if key else sorted(folder.glob("*.key")))

    labelled = []
    for file in files:
        for origin, item, name, body in _instances(file):
            inline = (_attribute(tag, "senseid") for tag in re.findall(r"<answer\b[^<>]*>", body))
            gold = [] if key else list(filter(None, inline))
            if not (gold := gold or answers().get(_unpadded(name), [])):
                place = key or "the file or a .key file beside it"
                raise InputError(f"{origin}: instance {name!r} has no answer in {place}")
            if not (word := _POS_SUFFIX.sub("", item or name.partition(".")[0])):
                raise InputError(f"{origin}: this instance has neither a <lexelt> nor an id")
            text, start, end = _context(body, origin)
            labelled.append(
                (Example(word, gold[0], text, start, end, None, origin), frozenset(gold))
            )
    if not labelled:
        raise InputError(f"{path}: no <instance> of a Senseval lexical sample is here")
    return labelled


def _is_sample_file(path: Path) -> bool:
    if not path.is_file() or path.name.startswith("."):
        return False
    with path.open("rb") as file:
        start = file.read(_GLANCE_BYTES)
    is_markup = re.match(rb"(\xef\xbb\xbf)?\s*<", start)
    return bool(is_markup and b"<instance" in start and re.search(rb"<context\b", start))


def _instances(path: Path) -> Iterator[tuple[str, str, str, str]]:
    """The origin, the lexelt's item, the id and the markup of each instance."""
    source = read_text(path)
    item, line, counted = "", 1, 0
    for part in _PARTS.finditer(source):
        line += source.count("\n", counted, part.start())
        counted = part.start()
        if part["lexelt"] is not None:
            item = _attribute(part["lexelt"], "item")
        elif part["instance"] is not None:
            if not part["closed"]:
                raise InputError(f"{path}:{line}: this <instance> is not closed")
            yield f"{path}:{line}", item, _attribute(part["instance"], "id"), part["body"]


def _attribute(tag: str, name: str) -> str:
    values = {key: value for key, _, value in _ATTRIBUTE.findall(tag)}
    return _unescaped(values.get(name, "")).strip()


def _context(body: str, origin: str) -> tuple[str, int, int]:
    """The text with single spaces and no tags, and the span of its first head."""
    context = re.split(r"<context\b[^<>]*>", body, maxsplit=1)[1:]
    inside = "".join(context).rpartition("</context>")[0]
    marked = re.split(r"</?head\b[^<>]*>", inside, maxsplit=2)
    if len(marked) != 3 or not _plain(marked[1]).strip():
        raise InputError(f"{origin}: this instance has no <context> with a word in <head>")
    left, head, right = map(_plain, marked)
    text = " ".join((left + head + right).split())
    end = len(" ".join((left + head).split()))
    return text, end - len(" ".join(head.split())), end


def _plain(markup: str) -> str:
    return _unescaped(_TAG.sub("", markup.replace("</wf>", " ")))


def _unescaped(text: str) -> str:
    """Only whole entities: `html.unescape` alone would find "&not" in "Q&notes"."""
    return re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), text)


def _read_keys(files: list[Path]) -> dict[str, list[str]]:
    """Lines are `item instance sense[/weight]... [!! comment]`."""
    answers: dict[str, list[str]] = {}
    for path in files:
        for number, line in numbered(read_text(path)):
            if not (fields := line.partition("!!")[0].split()):
                continue
            if len(fields) < 3:
                raise InputError(f"{path}:{number}: expected a word, an instance id and its senses")
            senses = [re.sub(r"/[\d.]+$", "", sense) for sense in fields[2:]]
            if set(answers.setdefault(_unpadded(fields[1]), senses)) != set(senses):
                raise InputError(f"{path}:{number}: {fields[1]!r} already has another answer")
    return answers


def _unpadded(name: str) -> str:
    """Some keys have `bank.01` for the instance `bank.1`."""
    return re.sub(r"\.(?=\d++$)0+(?=\d)", ".", name)
