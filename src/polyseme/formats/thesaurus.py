"""Reads a thesaurus: Roget's of 1911 from Project Gutenberg, Cilin, or a word/category table."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from polyseme.errors import InputError
from polyseme.formats.tables import WORKBOOKS, read_rows, read_text

Thesaurus = dict[str, list[str]]
"""Each category's name, and its words and phrases as the file spells them."""
_Pairs = Iterator[tuple[str, str]]

_COLUMNS = ["word", "category"]
_CILIN_LINE = re.compile(r"\s*([A-Z][a-z]\d\d)[A-Z]\d\d[=#@]\s+(\S.*)")
_ROGET_HEAD = re.compile(r"^[ \t]*#(\d+[a-z]?)\.\s", re.MULTILINE)
_ROGET_END = re.compile(r"End of (?:the )?Project Gutenberg|\*\*\* ?END OF")
_ROGET_COMMENTS = re.compile(r"<--.*?-->|^[ \t]*%\s*$.*?^[ \t]*%\s*$", re.DOTALL | re.MULTILINE)
_ROGET_NOTES = re.compile(r'\[[^\]]*\]|\([^)]*\)|\{[^}]*\}|<[^>]*>|"[^"]*"')
_ROGET_BREAKS = re.compile(r"&c\.?\s*(?:(?:n|v|adj|adv)\b)?|\b(?:N|V|Adj|Adv|Int|Pron)\.|[,;:.!?]")
_ROGET_WORD = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+)*")


def read_thesaurus(path: Path) -> Thesaurus:
    """The content tells the format."""
    words: dict[str, dict[str, None]] = {}
    for category, word in _pairs(path):
        words.setdefault(category, {})[word] = None
    if not words:
        raise InputError(f"{path}: this thesaurus has no words")
    return {category: list(members) for category, members in words.items()}


def _pairs(path: Path) -> _Pairs:
    if path.suffix.lower() in WORKBOOKS:
        return _table(path)
    lines = read_text(path).splitlines()
    if any(map(_CILIN_LINE.match, lines)):
        return _cilin(path, lines)
    if any(_ROGET_HEAD.match(line) and "--" in line for line in lines):
        return _roget("\n".join(lines))
    return _table(path)


def _cilin(path: Path, lines: list[str]) -> _Pairs:
    """A category is a minor class, such as Aa01, and is named after its first word."""
    names: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if match := _CILIN_LINE.match(line):
            code, words = match[1], match[2].split()
            name = names.setdefault(code, f"{code} {words[0]}")
            yield from ((name, word) for word in words)
        elif line.strip():
            raise InputError(f"{path}:{number}: a line of Cilin looks like 'Aa01A01= word word'")


def _roget(text: str) -> _Pairs:
    """A category is a numbered head. Its closing quotations are left out."""
    text = _ROGET_COMMENTS.sub(" ", _ROGET_END.split(text)[0])
    parts = _ROGET_HEAD.split(text)
    for number, entry in zip(parts[1::2], parts[2::2], strict=True):
        entry = _ROGET_NOTES.sub(" ", entry.partition("Phr.")[0])
        title, _, body = " ".join(entry.split()).partition("--")
        name = f"{number} {title.strip('. ').partition('.')[0].strip()}"
        for item in _ROGET_BREAKS.split(body):
            if _ROGET_WORD.fullmatch(word := item.strip(" |*")):
                yield name, word


def _table(path: Path) -> _Pairs:
    """The columns headed "word" and "category" or, with no header, the only two."""
    rows = list(read_rows(path, _is_header))
    header = next((i for i, (_, cells) in enumerate(rows) if _is_header(cells)), None)
    names = _COLUMNS if header is None else _names(rows[header][1])
    spellings: dict[str, str] = {}
    for number, cells in rows if header is None else rows[header + 1 :]:
        row = dict(zip(names, map(str.strip, cells), strict=False))
        if not all(map(row.get, _COLUMNS)) or any(map(str.strip, cells[len(names) :])):
            raise InputError(
                f"{path}:{number}: a row needs one word and one category; "
                'if there are other columns, head these two "word" and "category"'
            )
        # "Fish" and "fish." are one category, named as it first appears.
        key = unicodedata.normalize("NFKC", row["category"]).casefold().rstrip(".")
        yield spellings.setdefault(key, row["category"]), row["word"]


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _is_header(cells: list[str]) -> bool:
    return set(_COLUMNS) <= set(_names(cells))
