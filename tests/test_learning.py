"""Learning a user's senses. The sentences and their senses are model-labelled."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyseme
from polyseme import InputError, ModelError, Target
from polyseme.formats.examples import read_examples
from polyseme.learning.learners import METHODS
from polyseme.methods.linear import fit_softmax
from polyseme.store import read_folder, write_folder

EXAMPLES = Path(__file__).parent.parent / "examples/examples.csv"
CRANES = [
    ("crane", "bird", "The crane spread its wings and flew over the marsh to its nest."),
    ("crane", "bird", "Cranes and herons wade in the river, hunting fish and frogs."),
    ("crane", "bird", "A crane lays two eggs and feeds its chicks on insects."),
    ("crane", "machine", "The crane lifted steel beams at the building site."),
    ("crane", "machine", "Workers used a crane to load containers onto the ship."),
    ("crane", "machine", "The operator swung the crane and lowered concrete onto the truck."),
]
BIRD = "A crane flew from its nest by the river, with a fish for its chicks."
MACHINE = "The workers' crane lifted the steel containers onto a truck."


@pytest.fixture(scope="module")
def mine(empty_cache):
    return polyseme.learn(EXAMPLES)


def senses(tagger, text):
    return [word.sense for word in tagger.tag(text)]


def test_it_tags_only_its_own_words_inflected_or_not(mine):
    words = mine.tag("We picked APPLES for a pie. The pineapple company uses Python for its code.")
    assert [(w.text, w.lemma, w.sense) for w in words] == [
        ("APPLES", "apple", "fruit"),
        ("Python", "python", "language"),
    ]
    assert mine.senses("Pythons") == ["language", "snake"]


def test_one_word_in_two_of_its_senses(mine):
    text = "Apple raised its prices and profits, so I ate an apple from the tree."
    assert senses(mine, text) == ["company", "fruit"]


def test_targets(mine):
    targets = [Target(4, 9, "python"), Target(4, 9), Target(0, 3, "apple pie")]
    words = mine.tag("The cobra slithered through the grass.", targets)
    assert [word.sense for word in words] == ["snake", None, None]


@pytest.mark.parametrize("method", METHODS)
def test_each_method_alone_and_its_evidence(method):
    tagger = polyseme.learn(CRANES, method=method)
    for text, sense in (BIRD, "bird"), (MACHINE, "machine"):
        (word,) = tagger.tag(text, explain=True)
        (vote,) = word.votes
        assert (word.sense, vote.method, vote.sense) == (sense, method, sense)
        assert word.confidence > 0.5
        assert vote.evidence


def test_one_example_a_sense_with_names_that_say_nothing():
    tagger = polyseme.learn([("crane", "1", CRANES[0][2]), ("crane", "2", CRANES[3][2])])
    assert senses(tagger, BIRD) + senses(tagger, MACHINE) == ["1", "2"]
    assert tagger.feedback[0].accuracy is None
    assert tagger.feedback[0].needs_examples == ["1", "2"]


@pytest.mark.parametrize(
    "examples", [[], [("crane", "a", CRANES[0][2])], [("crane", "b", CRANES[3][2])]]
)
def test_definitions_with_or_without_examples(examples):
    definitions = {"a": "a tall wading bird", "b": "a machine that lifts heavy loads"}
    rows = [{"word": "crane", "sense": s, "definition": d} for s, d in definitions.items()]
    tagger = polyseme.learn(rows + examples)
    assert senses(tagger, BIRD) + senses(tagger, MACHINE) == ["a", "b"]
    assert tagger.senses("crane")[0].definition in definitions.values()


def test_acronyms_and_phrases_that_wordnet_lacks():
    tagger = polyseme.learn(
        [
            ("IT", "information technology", "The IT department reset my computer password."),
            ("IT", "immunotherapy", "Patients given IT had fewer allergy symptoms."),
            ("cold start", "engine", "A cold start wears the car's engine in winter."),
            (
                "cold start",
                "software",
                "The server's cold start takes seconds to load the program.",
            ),
        ]
    )
    assert senses(tagger, "It broke, so IT will fix the computer network.") == [
        "information technology"
    ]
    assert senses(tagger, "Cold-starts are hard on a diesel car in winter.") == ["engine"]
    assert senses(tagger, "It was cold. Start the car. ITS ON.") == []


def test_none_of_these_senses():
    (word,) = polyseme.learn(CRANES).tag("She had to crane her neck to see the stage.")
    assert (word.sense, word.reason) == (None, "none of these senses fits")


def test_a_corpus_tells_how_common_each_sense_is():
    loads = ["steel", "bricks", "timber", "pipes", "cargo", "a girder", "the wreck", "a boiler"]
    corpus = [
        f"The cranes {verb} {load}." for verb in ("lifted", "hoisted", "moved") for load in loads
    ]
    tagger = polyseme.learn(CRANES, corpus=iter([*corpus, BIRD]))
    assert tagger.feedback[0].unlabelled == 25
    bird, machine = np.exp(tagger._states[0]["encoder"]["prior"]) - 2 - 3  # smoothing and examples
    assert (bird, machine) == pytest.approx((1, 24), abs=0.5)
    assert senses(tagger, BIRD) + senses(tagger, MACHINE) == ["bird", "machine"]


def test_feedback_names_a_mislabelled_example():
    more = [("crane", "bird", BIRD), ("crane", "machine", MACHINE)]
    wrong = ("crane", "bird", "A tower crane hoisted the girders to the top of the skyscraper.")
    (feedback,) = polyseme.learn([*CRANES, *more, wrong]).feedback
    assert [s[:3] for s in feedback.suspects] == [("example 9", "bird", "machine")]
    assert feedback.accuracy == pytest.approx(8 / 9)


def test_a_row_with_two_uses_teaches_the_one_that_fits():
    both = "After the bank refused the loan, he sat on the bank of the river."
    tagger = polyseme.learn([("bank", "river", both), ("bank", "money", "The bank raised rates.")])
    assert senses(tagger, "The bank refused my loan.") == ["money"]
    assert tagger.feedback[0].repeats == ["example 1"]


def test_repeated_rows_are_not_tested_on_each_other():
    (feedback,) = polyseme.learn([CRANES[0], CRANES[3]] * 3).feedback
    assert (feedback.examples, feedback.accuracy) == (2, None)


def test_when_every_method_abstains_so_does_the_tagger():
    (word,) = polyseme.learn(CRANES, method="word-space").tag("Zebras adore cranes.")
    assert (word.sense, word.reason) == (None, "every method abstained")


def test_letter_case_makes_no_new_word_or_sense():
    tagger = polyseme.learn([*CRANES[:5], ("Crane", "Machine ", CRANES[5][2])])
    assert [(f.word, f.senses, f.examples) for f in tagger.feedback] == [("crane", 2, 6)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "lesk"}, "choose hybrid, encoder"),
        ({"preset": "best"}, "choose default, paper"),
        ({"settings": {"network.size": 1}}, "choose network."),
        ({"settings": {"network.length": "long"}}, "must be int"),
        ({"settings": {"encoder.penalty": -1}}, "must be from 0 to"),
        ({"settings": {"network.window": 0}}, "must be from 1 to"),
        ({"settings": {"word-space.confidence": "luck"}}, "confidence must be margin or"),
        ({"settings": {"word-space.drop": -1}}, "drop must be from 0 to"),
        ({"settings": {"word-space.word_power": 0.5}}, "word_power must be from 1 to"),
        ({"settings": {"semantic-space.clustering": "trie"}}, "clustering must be tree or"),
        ({"settings": {"semantic-space.threshold": 2}}, "threshold must be from 0 to 1,"),
        ({"corpus": [str(EXAMPLES)]}, "give files as pathlib.Path"),
        ({"corpus": "A crane flew. " * 50}, "put texts in a list"),
        ({"corpus": "missing.txt"}, "missing.txt: no such file"),
        ({"method": "network", "thesaurus": "roget.txt"}, "only the semantic-space"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        polyseme.learn(CRANES, **options)


@settings(max_examples=8)
@given(st.text())
def test_a_saved_model_gives_the_same_answers(tmp_path_factory, noise):
    rows = [(word, f"{sense} {noise}", f"{text} {noise}") for word, sense, text in CRANES]
    tagger, folder = polyseme.learn(rows, corpus=[BIRD, MACHINE]), tmp_path_factory.mktemp("model")
    tagger.save(folder)
    opened = polyseme.load(folder)
    text = f"{BIRD} {noise} {MACHINE}"
    assert opened.tag(text, explain=True) == tagger.tag(text, explain=True)
    assert opened.feedback == tagger.feedback


def test_a_model_from_another_encoder_refits_itself(mine, tmp_path):
    mine.save(tmp_path)
    manifest, arrays = read_folder(tmp_path)
    manifest["fitted_with"]["encoder"] += 1
    write_folder(tmp_path, manifest, {k: v for k, v in arrays.items() if k == "lessons"})
    text = read_examples(EXAMPLES)[0].text
    assert polyseme.load(tmp_path).tag(text) == mine.tag(text)

    manifest["methods"]["telepathy"] = {}
    write_folder(tmp_path, manifest, arrays)
    with pytest.raises(ModelError, match="newer Polyseme"):
        polyseme.load(tmp_path)


def test_softmax_regression_reaches_the_observed_odds():
    targets = np.array([[3.0, 1.0]])
    weights = fit_softmax(np.ones((1, 1)), targets, np.zeros(2), penalty=1e-6)
    assert weights[0, 0] - weights[0, 1] == pytest.approx(np.log(3), abs=0.02)
