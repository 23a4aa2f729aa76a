"""Finds the letters in web text that are no words: "&amp;" has nothing to do with amperes."""

import re
from html.entities import name2codepoint

from polyseme.text.passages import Passage
from polyseme.uses import token_span

_SUFFIXES = """com org net edu gov io co uk ly tv me de pdf docx? xlsx? pptx? txt csv html? php js
    css xml json py exe dll zip jpe?g png gif mp[34]"""
_TAGS = "a b i p u br hr em li ol ul td tr h[1-6] img div span font strong blockquote"
_ENTITY = rf"&(?:\#\w{{2,7}}|(?i:apos|{'|'.join(name2codepoint)}));"  # "salt&pepper;" has none
_MARKUP = re.compile(
    rf"""
      {_ENTITY}(?:(?:3|[smdt]|re|ve|ll)\b)?                       # "&amp;", "it&#39;s", "&lt;3"
    | (?<!\w)\w++(?=&(?:\#0?39|\#x27|\#8217|apos|rsquo);t\b)      # "won" of "won&#39;t"
    | </?(?i:{"|".join(_TAGS.split())})(?:\s[\w-]+=[^<>]{{0,500}}+)?\s?/?>
    | (?<![\w.-])(?:[\w-]++\.)+(?:{"|".join(_SUFFIXES.split())})\b(?:/\S*+)?  # site or file
    | (?<!\w)(?:[:;=]-?[DOPXopx3]|</?3++)(?!\w)                   # emoticon
    """,
    re.VERBOSE,
)
_SIGN = re.compile(r"[&<]|[.:;=]-?\w")


def markup(passage: Passage) -> set[int]:
    """The positions of its tokens that are part of an entity, tag, address or emoticon."""
    bounds = passage.text, passage.tokens[0].start, passage.tokens[-1].end
    found = _MARKUP.finditer(*bounds) if _SIGN.search(*bounds) else ()
    spans = filter(None, (token_span(passage, *each.span()) for each in found))
    return {position for span in spans for position in range(*span)}
