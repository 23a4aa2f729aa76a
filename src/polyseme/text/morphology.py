"""Undoes English inflection. The caller keeps those base forms that its inventory knows."""

import re
from collections.abc import Iterator, Mapping, Sequence

Irregular = Mapping[str, Sequence[Sequence[str]]]
"""An irregular form's pairs of base form and part of speech."""

# One syllable that ends in one vowel and one consonant must double it: "hoped" is not from "hop".
_DOUBLES = re.compile(r"(?:[^aeiou]*|s?qu)[aeiou][^aeiouwxy]")
_HISSES = ("s", "x", "z", "ch", "sh", "o")


def base_forms(form: str, irregular: Irregular) -> list[tuple[str, str]]:
    """Each (base form, part of speech) of which the folded word `form` could be an inflection."""
    found = [(base, pos) for base, pos in irregular.get(form, ())]
    found += _regular(form)
    # Compounds inflect as their last part does: "outswam", "stepchildren".
    for cut in range(max(2, len(form) - 12), len(form) - 2):
        found += [(form[:cut] + base, pos) for base, pos in irregular.get(form[cut:], ())]
    return [(base, pos) for base, pos in dict.fromkeys(found) if base != form and len(base) > 1]


def _regular(form: str) -> Iterator[tuple[str, str]]:
    if form.endswith("s") and not form.endswith("ss"):
        stems = [form[:-1]]
        if form.endswith("ies"):
            stems.append(form[:-3] + "y")
        elif form.endswith("es") and form[:-2].endswith(_HISSES):
            stems.append(form[:-2])
            if form.endswith(("sses", "zzes")):
                stems.append(form[:-3])
        yield from ((stem, pos) for stem in stems for pos in "nv")
    for plural, singular in ("men", "man"), ("ves", "f"), ("ves", "fe"), ("people", "person"):
        if form.endswith(plural) and len(form) > len(plural) + 1:
            yield form.removesuffix(plural) + singular, "n"
    for suffix, pos in (
        ("ed", "v"),
        ("ing", "v"),
        ("er", "a"),
        ("est", "a"),
        ("er", "r"),
        ("est", "r"),
    ):
        if form.endswith(suffix) and len(form) > len(suffix) + 1:
            yield from ((stem, pos) for stem in _stems(form.removesuffix(suffix), suffix))


def _stems(stem: str, suffix: str) -> Iterator[str]:
    """The words that become `stem` before a suffix that starts with a vowel."""
    yield stem + "e"
    if not _DOUBLES.fullmatch(stem):
        yield stem
    if stem[-1] == stem[-2] or stem.endswith("ck"):
        yield stem[:-1]
    if suffix == "ing":
        if stem.endswith("y"):
            yield stem[:-1] + "ie"
    elif stem.endswith("i"):
        yield stem[:-1] + "y"
