"""Reads a thesaurus: Roget's of 1911 from Project Gutenberg, Cilin, or a word/category table."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from polyseme.errors import InputError
from polyseme.formats.delimited import has_content
from polyseme.formats.lines import lines_of, numbered, read_text
from polyseme.formats.reading import field_name
from polyseme.formats.spreadsheets import (
    Section,
    Table,
    delimited_table,
    is_workbook,
    workbook_table,
)

Thesaurus = dict[str, list[str]]
"""Each category's name, and its words and phrases as the file spells them."""
_Pairs = Iterator[tuple[str, str]]

_COLUMNS = ["word", "category"]
_CILIN_LINE = re.compile(r"\s*([A-Z][a-z]\d\d)[A-Z]\d\d[=#@]\s+(\S.*)")
_ROGET_HEAD = re.compile(r"^[ \t]*#(\d+[a-z]?)\.\s", re.MULTILINE)
_ROGET_END = re.compile(r"End of (?:the )?Project Gutenberg|\*\*\* ?END OF")
# Each stops at its own opening mark, so that marks that are never closed take no quadratic time.
_ROGET_COMMENTS = re.compile(r"<--(?:(?!<--).)*?-->|^[ \t]*%[ \t]*$.*?^[ \t]*%[ \t]*$", re.S | re.M)
_ROGET_NOTES = re.compile(r'\[[^][]*]|\([^()]*\)|\{[^{}]*}|<[^<>]*>|"[^"]*"')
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
    if is_workbook(path):
        return _table(path, workbook_table(path, _is_header))
    text = read_text(path)
    if any(_CILIN_LINE.match(line) for _, line in numbered(text)):
        return _cilin(path, text)
    if any(_ROGET_HEAD.match(line) and "--" in line for _, line in numbered(text)):
        return _roget("\n".join(text.splitlines()))
    return _table(path, delimited_table(lines_of(text, path), _is_header))


def _cilin(path: Path, text: str) -> _Pairs:
    """A category is a minor class, such as Aa01, and is named after its first word."""
    names: dict[str, str] = {}
    for number, line in numbered(text):
        if not (match := _CILIN_LINE.match(line)):
            raise InputError(f"{path}:{number}: a line of Cilin looks like 'Aa01A01= word word'")
        code, words = match[1], match[2].split()
        name = names.setdefault(code, f"{code} {words[0]}")
        yield from ((name, word) for word in words)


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


def _table(path: Path, table: Table) -> _Pairs:
    """The columns headed "word" and "category" or, with no header, the only two."""
    spellings: dict[str, str] = {}
    for _, names, rows in table.sections or [Section(0, _COLUMNS, table.above)]:
        for number, cells in rows:
            word, category = _pair(names, cells)
            if not word or not category or has_content(cells[len(names) :]):
                raise InputError(
                    f"{path}:{number}: a row needs one word and one category; "
                    'if there are other columns, head these two "word" and "category"'
                )
            yield spellings.setdefault(_identity(category), category), word
    if table.sections:  # a title is passed over, but sorting a whole sheet leaves words here too
        for number, cells in table.above:
            word, category = _pair(table.sections[0].names, cells)
            if word and category:
                if _identity(category) in spellings:
                    raise InputError(
                        f"{path}:{number}: this row is above the header; move it below"
                    )
                spellings[_identity(category)] = category


def _pair(names: list[str], cells: list[str]) -> tuple[str, str]:
    row = dict(zip(names, map(str.strip, cells), strict=False))
    return row.get("word", ""), row.get("category", "")


def _identity(category: str) -> str:
    """`Fish` and `fish.` are one category, which is named as it first appears."""
    return unicodedata.normalize("NFKC", category).casefold().rstrip(".")


def _is_header(cells: list[str]) -> bool:
    return set(_COLUMNS) <= set(map(field_name, cells))
