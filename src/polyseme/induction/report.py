"""Draws induced senses as one web page that needs no other file."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from polyseme.formats.page import fill
from polyseme.induction.clusters import Cluster, wordnet_note
from polyseme.language import Language
from polyseme.learning.lessons import Snippet

# Okabe and Ito's, which colour-blind readers can tell apart.
_COLOURS = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999", "#c9bd1f"
_SIZE, _MARGIN = np.array([800, 600]), np.array([50, 35])


class Line(NamedTuple):
    row: int
    """Of the use's vector."""
    sentence: Snippet
    source: str


def render(
    word: str,
    extent: str,
    clusters: Sequence[Cluster],
    lines: Sequence[Sequence[Line]],
    vectors: np.ndarray,
    language: Language,
) -> str:
    places = _places(vectors)
    points, names, legend, sections = [], [], [], []
    for number, (cluster, own) in enumerate(zip(clusters, lines, strict=True)):
        name, colour = escape(cluster.name), f'style="--colour:{_COLOURS[number % len(_COLOURS)]}"'
        dots = "".join(_dot(line, places, first=line is own[0]) for line in own)
        points.append(f'<g role="group" aria-label="{name}" {colour}>{dots}</g>')
        x, y = np.median(places[[line.row for line in own]], axis=0)
        names.append(f'<text x="{x:.0f}" y="{y:.0f}" aria-hidden="true">{name}</text>')
        legend.append(
            f'<li {colour}><a href="#sense{number}"><b>{name}</b></a> {cluster.share:.1%}'
            f"<small>{escape(', '.join(cluster.words))}</small></li>"
        )
        sections.append(
            f'<section id="sense{number}" {colour}>{_section(cluster, own, language)}</section>'
        )
    return fill(
        "report.html",
        word=escape(word),
        extent=escape(extent),
        points="\n".join(points + names),
        legend="\n".join(legend),
        sections="\n".join(sections),
    )


def _places(vectors: np.ndarray) -> np.ndarray:
    from sklearn.manifold import TSNE

    if not np.ptp(vectors, axis=0).any():
        return np.tile(_SIZE / 2, (len(vectors), 1))
    start = "pca" if vectors.shape[1] > 1 else "random"
    perplexity = min(30, len(vectors) / 4)
    flat = TSNE(perplexity=perplexity, init=start, random_state=0).fit_transform(vectors)
    spread = (flat - flat.min(axis=0)) / np.ptp(flat, axis=0).clip(1e-9)
    return np.asarray(_MARGIN + spread * (_SIZE - 2 * _MARGIN))


def _dot(line: Line, places: np.ndarray, first: bool) -> str:
    """A sense is one tab stop, and the arrow keys reach its other dots."""
    x, y = places[line.row]
    return (
        f'<a href="#use{line.row}" tabindex="{0 if first else -1}" '
        f'aria-label="{escape(line.sentence.text)}">'
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{4 if len(places) > 300 else 7}"/></a>'
    )


def _section(cluster: Cluster, lines: Sequence[Line], language: Language) -> str:
    lang = f'lang="{escape(language.code)}"'
    typical = "".join(f'<li dir="auto">{escape(text)}</li>' for text in cluster.sentences)
    note = wordnet_note(cluster, language)
    return (
        f"<h2>{escape(cluster.name)} <small>{cluster.share:.1%} of the occurrences, "
        f"{len(lines):,} shown</small></h2>\n"
        f"<dl><dt>Words</dt><dd {lang}>{escape(', '.join(cluster.words))}</dd>\n"
        + (f"<dt>WordNet</dt><dd>{escape(note)}</dd>\n" if note else "")
        + f"<dt>Typical</dt><dd><ul {lang}>{typical}</ul></dd></dl>\n"
        f'<div class="concordance" tabindex="0" role="region" '
        f'aria-label="Concordance of {escape(cluster.name)}">'
        f"<ol {lang}>\n{''.join(map(_row, lines))}</ol></div>"
    )


def _row(line: Line) -> str:
    text, start, end = line.sentence
    return (
        f'<li id="use{line.row}" dir="auto" data-source="{escape(line.source)}">'
        f"<span>{escape(text[:start])}</span><mark>{escape(text[start:end])}</mark>"
        f"<span>{escape(text[end:])}</span></li>\n"
    )
