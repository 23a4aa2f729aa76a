import json
import random
import subprocess
import sys
from dataclasses import asdict, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from polyseme.methods import context_vectors
from polyseme.methods.clustering import centroids, mixture_clusters
from polyseme.methods.learner import UNLABELLED, Sources
from polyseme.methods.representativeness import (
    FLOOR,
    kept_clusters,
    log_representativeness,
    strengths,
)
from polyseme.methods.word_space import Settings, WordSpaceLearner
from polyseme.uses import use_at

DEFAULT, PAPER = WordSpaceLearner.presets["default"], WordSpaceLearner.presets["paper"]
both_presets = pytest.mark.parametrize("settings", [DEFAULT, PAPER], ids=["default", "paper"])
TOPICS = [
    "river mud reed otter boat flood willow fish shore stream".split(),
    "loan cash teller vault debt cheque savings rate credit fee".split(),
]


class Plain:
    def terms(self, text):
        return ["" if word == "the" else word for word in text.split()]


def use(text):
    start = text.index("bank")
    return use_at(text, start, start + 4)


class Taught:
    def __init__(self, settings, examples, corpus=(), definitions=("", "")):
        self.learner = WordSpaceLearner.create(settings, Plain(), Sources())
        uses = [use(text) for text in [*examples, *corpus]]
        labels = np.array([*examples.values()] + [UNLABELLED] * len(corpus), int)
        state = self.learner.study(uses)
        self.state = self.learner.fit(
            state, self.learner.describe(state, uses), labels, definitions
        )

    def rows(self, *texts):
        return self.learner.describe(self.state, [use(text) for text in texts])

    def judge(self, *texts):
        return self.learner.judge(self.state, self.rows(*texts))

    def senses(self, *texts):
        scores, confidence = self.judge(*texts)
        assert np.isfinite(scores).all() and ((confidence >= 0) & (confidence <= 1)).all()
        return [int(row.argmax()) if c else None for row, c in zip(scores, confidence, strict=True)]


def corpus(count):
    draw = random.Random(0)
    return ["bank " + " ".join(draw.sample(TOPICS[i % 2], 5)) for i in range(count)]


def test_context_is_counted_within_the_window():
    # Sixteen characters a side reach "ar  mud the mud " and " reed otter will".
    bank = use("very far  mud the mud bank reed otter willow")
    assert context_vectors.context_bag(bank, Plain(), 32, 0) == {"mud": 2, "reed": 1, "otter": 1}
    assert context_vectors.context_bag(bank, Plain(), 32, 1) == pytest.approx(
        {"mud": 1 + 1 / 3, "reed": 1, "otter": 1 / 2}
    )


def test_first_order_vectors_weigh_known_terms():
    state = context_vectors.vocabulary([{"a": 1, "c": 1}, {"a": 5}, {"a": 1}], rarity=1)
    row = context_vectors.first_order(state, [{"a": 2, "b": 1, "c": 1, "longer": 1}])
    assert_allclose(row.toarray(), [[2 * np.log(4 / 3), np.log(4)]], rtol=1e-6)


def test_second_order_vectors_sum_rows_of_the_cooccurrence_matrix():
    # The terms co-occur as (1, 1, 0), (1, 2, 1) and (0, 1, 1). Products survive the rotation.
    contexts = sparse.csr_array([[1.0, 1, 0], [0, 1, 1]])
    state = context_vectors.word_vectors(contexts, dimensions=100, power=2, seed=0)
    vectors = context_vectors.second_order(state, sparse.csr_array([[1.0, 0, 0], [0, 1, 1]]))
    expected = np.array([[1, 1, 0], [1, 3, 2]])
    assert_allclose(vectors @ vectors.T, expected @ expected.T, rtol=1e-5)


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_centroids_are_means_in_the_original_space(kind):
    means = centroids(kind([[2.0, 0], [5, 5], [0, 4]]), np.array([0, 1, 0]))
    assert sparse.csr_array(means).toarray().tolist() == [[1, 2], [5, 5]]


@pytest.mark.parametrize("groups", [1, 2, 4])
@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_mixture_picks_its_number_of_clusters(groups, kind):
    draw = np.random.default_rng(0)
    truth = np.arange(400) % groups
    vectors = draw.normal(size=(groups, 60))[truth] + draw.normal(size=(400, 60)) / 2
    labels, weights = mixture_clusters(kind(vectors), dimensions=5, most=8)
    assert sorted(labels[:groups]) == list(range(groups))
    assert (labels == labels[truth]).all()
    assert_allclose(weights, 1 / groups, atol=0.02)


def test_mixture_of_few_or_identical_vectors():
    assert mixture_clusters(np.eye(3)).labels.tolist() == [0, 1, 2]
    assert mixture_clusters(np.ones((40, 200))).weights.tolist() == [1]
    assert len(mixture_clusters(np.eye(2, 3)[np.arange(40) % 2]).weights) == 2


