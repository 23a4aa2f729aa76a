"""Which spellings in a text are a taught word."""

import pytest

import polyseme
from polyseme.inventory.vocabulary import TaughtWord, Vocabulary
from polyseme.language import open_language
from polyseme.learning.corpus import use_finder


def found(text, *words):
    taught = [TaughtWord(word, acronym=word.isupper()) for word in words]
    vocabulary = Vocabulary(taught, open_language())
    tokens = list(vocabulary.language.tokenize(text))
    return [
        (text[tokens[first].start : tokens[end - 1].end], words[word])
        for word, first, end in vocabulary.matches(tokens)
    ]


@pytest.mark.parametrize(
    ("word", "text", "expected"),
    [
        ("apples", "An apple, two Apples", ["apple", "Apples"]),
        ("mice", "A mouse, two mice", ["mouse", "mice"]),
        ("batteries", "One battery", ["battery"]),
        ("selfies", "A selfie", ["selfie"]),
        ("cold starts", "A cold start", ["cold start"]),
        ("CDs", "A CD, two CDs, and cd to the folder", ["CD", "CDs"]),
        ("glasses", "A glass, my glasses", ["glasses"]),
        ("Teams", "Our team is on Teams", ["Teams"]),
        ("ios", "Io runs on iOS", ["iOS"]),
        ("parsed", "Parse what is not parsed", ["parsed"]),
        ("MS", "An M.S., an MS and Ms. Lee's 5 ms or m.s.", ["M.S.", "MS"]),
        ("U.S.", "The US and the U.S. told us", ["US", "U.S."]),
        ("a.m.", "I am up at 6 a.m.", ["a.m."]),
        ("AIDS", "AIDS, hearing aids and AID", ["AIDS"]),
        ("IT", "I LOVE IT SO MUCH", []),
        ("IT", "She said I LOVE IT. IT'S GREAT", []),
        ("WHO", "UNICEF, UN, WHO, FAO, ILO", ["WHO"]),
        ("IT", "US IT firms hire", ["IT"]),
        ("IT", "IT", ["IT"]),
        ("WHO", "WHO IS THIS? Ask the people at the WHO.", ["WHO"]),
        ("CD", "THE CD IS OUT NOW", ["CD"]),
    ],
)
def test_spellings(word, text, expected):
    assert [written for written, _ in found(text, word)] == expected


@pytest.mark.parametrize("words", [("apples", "apple"), ("M.S.", "MS")])
def test_spellings_that_are_both_taught_stay_apart(words):
    for order in words, words[::-1]:
        assert found(" and ".join(words), *order) == [(word, word) for word in words]


def test_a_plural_is_learned_from_singular_examples():
    tagger = polyseme.learn(
        [
            ("cranes", "bird", "A crane nested in the marsh."),
            ("cranes", "machine", "The crane lifted steel onto the roof."),
        ]
    )
    words = tagger.pipe(["The crane laid two eggs.", "Cranes unloaded the containers."])
    assert [word.sense for (word,) in words] == ["bird", "machine"]


def test_rows_for_a_plural_join_those_for_its_singular():
    tagger = polyseme.learn(
        [
            ("cranes", "machine", "Cranes lifted steel onto the roof."),
            ("crane", "bird", "A crane nested in the marsh."),
        ]
    )
    (word,) = tagger.tag("The crane unloaded the containers.")
    assert (word.lemma, word.sense) == ("crane", "machine")


def test_a_corpus_has_the_uses_that_tagging_finds():
    text = "ACME SAYS IT WILL SELL. She works in IT and likes it.\nIT costs rose."
    find = use_finder(Vocabulary([TaughtWord("IT", acronym=True)], open_language()))
    assert [start for _, start, _ in find(text)] == [text.index("IT and"), text.index("IT costs")]


def test_rows_join_whichever_spelling_comes_first():
    rows = [("Cranes", "machine"), ("cranes", "machine"), ("Crane", "bird")]
    rows += [("crane", "bird")] * 2
    tagger = polyseme.learn([(word, sense, f"See the {word}, a {sense}.") for word, sense in rows])
    senses = {(sense.lemma, str(sense)) for sense in tagger.senses("cranes")}
    assert senses == {("crane", "bird"), ("crane", "machine")}


def test_rows_for_an_acronym_do_not_join_a_plain_word():
    rows = [("us", "speakers", "Join us."), ("us", "people", "All of us.")]
    with pytest.raises(polyseme.InputError, match=r"'U\.S\.' has only the sense 'country'"):
        polyseme.learn([*rows, ("U.S.", "country", "The U.S. won.")])
