import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.errors import InputError
from polyseme.evaluation import pseudowords
from polyseme.evaluation.masking import MASK, Pseudoword
from polyseme.evaluation.pseudowords import draw, evaluate, occurrences
from polyseme.language import open_language
from polyseme.learning.learners import METHODS, learner_class

ENGLISH = open_language()
TOPICS = {
    "city": "mayor council traffic subway downtown tax police district bridge budget".split(),
    "home": "kitchen sofa garden mother supper bedroom curtain blanket oven porch".split(),
}
NEUTRAL = "stone paper cloud river engine letter window number yellow season".split()
# Each form of one word, beside the same form of the other.
FORMS = [
    ("city", "eye"),
    ("a city", "an eye"),
    ('A "city"', 'An "eye"'),
    ("City", "Eye"),
    ("CITY", "EYE"),
    ("cities", "eyes"),
    ("city's", "eye's"),
    ("cities’", "eyes’"),
    ("city-wide", "eye-wide"),
    ("inner_city", "inner_eye"),
    ("www.city.org", "www.eye.org"),
]


def topical(seed, cities=20, homes=20):
    rng = random.Random(seed)
    return [
        "The {} {} {} of the {} had {} {} {}.".format(*near[:3], word, *near[3:])
        for word in ["city"] * cities + ["home"] * homes
        for near in [rng.sample(TOPICS[word], 6)]
    ]


def repetitive(seed, count, swap=False):
    """Texts in which only other forms of the word could tell which word a use is."""
    rng, texts = random.Random(seed), []
    for _ in range(count):
        side = rng.randrange(2) ^ swap
        forms = [pair[side] for pair in [FORMS[0], *rng.sample(FORMS, 4)]]
        texts.append(" ".join(f"{' '.join(rng.sample(NEUTRAL, 4))} {form}" for form in forms) + ".")
    return texts


def masked(name, text, language=ENGLISH):
    gaps, words = Pseudoword(name, language).split(text)
    return "#".join(gaps), words


def test_every_form_is_masked_and_only_the_named_one_is_a_use():
    text = "Children's hands: an eye-hand test of a CHILD, handed in by a handsome Hand."
    assert masked("children/hand", text) == (
        "#'s #: an eye-# test of a #, # in by a handsome #.",
        [0, None, 1, None, None, 1],
    )


def test_spelling_is_not_given_away():
    assert masked("eyes/system", "An eye, an  (eye) and the eyes' hue")[0] == (
        "A #, a  (#) and the #'s hue"
    )
    assert masked("eyes/system", "see http://a.org/system or @eyes")[0] == "see # or #"


def test_other_languages():
    assert masked("Stadt/Haus", "an Städten und an Haus", open_language("de")) == (
        "an # und an #",
        [None, 1],
    )
    pytest.importorskip("rjieba")
    assert masked("中医/银行", "他去看中医。其中医生在银行。", open_language("zh")) == (
        "他去看#。其#生在#。",
        [0, None, 1],
    )


@given(
    st.lists(st.sampled_from(["city", "Homes", "an", "'", "-", " ", "\n", "\0", "1", "é", "。"]))
)
def test_offsets_are_those_of_a_mask(parts):
    for use in occurrences(Pseudoword("city/home", ENGLISH), ["".join(parts)]):
        text, start, end = use.context
        assert text[start:end] == MASK
        assert not {"city", "home"} & set(ENGLISH.terms(text))


def received(monkeypatch, swap):
    """All that each method is given while it is built, fitted and tested."""
    log = []

    def spy(patch, kind, step, record):
        real = getattr(kind, step)

        def watched(*arguments):
            log.append((kind.name, step, record(*arguments)))
            return real(*arguments)

        patch.setattr(kind, step, watched)

    def shown(*arguments):
        return [(use.passage.text, use.start, use.end) for use in arguments[-1]]

    with monkeypatch.context() as patch:
        for kind in map(learner_class, METHODS):
            spy(patch, kind, "create", lambda *given: list(given[-1].corpus()))
            spy(patch, kind, "study", shown)
            spy(patch, kind, "describe", shown)
            spy(patch, kind, "fit", lambda *given: (given[-2].tolist(), given[-1]))
        evaluate(["city/eye"], repetitive(0, 8, swap), repetitive(1, 4, swap), examples=3)
    return sorted(log, key=repr)  # tests are tagged on several threads