def test_representativeness_by_hand():
    # The senses are 6/8 and 2/8 of all examples.
    counts = np.array([[3, 0, 0], [3, 2, 0], [0, 0, 0]])
    values = log_representativeness(counts)
    assert_allclose(values[0], [np.log(1 / 0.75), FLOOR, 0])
    assert_allclose(values[1], [np.log(0.6 / 0.75), np.log(0.4 / 0.25), 0])
    assert_allclose(strengths(values), np.log([4 / 3, 1.6, 1]))
    assert_allclose(np.exp(log_representativeness(counts, 4)[0]), [6 / 7 / 0.75, 1 / 7 / 0.25, 1])


def test_weak_clusters_are_dropped():
    # Clusters 0 and 1 are pure and 3 is empty. Cluster 2 attracts three examples of sense 0 and
    # two of sense 1, whose second choices are right.
    labels = np.array([0, 0, 1, 1, 0, 0, 0, 1, 1])
    similarities = np.eye(4)[labels] / 2
    similarities[4:, 2] = 1

    def kept(drop):
        return kept_clusters(similarities, labels, 2, drop=drop)[0].tolist()

    assert [kept(drop) for drop in (0, 1, 2, 9)] == [[2, 0, 1], [0, 1], [1], [1]]
    assert kept(None) == [0, 1]
    similarities[4:, :2] = similarities[4:, 1::-1].copy()  # now they are wrong
    assert kept(None) == [2, 0, 1]


THREE = {"bank mud mud reed": 0, "bank otter": 0, "bank loan cash": 1}


@pytest.mark.parametrize(
    ("confidence", "expected"),
    [
        ("similarity", 2 / 5**0.5),
        ("representativeness", 1 - 1 / 1.5),
        ("weight", 1 / 3),
        ("margin", np.tanh(2 / 5**0.5 * (np.log(1.5) - FLOOR) / 2)),
    ],
)
def test_paper_scores_and_confidences_by_hand(confidence, expected):
    opinion = Taught(replace(PAPER, confidence=confidence), THREE).judge("bank mud")
    assert_allclose(opinion.scores, 2 / 5**0.5 * np.array([[np.log(1.5), FLOOR]]), rtol=1e-5)
    assert_allclose(opinion.confidence, [expected], rtol=1e-5)


def test_threshold_abstains_and_dropping_redirects():
    # The clusters of sense 0 have R = 1.5, and that of sense 1 has R = 3.
    texts = "bank mud mud cash", "bank loan"
    assert Taught(PAPER, THREE).senses(*texts) == [0, 1]
    assert Taught(replace(PAPER, threshold=np.log(2)), THREE).senses(*texts) == [None, 1]
    assert Taught(replace(PAPER, drop=2), THREE).senses(*texts) == [1, 1]


@both_presets
def test_a_corpus_teaches_words_that_no_example_has(settings):
    examples = {"bank river mud reed": 0, "bank loan cash teller": 1}
    texts = "bank otter boat", "bank vault debt"
    assert Taught(settings, examples).senses(*texts) == [None, None]
    taught = Taught(settings, examples, corpus(400))
    assert taught.senses(*texts) == [0, 1]
    for sense, text in enumerate(texts):
        words = taught.learner.explain(taught.state, taught.rows(text), sense)
        assert len(words) == 6 and set(words) <= set(TOPICS[sense])


@both_presets
def test_one_example_a_sense(settings):
    taught = Taught(settings, {"the river bank": 0, "bank loan": 1})
    assert taught.senses("river bank", "loan bank", "the bank", "odd bank") == [0, 1, None, None]
    assert taught.learner.explain(taught.state, taught.rows("river bank"), 0) == ["river"]
    assert taught.learner.explain(taught.state, taught.rows("odd bank"), 0) == []
    assert taught.judge().scores.shape == (0, 2)


@both_presets
@pytest.mark.parametrize(
    ("examples", "texts"),
    [
        ({}, []),
        ({"bank": 0, "the bank": 1}, ["the bank"] * 60),
        ({}, corpus(60)),
        ({"river bank": 0}, []),
        ({"river bank": 0, "bank river": 1}, ["river bank"] * 60),
    ],
    ids=["no uses", "no terms", "no labels", "one sense", "all alike"],
)
def test_abstains_without_evidence(settings, examples, texts):
    assert Taught(settings, examples, texts).senses("river bank") == [None]


def test_a_sense_without_examples_is_neutral_unless_defined():
    examples = {"river bank": 0, "bank loan": 1}
    scores = Taught(DEFAULT, examples, definitions=[""] * 3).judge("river bank").scores[0]
    assert scores[0] > scores[2] == 0 > scores[1]
    taught = Taught(DEFAULT, {}, corpus(100), ["the river shore", "cash savings"])
    assert taught.senses("bank otter boat", "bank vault debt") == [0, 1]


@both_presets
def test_models_are_plain_data_and_answers_are_independent(settings):
    assert Settings(**json.loads(json.dumps(asdict(settings)))) == settings
    taught = Taught(settings, THREE, corpus(60))
    assert all(array.dtype.kind in "fiU" for array in taught.state.values())
    assert_allclose(taught.judge(*corpus(5)).scores[:1], taught.judge(*corpus(1)).scores, atol=1e-4)


def test_a_few_examples_need_no_scikit_learn():
    script = f"""import runpy, sys
names = runpy.run_path({__file__!r})
names["Taught"](names["DEFAULT"], names["THREE"], names["corpus"](30)).judge("bank mud")
assert "sklearn" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)
