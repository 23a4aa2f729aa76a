"""Gives the spellings of chat their standard forms, for WordNet and the encoder alike."""

import re
from functools import lru_cache
from itertools import pairwise

from polyseme.inventory.wordnet import WordNet
from polyseme.text import function_words
from polyseme.text.passages import Passage
from polyseme.text.tokens import Token

_CONTRACTIONS = """ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't
    shouldn't wasn't weren't won't wouldn't i'm i've i'll i'd you're you've you'll they're they've
    he's she's that's what's there's let's"""
_SHORT = """u=you ur=your r=are ya=you da=the dis=this dat=that cos=because coz=because cuz=because
    bc=because tho=though thru=through abt=about b4=before pls=please plz=please thx=thanks
    ppl=people luv=love nite=night tonite=tonight 2day=today tmrw=tomorrow bday=birthday
    govt=government msg=message vid=video rly=really"""
_STANDARD = {word.replace("'", ""): word for word in _CONTRACTIONS.split()} | dict(
    pair.split("=") for pair in _SHORT.split()
)
# These are also words or symbols, so they need a sign that they are chat.
_AFTER_A_SUBJECT = frozenset(["cant", "wont"])
_OPENING_A_CLAUSE = frozenset(["ill", "id", "lets"])
_AMONG_PRONOUNS = frozenset(["da", "dis", "dat", "cos", "bc"])
_DOUBTFUL = _AFTER_A_SUBJECT | _OPENING_A_CLAUSE | _AMONG_PRONOUNS | {"u", "r"}
_PLURAL_SUBJECTS = frozenset("u you we they ppl people".split())
_SUBJECTS = _PLURAL_SUBJECTS.union("i he she it who".split())
_DETERMINERS = frozenset("the such my your his her its our their".split())
_CONNECTIVES = frozenset("and but so then ok okay yeah lol think guess maybe".split())
_BEFORE_A_PARTICIPLE = frozenset("am 'm are 're is was were be been just not n't".split())
_ADVERBS = frozenset("even really just never ever also probably not".split())
_FUNCTION_WORD_COUNT = 50  # "buttt" is "but", and yet "tooo" is "too"
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")


class Respeller:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._standard = lru_cache(1 << 16)(self._find_standard)

    def respell(self, passage: Passage) -> None:
        """Changes only the tokens' forms, so results keep the text as it was written."""
        tokens = passage.tokens
        for start, end in pairwise([*passage.sentence_starts, len(tokens)]):
            for i in range(start, end):
                form = self._standard(tokens[i].text)
                if form and self._is_chat(tokens, i, _is_casual(tokens[start:end])):
                    tokens[i] = tokens[i]._replace(form=form)

    def _find_standard(self, text: str) -> str | None:
        form = text.lower()
        if standard := _STANDARD.get(form):
            # With capitals it may be a name or an acronym: "Ur", "BC", "ID".
            contraction = "'" in standard and text not in ("IM", "ID")
            return standard if text.islower() or contraction else None
        guesses = []
        if _DRAWN_OUT.search(form) and len(set(form)) > 1:  # "goood", "loooove", but not "mmm"
            guesses = [_DRAWN_OUT.sub(r"\1\1", form), _DRAWN_OUT.sub(r"\1", form)]
        elif text.endswith("in") and text.islower():  # "lookin"
            guesses = [form + "g"]
        if not guesses or not form.isalpha() or self._wordnet.commonest(form):
            return None
        known = [guess for guess in guesses if len(guess) > 1 and self._count(guess) > 0]
        return max(known, key=self._count, default=None)

    def _is_chat(self, tokens: list[Token], i: int, casual: bool) -> bool:
        form = tokens[i].text.lower()
        before, after = (tokens[j].form if 0 <= j < len(tokens) else "." for j in (i - 1, i + 1))
        if "-" in (before, after):  # "u-turn", "ill-fated"
            return False
        if form == "r":
            return before in _PLURAL_SUBJECTS or after in ("u", "you")
        if form in _AMONG_PRONOUNS:
            if before.isdigit():  # "44 bc"
                return False
            if not casual:  # "We take cos x"
                return after in _SUBJECTS
            near = (token.form for token in tokens[max(i - 3, 0) : i + 4])
            return after in ("the", "my") or not _SUBJECTS.isdisjoint(near)
        if form in _AFTER_A_SUBJECT:
            return before in _SUBJECTS or (before not in _DETERMINERS and self._is_verb(after))
        if form in _OPENING_A_CLAUSE:
            # Careful prose has "The old and ill need help" and "The gate opens, lets go, shuts".
            joined = casual and (before in _CONNECTIVES or before == ",")
            opens = joined or not (before.isalnum() or before == ",")
            return opens and (self._is_verb(after) or self._takes_object(tokens, i + 1))
        if self._standard(form) == form + "g":  # "survivin" and "selectin" are also proteins
            return casual or after == "'" or before in _BEFORE_A_PARTICIPLE
        return True

    def _is_verb(self, form: str) -> bool:
        """Whether it is most likely the start of a bare verb phrase."""
        entry = self._wordnet.commonest(form)
        return form in _ADVERBS or bool(entry and (entry.lemma, entry.pos) == (form, "v"))

    @staticmethod
    def _takes_object(tokens: list[Token], i: int) -> bool:
        if i + 1 >= len(tokens) or tokens[i].form in function_words.ALWAYS:  # "think ill of him"
            return False
        return tokens[i + 1].form in ("u", "ya", "him", "them")

    def _count(self, form: str) -> int:
        if form in function_words.ALWAYS or form in function_words.SOMETIMES:
            return _FUNCTION_WORD_COUNT
        entry = self._wordnet.commonest(form)
        return self._wordnet.count(entry) if entry else 0


def _is_casual(sentence: list[Token]) -> bool:
    """Whether it opens without a capital, or has a spelling that careful prose never has."""
    words = [token.text for token in sentence if token.text[0].isalpha()]
    sure = (word == "i" or (word in _STANDARD and word not in _DOUBTFUL) for word in words)
    return any(word.islower() for word in words[:1]) or any(sure)