def test_methods_receive_the_same_when_the_words_are_swapped(monkeypatch):
    log = received(monkeypatch, swap=False)
    assert log == received(monkeypatch, swap=True)
    assert {name for name, _, _ in log} == set(METHODS)
    assert MASK in repr(log)
    assert not re.search("city|cities|eye", repr(log), re.IGNORECASE)
    assert {tuple(what[1]) for _, step, what in log if step == "fit"} == {("", "")}


def test_repeats_of_the_word_do_not_help():
    report = evaluate(["city/eye"], repetitive(0, 40), repetitive(1, 80), method="collocations")
    assert report["mean_accuracy"] < 0.62


@pytest.mark.parametrize("method", ["hybrid", *METHODS])
def test_context_does(method):
    report = evaluate(["city/home"], topical(0), topical(1, 6, 2), examples=12, method=method)
    assert report["by_pseudoword"]["city/home"] == {
        "examples": {"city": 12, "home": 12},
        "unlabelled": 16,
        "tests": {"city": 6, "home": 2},
        "overlap": 0,
        "accuracy": 1.0,
        "precision": 1.0,
        "commonest_word": 0.75,
    }


def test_copied_sentences_are_left_out_however_they_are_laid_out():
    train, new = topical(0), topical(1, 2, 1)
    test = " ".join([new[0], train[3].replace(" ", "\r\n"), *new[1:], train[30].upper()])
    arguments = Pseudoword("city/home", ENGLISH), lambda: train, lambda: [test]
    split = draw(*arguments)
    assert split.overlap == 2
    assert [split.senses[e.sense] for e in split.tests] == ["city", "city", "home"]
    assert len(draw(*arguments, allow_overlap=True).tests) == 5


def test_samples_come_from_the_whole_text():
    texts = topical(0, 200, 200)
    split = draw(Pseudoword("city/home", ENGLISH), lambda: topical(1), lambda: texts, tests=40)
    assert len(split.tests) == 40
    assert 12 < sum(split.senses[e.sense] == "city" for e in split.tests) < 28


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("city", "is no pseudoword"),
        ("city/", "is no pseudoword"),
        ("city/new york", "is no pseudoword"),
        ("city/Cities", "forms of the same word"),
        ("city/zebra", "training text never uses 'zebra'"),
        ("sofa/oven", "test text never uses 'sofa' or 'oven'"),
    ],
)
def test_refusals(name, message):
    with pytest.raises(InputError, match=message):
        pseudowords.evaluate([name], topical(0), topical(1, 5, 0))


@pytest.fixture
def command(run, tmp_path):
    for name, texts in ("train", topical(0)), ("test", topical(1, 3, 1)):
        lines = (json.dumps({"text": text}) for text in texts)
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
    start = "evaluate pseudowords city/home --method word-space --train train.jsonl"
    return lambda options: run(*f"{start} {options}".split())


def test_command(command):
    assert command("--test test.jsonl --examples 9 --set word-space.window=200").out == (
        "pseudoword  examples  tests  precision  accuracy  commonest word\n"
        "city/home   9/9       3/1    100.0      100.0     75.0\n"
        "mean                                    100.0     75.0\n"
    )


def test_command_tests_on_the_training_text_only_if_asked(command):
    refused = command("--test train.jsonl")
    assert refused.code == 1 and "--allow-overlap" in refused.err
    allowed = command("--test train.jsonl --allow-overlap --preset paper --format json")
    assert "40 test uses are in the training text" in allowed.err
    report = json.loads(allowed.out)
    assert (report["preset"], report["mean_accuracy"]) == ("paper", 1.0)
