"""Sorts examples into a lesson for each word, and checks that each can be learned."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.examples import Example
from polyseme.inventory.vocabulary import TaughtWord, Vocabulary, variants
from polyseme.language import Language
from polyseme.text.passages import passages
from polyseme.text.tokens import spelling

CONTEXT = 600
"""The characters kept on each side of a word."""
MAX_SENSES = 200
_PROBLEMS_SHOWN = 20
_MOST_USES_IN_A_ROW = 8


class Snippet(NamedTuple):
    text: str
    start: int
    end: int


def snippet(text: str, start: int, end: int) -> Snippet:
    left = max(start - CONTEXT, 0)
    return Snippet(text[left : end + CONTEXT], start - left, end - left)


@dataclass
class Lesson:
    """All that a model knows of a word before it is fitted, and so all that a refit needs."""

    taught: TaughtWord
    examples: list[Snippet]
    labels: list[int]
    origins: list[str]
    unlabelled: list[Snippet] = field(default_factory=list)
    other_uses: dict[int, list[Snippet]] = field(default_factory=dict)
    """For an example without offsets whose text repeats the word, the uses not taken as the one."""

    def descriptions(self) -> list[str]:
        """`word: definition` for each sense. Failing that its name, unless that is a mere code."""
        word, names, definitions, _ = self.taught
        own = set(spelling(word).split())
        described = []
        for name, definition in zip(names, definitions, strict=True):
            words = [
                w for w in re.findall(r"[^\W\d_]{3,}", name) if w.lower() not in own | {"sense"}
            ]
            text = definition or " ".join(words)
            described.append(f"{word}: {text}" if text else "")
        return described


def make_lessons(examples: Iterable[Example], language: Language) -> list[Lesson]:
    by_word = defaultdict(list)
    for example in examples:
        by_word[spelling(example.word, language.tokenize)].append(example)
    if not by_word:
        raise InputError("there are no examples to learn from")
    _check_language([row for rows in by_word.values() for row in rows if row.text], language)
    problems = [f"{e.origin}: {e.word!r} is not a word" for e in by_word.pop("", [])]
    _join_spellings(by_word, language)
    lessons = [_lesson(rows, language, problems) for rows in by_word.values()]
    if problems:
        raise InputError.listing(problems, _PROBLEMS_SHOWN)
    return lessons


def locate(example: Example, language: Language) -> list[tuple[int, int]]:
    """Where the example's word is: at its offsets, or else wherever it is used."""
    if example.start is not None and example.end is not None:
        if not any(language.tokenize(example.text[example.start : example.end])):
            raise InputError(f"{example.origin}: there is no word at {example.start}-{example.end}")
        return [(example.start, example.end)]
    if spelling(example.word, language.tokenize):
        tokens = list(language.tokenize(example.text))
        vocabulary = _vocabulary(example.word, language)
        for loosely in False, True:
            if found := list(islice(vocabulary.matches(tokens, loosely), _MOST_USES_IN_A_ROW)):
                return [(tokens[match.first].start, tokens[match.end - 1].end) for match in found]
    raise InputError(f"{example.origin}: {example.word!r} is not in its text")


def sense_id(name: str) -> str:
    """Names that differ only in letter case, spacing or a final full stop are one sense."""
    return " ".join((name.rstrip(".") or name).casefold().split())


@lru_cache(8)  # a word's rows come together
def _vocabulary(word: str, language: Language) -> Vocabulary:
    return Vocabulary([TaughtWord(word, acronym=word.isupper())], language)


def _join_spellings(by_word: dict[str, list[Example]], language: Language) -> None:
    """Rows for "apples" join those for "apple", unless each has senses enough to stand alone."""
    for key, rows in list(by_word.items()):
        written = dict.fromkeys(row.word for row in rows)
        for variant in (each for word in written for each in variants(word, language)):
            others = by_word.get(spelling(variant, language.tokenize), rows)
            word = _usual_spelling(others)
            fewest = min(len({sense_id(row.sense) for row in own}) for own in (rows, others))
            # "U.S." joins "US", but not "us".
            if others is not rows and fewest == 1 and (word.isupper() or not variant.isupper()):
                others += (row._replace(word=word) for row in by_word.pop(key))
                break


def _usual_spelling(rows: list[Example]) -> str:
    return Counter(row.word for row in rows).most_common(1)[0][0]


def _check_language(rows: list[Example], language: Language) -> None:
    sample = rows[:: len(rows) // 20 + 1]
    firsts = ((row, next(passages(row.text, language.tokenize), None)) for row in sample)
    foreign = [row for row, passage in firsts if passage and language.foreign(passage)]
    if len(foreign) > len(sample) / 2:
        raise InputError(
            f"{foreign[0].origin}: these examples are not English; "
            "name their language with --language, such as zh or es"
        )


def _lesson(rows: list[Example], language: Language, problems: list[str]) -> Lesson:
    word = _usual_spelling(rows)
    # The commonest sense comes first, so that it wins ties.
    senses = [sense for sense, _ in Counter(sense_id(row.sense) for row in rows).most_common()]
    names = {sense_id(row.sense): row.sense for row in reversed(rows)}
    if len(senses) == 1:
        problems.append(
            f"{rows[0].origin}: {word!r} has only the sense {rows[0].sense!r}; it needs two or more"
        )
    elif len(senses) > MAX_SENSES:
        problems.append(f"{rows[0].origin}: {word!r} has over {MAX_SENSES} senses")
        rows = []
    definitions: dict[str, dict[str, None]] = defaultdict(dict)
    kept: dict[tuple[Snippet, int], tuple[str, list[Snippet]]] = {}
    for row in rows:
        if row.definition:
            definitions[sense_id(row.sense)][row.definition] = None
        try:
            uses = [snippet(row.text, *span) for span in locate(row, language)] if row.text else []
        except InputError as error:
            problems.append(str(error))
            continue
        if uses:  # a repeated row counts once, or cross-validation would test it on itself
            kept.setdefault(
                (uses[0], senses.index(sense_id(row.sense))), (row.origin or "", uses[1:])
            )
    examples, labels = [use for use, _ in kept], [label for _, label in kept]
    origins = [origin for origin, _ in kept.values()]
    others = {i: uses for i, (_, uses) in enumerate(kept.values()) if uses}
    written = [text[start:end].removesuffix("s") for text, start, end in examples]
    taught = TaughtWord(
        word,
        [names[sense] for sense in senses],
        ["; ".join(definitions[sense]) or None for sense in senses],
        word.isupper() and all(map(str.isupper, written)),
    )
    return Lesson(taught, examples, labels, origins, other_uses=others)
