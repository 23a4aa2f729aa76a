"""Splits English text into tokens, and folds them to the form that lookups use."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

TITLES = frozenset(
    "mr mrs ms mx messrs dr prof rev fr sen rep gov gen col maj capt lt sgt adm cmdr hon".split()
)
# Those that are also everyday words ("no.", "sat.", "ill.") are left out: they end sentences.
_ABBREVIATIONS = TITLES | frozenset(
    """jr sr st mt ft inc corp co ltd bros dept univ assn ave blvd rd etc vs cf viz approx
    vol pp jan feb apr aug sep sept oct nov dec calif fla conn mich minn tenn ariz colo
    okla lb lbs oz""".split()
)
CONNECTORS = frozenset("-_")

# Combining accents, soft hyphens and zero-width joiners belong to the word that they sit in.
_INNER = r"\u0300-\u036f\u00ad\u200c\u200d\u2060"
_LETTER = r"[^\W\d_]"
_ALNUM = r"[^\W_¹²³⁰⁴-⁹]"  # a footnote mark is no part of its word
_RUN = rf"{_ALNUM}++(?:[{_INNER}]++{_ALNUM}*+)*+"
_APOSTROPHE = "['’´`]"
_CLITIC = rf"(?:s|re|ve|ll|d|m)(?!{_ALNUM})"
_TOKEN = re.compile(
    rf"""
      (?-i:[a-zA-Z]++)(?=[\s,])                              # most words, without the rest's cost
    | [,;:!?"()]                                             # and most marks
    | (?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”]       # web address
    | {_ALNUM}[\w.+-]{{0,63}}+@[\w-]++(?:\.[\w-]++)++        # e-mail address
    | (?<!\w)@\w++                                           # handle
    | (?:{_LETTER}|ph)(?:\.{_LETTER})+(?!{_ALNUM})\.?        # U.S., a.m., Ph.D.
    | (?:{"|".join(sorted(_ABBREVIATIONS))})\.(?!\.)
    | \d++(?:[.,:]\d++)++
    | {_LETTER}{{1,6}}(?=n{_APOSTROPHE}t(?!{_ALNUM}))        # "do" of "don't"
    | n{_APOSTROPHE}t(?!{_ALNUM})
    | {_RUN}(?:{_APOSTROPHE}(?!{_CLITIC}){_RUN})*+           # word, o'clock
    | {_APOSTROPHE}{_CLITIC}(?!{_APOSTROPHE})
    | ``|''|-{{2,}}|\.{{2,}}
    | [^\s\ufeff\u200b\ufe0f{_INNER}]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN = str.maketrans("‘’´`“”„«»‐‑", '\'\'\'\'"""""--')


class Token(NamedTuple):
    start: int
    end: int
    text: str
    form: str
    """`text` in lower case, without accents, and with plain quotes and hyphens."""


Tokenize = Callable[[str], Iterator[Token]]


@lru_cache(maxsize=1 << 16)
def fold(text: str) -> str:
    if text in ("``", "''"):
        return '"'
    decomposed = unicodedata.normalize("NFKD", text.translate(_PLAIN).casefold())
    return "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf", "Cs"))


def tokenize(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        word = match.group()
        yield Token(*match.span(), word, fold(word))


def follows_initial(tokens: Sequence[Token], position: int) -> bool:
    """Whether the token there is the full stop of "John F. Kennedy", or of "vitamin C."."""
    before = tokens[position - 1].text
    return tokens[position].form == "." and len(before) == 1 and before.isupper()


def spelling(text: str, tokenize: Tokenize = tokenize) -> str:
    """The key under which "Hot-Dog", "hot_dog" and "hot dog" meet, as do "Mr." and "mr"."""
    forms = (token.form.rstrip(".") for token in tokenize(text) if token.form not in CONNECTORS)
    return " ".join(filter(None, forms))
