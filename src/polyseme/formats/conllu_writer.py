"""Writes CoNLL-U, with each word's sense in the MISC column."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise

from polyseme.formats.conllu import FORM, MISC, Sentence, Tokenised
from polyseme.formats.jsonl import dumps
from polyseme.formats.word_rows import own_fields
from polyseme.results import Document, Results, Word, in_order
from polyseme.text.passages import sentences
from polyseme.text.tokens import tokenize

Span = tuple[int, int]

_UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_OURS = ("sense", "senseconfidence", "sensespan", "senselemma", "sensepart")
# As Universal Dependencies writes the value of SpacesAfter.
_ESCAPES = str.maketrans({"\\": r"\\", "|": r"\p", "\t": r"\t", "\n": r"\n", "\r": r"\r"})


def conllu_pieces(results: Results, first: int) -> Iterator[str]:
    for number, (document, words) in enumerate(results, first):
        tagged = (word for word in in_order(document, words) if word.sense)
        if isinstance(document, Tokenised):
            yield _annotated(document.sentence, list(tagged))
        else:
            yield from _from_text(document, number, tagged)


def _annotated(sentence: Sentence, words: list[Word]) -> str:
    tokens = [(row.columns[0], row.columns[FORM], row.span) for row in sentence.rows if row.span]
    notes = iter(_notes(tokens, words))
    lines = list(sentence.comments)
    for row in sentence.rows:
        misc = "|".join(_their_misc(row.columns[MISC]) + (next(notes) if row.span else []))
        lines.append("\t".join([*row.columns[:MISC], misc or "_"]))
    return "\n".join(lines) + "\n\n"


def _their_misc(misc: str) -> list[str]:
    """Without an earlier run's results. A sense that has no confidence is the user's own."""
    pairs = [(part.partition("=")[0].lower(), part) for part in misc.split("|") if part != "_"]
    keys = {key for key, _ in pairs}
    if "senseconfidence" in keys or ("sensespan" in keys and "sense" not in keys):
        return [part for key, part in pairs if key not in _OURS]
    return ["Input" * (key in _OURS) + part for key, part in pairs]


def _notes(tokens: list[tuple[str, str, Span]], words: list[Word]) -> list[list[str]]:
    """What to add to the MISC column of each token, given as its id, form and span."""
    starts, ends = [span[0] for *_, span in tokens], [span[1] for *_, span in tokens]
    begun: list[list[tuple[Word, int, bool]]] = [[] for _ in tokens]
    for word in words:
        low, high = bisect_right(ends, word.start), bisect_left(starts, word.end) - 1
        if low > high:
            continue
        whole = (starts[low], ends[high]) == (word.start, word.end)
        if starts[low] == starts[high]:  # the words of a contraction share its span
            same = [i for i in range(low, high + 1) if tokens[i][1].lower() == word.text.lower()]
            low = high = same[0] if same else low
            whole = bool(same) or (whole and tokens[low][1] == word.text)
        begun[low].append((word, high, whole))
    notes: list[dict[str, str]] = [{} for _ in tokens]
    for low, here in enumerate(begun):
        if not here:
            continue
        notes[low]["Sense"] = ",".join(str(word.sense) for word, _, _ in here)
        notes[low]["SenseConfidence"] = ",".join(f"{word.confidence:.3f}" for word, _, _ in here)
        if len(here) > 1 or not here[0][2]:
            notes[low]["SensePart"] = ",".join(word.text for word, _, _ in here)
        if (high := max(high for _, high, _ in here)) > low:
            notes[low]["SenseLemma"] = ",".join(word.lemma or word.text for word, _, _ in here)
            for note in notes[low : high + 1]:
                note["SenseSpan"] = f"{tokens[low][0]}-{tokens[high][0]}"
    return [[f"{k}={_one_line(v.translate(_ESCAPES))}" for k, v in note.items()] for note in notes]


def _from_text(document: Document, number: int, words: Iterator[Word]) -> Iterator[str]:
    text = document.text
    head = [f"# newdoc id = d{number}"]
    head += [
        f"# meta::{_one_line(name)} = {_comment(value)}"
        for name, value in own_fields(document).items()
    ]
    for count, (spans, here) in enumerate(_sentences(text, words), 1):
        comments = [*head * (count == 1), f"# sent_id = d{number}.s{count}"]
        yield _new_sentence(comments, text, _cut(spans, here), here)


def _sentences(text: str, words: Iterator[Word]) -> Iterator[tuple[list[Span], list[Word]]]:
    """Each one's tokens and words. Two that share a word are one."""
    word = next(words, None)
    spans: list[Span] = []
    here: list[Word] = []
    reach = 0
    for sentence in sentences(text, tokenize(text)):
        if spans and reach <= sentence[0].start:
            yield spans, here
            spans, here = [], []
        spans += [(token.start, token.end) for token in sentence]
        while word and word.start < spans[-1][1]:
            here.append(word)
            reach, word = max(reach, word.end), next(words, None)
    if spans:
        yield spans, here


def _cut(spans: list[Span], words: Iterable[Word]) -> list[Span]:
    """Splits tokens at the edges of words, as a script without spaces needs."""
    edges = sorted({edge for word in words for edge in (word.start, word.end)})
    return [
        part
        for start, end in spans
        for part in pairwise(
            [start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]
        )
    ]


def _new_sentence(comments: list[str], text: str, spans: list[Span], words: list[Word]) -> str:
    tokens = [(str(i), _one_line(text[a:b]), (a, b)) for i, (a, b) in enumerate(spans, 1)]
    single = {(word.start, word.end): word for word in words}
    following = [start for start, _ in spans[1:]] + [None]
    rows, written = [], []
    for (name, form, span), after, note in zip(
        tokens, following, _notes(tokens, words), strict=True
    ):
        joined = after == span[1]
        word = single.get(span)
        lemma = _one_line(word.lemma or "") if word else ""
        upos = _UPOS.get(word.pos or "", "_") if word else "_"
        misc = [*note, *["SpaceAfter=No"] * joined, f"TokenRange={span[0]}:{span[1]}"]
        rows.append("\t".join([name, form, lemma or "_", upos, *"_____", "|".join(misc)]))
        written.append(form + " " * (not joined))
    return "\n".join([*comments, f"# text = {''.join(written).rstrip()}", *rows]) + "\n\n"


def _comment(value: object) -> str:
    return value if isinstance(value, str) and value.isprintable() else dumps(value)


def _one_line(text: str) -> str:
    """The format asks for composed characters, and no tabs, line ends or runs of spaces."""
    text = " ".join(text.split()).replace("\0", "\ufffd")
    return text if text.isascii() else unicodedata.normalize("NFC", text)
