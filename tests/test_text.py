import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.text.morphology import base_forms
from polyseme.text.passages import SENTENCE_TOKENS, passages, sentences
from polyseme.text.tokens import spelling, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don’t say it's O'Brien's.", "Do n’t say it 's O'Brien 's ."),
        (
            "Mr. J. Smith, Ph.D., left the U.S. at 5:30 p.m.",
            "Mr. J . Smith , Ph.D. , left the U.S. at 5:30 p.m.",
        ),
        ("well-known--or _not_...", "well - known -- or _ not _ ..."),
        ("'Stop,' she said.It cost $1,000.50", "' Stop , ' she said . It cost $ 1,000.50"),
    ],
)
def test_tokens(text, tokens):
    assert [token.text for token in tokenize(text)] == tokens.split()


def test_sentences():
    text = 'Dr. Li said "Go." she went\nhome! A title\r\n\r\nThe end'
    found = [text[s[0].start : s[-1].end] for s in sentences(text, tokenize(text))]
    assert found == ['Dr. Li said "Go."', "she went\nhome!", "A title", "The end"]


def test_spellings_meet():
    assert {spelling(word) for word in ("Hot-Dog", "hot_dog", "hot\n dog")} == {"hot dog"}
    assert spelling("U.S.") != spelling("us")


@pytest.mark.parametrize(
    ("form", "base", "is_base"),
    [
        ("blogging", ("blog", "v"), True),
        ("trafficked", ("traffic", "v"), True),
        ("untying", ("untie", "v"), True),
        ("happiest", ("happy", "a"), True),
        ("bookshelves", ("bookshelf", "n"), True),
        ("quizzes", ("quiz", "n"), True),
        ("outswam", ("outswim", "v"), True),
        ("hoped", ("hop", "v"), False),
        ("cares", ("car", "n"), False),
        ("boss", ("bos", "n"), False),
    ],
)
def test_base_forms(form, base, is_base):
    assert (base in base_forms(form, {"swam": [("swim", "v")]})) == is_base


@given(st.text(), st.integers(1, 40))
def test_passages_hold_every_token_once(piece, repeats):
    text = piece * repeats
    found = list(passages(text))
    tokens = [token for passage in found for token in passage.tokens]
    assert tokens == list(tokenize(text))
    assert all(text[token.start : token.end] == token.text for token in tokens)
    assert sum(c.isalnum() for t in tokens for c in t.text) == sum(map(str.isalnum, text))
    assert all(len(p.cases) == len(p.tokens) <= SENTENCE_TOKENS for p in found)
