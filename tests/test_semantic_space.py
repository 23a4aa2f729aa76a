from dataclasses import replace

import numpy as np
import pytest

from polyseme.embedded import EMBEDDED
from polyseme.errors import InputError
from polyseme.inventory.wordnet import WordNet
from polyseme.language import English
from polyseme.learning.thesaurus import read_categories
from polyseme.methods.learner import UNLABELLED, Sources
from polyseme.methods.rows import unit
from polyseme.methods.semantic_space import SemanticSpaceLearner, salience
from polyseme.methods.semantic_space.categories import Categories, compile_categories
from polyseme.methods.semantic_space.space import Space, cluster
from polyseme.uses import use_at

DEFAULT, PAPER = SemanticSpaceLearner.presets["default"], SemanticSpaceLearner.presets["paper"]
TOY = {
    "fish": ["trout", "pike", "scale", "sea bream"],
    "water": ["lake", "river"],
    "music": ["drum", "song", "scale"],
}
BASS = [
    "The angler caught a bass and two trout in the lake.",
    "He plays bass and guitar in a jazz band.",
]
UNSEEN = ["Salmon and bass swim up the river.", "The singer wanted more bass and less piano."]


class Spaces:
    def terms(self, text):
        return text.split()


@pytest.fixture(scope="module")
def english():
    return English(WordNet(EMBEDDED / "wordnet"))


def toy(**changes):
    """Three clusters over (fish, water, music): (.8, .6, 0), (0, 1, 0) and (0, 0, 1)."""
    centroids = np.array([[0.8, 0.6, 0], [0, 1, 0], [0, 0, 1]])
    space = Space(centroids, np.array(["trout", "lake", "drum"]), np.ones(3))
    shared = compile_categories(TOY, Spaces()) | space._asdict()
    return SemanticSpaceLearner(replace(PAPER, **changes), Spaces(), shared)


def describe(learner, texts):
    uses = [use_at(text, text.index("bass"), text.index("bass") + 4) for text in texts]
    return learner.describe(learner.study(uses), uses)


def fit(learner, texts, labels=(0, 1), definitions=("", "")):
    return learner.fit({}, describe(learner, texts), np.array(labels, int), definitions)


def judge(learner, state, texts):
    return learner.judge(state, describe(learner, texts))


def salience_of(documents, word, window, ambiguous=False):
    categories = Categories(compile_categories(TOY, Spaces()))
    counts = salience.count_salience(documents, Spaces(), categories, window, ambiguous)
    return counts.vectors(np.array(categories.number([word])))[0]


def test_one_sense_words_are_those_under_one_category():
    categories = Categories(compile_categories(TOY, Spaces()))
    found = np.array(categories.terms)[categories.one_sense]
    assert found.tolist() == ["drum", "lake", "pike", "river", "song", "trout"]


@pytest.mark.parametrize("batch", [1, 3, 1000])
def test_salience_is_the_share_of_occurrences_near_a_category(monkeypatch, batch):
    monkeypatch.setattr(salience, "_BATCH", batch)
    # Two waters count once, "drum" is too far, and windows end with their document.
    documents = ["lake trout river x drum", "pike lake trout", "song", "trout scale", "trout"]
    assert salience_of(documents, "trout", 2) == pytest.approx([1 / 4, 2 / 4, 0])
    assert salience_of(documents, "trout", 2, True) == pytest.approx([2 / 4, 2 / 4, 1 / 4])


@pytest.mark.parametrize(
    ("changes", "vector"),
    [
        ({}, [1, 1, 0]),
        ({"vectors": "frequency"}, [1, 2, 0]),
        ({"vectors": "frequency", "ambiguous": True}, [1.5, 2, 0.5]),
        ({"vectors": "fading"}, [(1 / 2) ** 0.5, (1 + 1 / 2) ** 0.5, 0]),
        ({"window": 1}, [0, 1, 0]),
    ],
)
def test_context_vectors(changes, vector):
    rows = describe(toy(**changes), ["river lake bass scale trout"])
    assert rows.toarray()[0] == pytest.approx(vector / np.linalg.norm(vector))


@pytest.mark.parametrize(
    ("threshold", "scores"),
    [(0.1, [0, 0]), (0.3, [2.2 / 5**0.5, 0.6 / 2**0.5]), (0.5, [2.2 / 5**0.5, 1 / 2**0.5])],
)
def test_the_sense_nearest_to_an_activated_cluster_wins(threshold, scores):
    learner = toy(threshold=threshold)
    # The senses' salience vectors are (1, 1/2, 0) and (0, 1, 1).
    state = fit(learner, ["bass trout lake", "bass pike", "bass river song"], [0, 0, 1])
    # The context (1, 1, 1) is 0.19 from the first cluster, and 0.42 from the others.
    opinion = judge(learner, state, ["bass pike lake drum"])
    assert opinion.scores[0] == pytest.approx(scores)
    assert opinion.confidence[0] == pytest.approx(scores[0])


