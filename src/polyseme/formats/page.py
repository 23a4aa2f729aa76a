"""Writes tagged text as one web page, which needs no other file and runs no script."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from string import Template
from typing import BinaryIO

from polyseme.formats.jsonl import slices
from polyseme.formats.table import shown_rows
from polyseme.formats.word_rows import as_text, own_fields
from polyseme.results import Results, Word, in_order

_SURE, _LIKELY = 0.8, 0.5
_LONGEST_FIELD = 200


def fill(template: str, **values: str) -> str:
    """A page from `templates/`, with the shared styles. The values must be escaped already."""
    folder = files("polyseme.formats") / "templates"
    page, styles = ((folder / name).read_text("utf-8") for name in (template, "base.css"))
    return Template(page).substitute(values, styles=styles.rstrip())


def page_pieces(results: Results, first: int) -> Iterator[str]:
    for number, (document, words) in enumerate(results, first):
        about = " · ".join(f"{k}: {_brief(as_text(v))}" for k, v in own_fields(document).items())
        yield f'<article id="d{number}"><h2>Document {number} <small>{escape(about)}</small></h2>'
        yield '<p dir="auto">'
        at, overlapping = 0, []
        for word in in_order(document, words):
            if word.start < at:
                overlapping.append(_marked(word))
            else:
                yield from map(escape, slices(document.text, at, word.start))
                yield _marked(word)
                at = word.end
        yield from map(escape, slices(document.text, at, len(document.text)))
        if overlapping:
            yield f"</p><p><small>Overlapping targets:</small> {' '.join(overlapping)}"
        yield "</p></article>\n"


def write_page(pieces: Iterable[bytes], out: BinaryIO) -> None:
    head, tail = fill("tagged.html", documents="\0").encode().split(b"\0")
    out.write(head)
    out.writelines(pieces)
    out.write(tail)


def _brief(text: str) -> str:
    return text[:_LONGEST_FIELD] + "…" * (len(text) > _LONGEST_FIELD)


def _marked(word: Word) -> str:
    level = (
        "sure" if word.confidence >= _SURE else "likely" if word.confidence >= _LIKELY else "low"
    )
    about = "\n".join(" · ".join(filter(None, row[1:])) for row in shown_rows(word))
    return (
        f'<mark class="{level if word.sense else "none"}" tabindex="0" '
        f'aria-description="{escape(about)}">{escape(word.text)}</mark>'
    )
