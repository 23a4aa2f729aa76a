"""Whole kinds of raw text. The expected senses are model-labelled."""

import json
from pathlib import Path

import pytest

CASES = (Path(__file__).parent / "data/everyday.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize(
    "case", [json.loads(line) for line in CASES], ids=lambda case: case["kind"]
)
def test_everyday_case(tagger, case):
    words = tagger.tag(case["text"])
    for expected in case["expect"]:
        over = [w for w in words if w.start < expected["end"] and w.end > expected["start"]]
        assert [w.text for w in over] == ([expected["text"]] if expected["senses"] else [])
        assert all(word.sense in expected["senses"] for word in over)


@pytest.mark.parametrize(
    ("text", "lemma", "classes"),
    [
        ("We fished from the bank, then paid the cheque into the bank.", "bank", "object group"),
        ("we fished from the bank and then paid the cheque into the bank", "bank", "object group"),
        ("The banks raised their rates; the river burst its banks.", "bank", "group object"),
        ("The cat caught a mouse. Click the icon with the mouse.", "mouse", "animal artifact"),
        ("He plays bass in a jazz band\nShe caught a bass in the lake", "bass", "artifact animal"),
        # A clause with no evidence of its own follows its passage.
        (
            "We moored the boat at the bank of the river. The bank was deserted.",
            "bank",
            "object object",
        ),
    ],
)
def test_one_word_twice(tagger, text, lemma, classes):
    found = [word.sense.lexname for word in tagger.tag(text) if word.lemma == lemma]
    assert found == [f"noun.{name}" for name in classes.split()]


def test_a_twin_that_is_no_target_does_not_sway_the_target(tagger):
    text = "We fished from the bank, then paid the cheque into the bank."
    (word,) = tagger.tag(text, [{"start": 19, "end": 23, "lemma": "bank", "pos": "n"}])
    assert word.sense == "bank%1:17:01::"


@pytest.mark.parametrize(
    ("text", "span", "lemma", "pos"),
    [
        ("We paid by credit card for the ice cream.", "credit card", "credit_card", "n"),
        ("They sold hot\r\ndogs and burgers at the game.", "hot\r\ndogs", "hot_dog", "n"),
        ("Two attorneys general filed the suit.", "attorneys general", "attorney_general", "n"),
        ("The plane took off at noon.", "took off", "take_off", "v"),
        ("It is a well-known song.", "well-known", "well-known", "a"),
        ("It is an oil-rich country.", "oil", "oil", "n"),
        ("They refused to co-operate.", "co-operate", "cooperate", "v"),
        ("He had a weatherbeaten face.", "weatherbeaten", "weather-beaten", "a"),
        ("The U.S. economy grew.", "U.S.", "u.s.", "n"),
        ("She installed the software.", "installed", "install", "v"),
        ("She blogged about it.", "blogged", "blog", "v"),
        ("I saw the saw.", "saw", "see", "v"),
        ("He opened a can of beans.", "can", "can", "n"),
        ("We met at the cafe\u0301 for lunch.", "cafe\u0301", "cafe", "n"),
        ("The hos\u00adpital is closed.", "hos\u00adpital", "hospital", "n"),
        ("She flew to Paris on Monday.", "Paris", "paris", "n"),
        ("She took vitamin C. It helped.", "vitamin C", "vitamin_c", "n"),
        ("The dog¹ barked.", "dog", "dog", "n"),
        ("NASA launched a probe.", "NASA", "nasa", "n"),
        ("Bank Raises Interest Rates Again", "Bank", "bank", "n"),
    ],
)
def test_span_and_entry(tagger, text, span, lemma, pos):
    word = next(word for word in tagger.tag(text) if word.text == span)
    assert (word.lemma, word.pos, word.start) == (lemma, pos, text.index(span))


@pytest.mark.parametrize(
    ("text", "tagged"),
    [
        ("Dr. Cook has sold the boat to Rose Miller.", "sold boat"),
        ("MR. BAKER SIGNED THE CONTRACT.", "SIGNED CONTRACT"),
        ("mr. baker signed the contract.", "signed contract"),
        ("The player re-signed with his ex-club.", "player signed club"),
        ("In spite of the rain, we left in order to eat.", "rain left eat"),
        ("We met Sue at the station.", "met station"),
        ("She may have been sleeping, but I don't know.", "sleeping know"),
        ("Visit https://example.com/bank or www.river.org with bob@bank.com", "Visit"),
    ],
)
def test_only_content_words_get_a_sense(tagger, text, tagged):
    assert [word.text for word in tagger.tag(text)] == tagged.split()


def test_capitals_and_lower_case_agree(tagger):
    text = "The crane lifted steel beams onto the roof of the bank."
    upper, lower = ([word.sense for word in tagger.tag(t)] for t in (text.upper(), text.lower()))
    assert upper == lower
    assert upper[0] == "crane%1:06:00::"