def test_pooling_compares_whole_patterns_of_activation():
    learner = toy(choice="pooled", threshold=None, direct=0.25, confidence="margin")
    # Cosines above their mean: (8/15, 0, 0) for fish, and (1/15, 7/15, 0) for water.
    opinion = judge(learner, fit(learner, ["bass trout", "bass lake"]), ["bass river"])
    assert opinion.scores[0] == pytest.approx([0.75 / 50**0.5, 1])
    assert opinion.confidence[0] == pytest.approx(1 - 0.75 / 50**0.5)


def test_unlabelled_uses_tie_a_new_category_to_a_sense():
    learner = toy(choice="pooled", direct=1, unlabelled=0.5)
    texts, labels = ["bass trout", "bass drum", "bass pike lake"], [0, 1, UNLABELLED]
    scores = judge(learner, fit(learner, texts, labels, [""] * 3), ["bass river"]).scores
    share = 0.2 / 2**0.5
    assert scores[0] == pytest.approx([share / np.hypot(1 + share, share), 0, 0], abs=1e-6)


@pytest.mark.parametrize("method", ["tree", "ward", "mixture"])
def test_clustering_finds_two_groups(method):
    noise = np.random.default_rng(0).uniform(0, 0.05, (40, 2))
    labels = cluster(unit(np.repeat(np.eye(2), 20, axis=0) + noise), method, 2)
    assert labels.tolist() in ([0] * 20 + [1] * 20, [1] * 20 + [0] * 20)


def test_embedded_space_generalises_from_one_example(english):
    learner = SemanticSpaceLearner.create(DEFAULT, english, Sources())
    state = fit(learner, BASS)
    assert learner.shared == {}
    assert judge(learner, state, UNSEEN).scores.argmax(axis=1).tolist() == [0, 1]
    assert "music" in " ".join(learner.explain(state, describe(learner, UNSEEN[1:]), 1))


def test_definitions_serve_as_examples(english):
    learner = SemanticSpaceLearner.create(DEFAULT, english, Sources())
    state = fit(learner, [], [], ["an edible freshwater fish", "a musical instrument", ""])
    scores = judge(learner, state, UNSEEN).scores
    assert scores.argmax(axis=1).tolist() == [0, 1]
    assert not scores[:, 2].any()


@pytest.mark.parametrize("settings", [DEFAULT, PAPER])
def test_a_context_with_no_known_term_abstains(english, settings):
    learner = SemanticSpaceLearner.create(settings, english, Sources())
    state = fit(learner, BASS, definitions=["", "?"])
    opinion = judge(learner, state, ["the bass of zzyzxq"])
    assert opinion.scores.tolist() == [[0, 0]]
    assert opinion.confidence.tolist() == [0]
    assert learner.explain(state, describe(learner, ["bass"]), 0) == []


@pytest.mark.parametrize("settings", [DEFAULT, replace(PAPER, clustering="tree")])
@pytest.mark.parametrize(("corpus", "thesaurus"), [(True, False), (False, True), (True, True)])
def test_sources(tmp_path, english, settings, corpus, thesaurus):
    fish, music = "trout salmon angler lake river tuna", "guitar piano jazz singer violin melody"
    path = tmp_path / "words.csv"
    path.write_text("\n".join(f"{w},{ws.split()[0]}" for ws in (fish, music) for w in ws.split()))
    passes = []

    def stream():
        passes.append(1)
        return iter([fish, music] * 10)

    settings = replace(settings, min_occurrences=5)
    categories = read_categories(path, english) if thesaurus else None
    sources = Sources(stream if corpus else None, categories)
    np.savez(tmp_path / "saved", **SemanticSpaceLearner.create(settings, english, sources).shared)
    with np.load(tmp_path / "saved.npz") as saved:
        learner = SemanticSpaceLearner(settings, english, dict(saved))
    assert len(passes) == corpus
    assert ("terms" in learner.shared) == thesaurus
    assert judge(learner, fit(learner, BASS), UNSEEN).scores.argmax(axis=1).tolist() == [0, 1]


def test_a_corpus_too_small_to_cluster_is_ignored(english):
    for texts in (BASS, []):
        assert SemanticSpaceLearner.create(PAPER, english, Sources(texts.copy)).shared == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [("trout,fish", "from 2 to 5,000 categories"), ("the,a\nsea bream,b", "single content word")],
)
def test_useless_thesaurus(tmp_path, english, text, message):
    (tmp_path / "words.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_categories(tmp_path / "words.csv", english)
