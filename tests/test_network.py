from collections import Counter
from dataclasses import asdict, replace
from math import log2, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from polyseme.inventory import open_wordnet
from polyseme.language import English
from polyseme.methods.learner import UNLABELLED, Sources
from polyseme.methods.network import NetworkLearner, Settings
from polyseme.methods.network.activation import Spreader
from polyseme.methods.network.building import build
from polyseme.methods.network.counts import count, count_shard, merge, prune
from polyseme.methods.network.graph import NETWORKS, Network, blend, read_packed, write_packed
from polyseme.methods.network.settings import EARLIER, PAPER, PRESETS
from polyseme.methods.shards import shards
from polyseme.uses import use_at


class Spaces:
    """Words are terms as they stand, and "the" is the only function word."""

    def terms(self, text):
        return ["" if word == "the" else word for word in text.split()]


SPACES = Spaces()
UNCUT = replace(PAPER, frequency_cut=0)
# 16 words: a 3 times, b and c twice, d once. Next to each other: a-b twice, a-c and c-d once.
CORPUS = ["a b", "b a", "a c", "c d", "the " * 8]
TOY = Network(
    100,
    ["a", "b", "c", "d"],
    np.array([10, 5, 5, 1]),
    sparse.csr_array(np.array([[0, 3, 1, 0], [3, 0, 0, 0], [1, 0, 0, 4], [0, 0, 4, 0]], "f4")),
)
CRANES = [
    "The crane lifted steel beams at the construction site.",
    "A crane hoisted the cargo from the ship onto a truck.",
    "The crane waded through the marsh, looking for frogs.",
    "A crane has long legs and white feathers, and nests in wetlands.",
]
NEW_CRANES = ["Workers used a crane to load the containers.", "We saw herons, ducks and a crane."]


@pytest.fixture(scope="module")
def english():
    return English(open_wordnet())


def table(terms, matrix):
    cells = matrix.tocoo()
    return {terms[i] + terms[j]: v for i, j, v in zip(*cells.nonzero(), cells.data, strict=True)}


def pairs(counts):
    found = Counter()
    for pair, times in table(counts.terms, counts.pairs).items():
        found["".join(sorted(pair))] += times
    return found


def links(settings):
    network = build(count(CORPUS, SPACES, 1), settings)
    return table(network.terms, network.links)


def uses(texts, word):
    return [use_at(text, text.index(word), text.index(word) + len(word)) for text in texts]


def fit(learner, texts, labels, definitions=("", ""), word="w"):
    studied = uses(texts, word)
    state = learner.study(studied)
    return learner.fit(state, learner.describe(state, studied), np.array(labels, int), definitions)


def judge(learner, state, texts, word="w"):
    return learner.judge(state, learner.describe(state, uses(texts, word)))


def toy(settings, **changes):
    return NetworkLearner(replace(settings, **changes), SPACES, TOY.arrays())


def test_a_window_counts_function_words_and_stops_at_the_end_of_a_document():
    counts = count_shard(["a the b c a", "d"], SPACES, 2)
    assert (counts.words, counts.terms) == (6, ["a", "b", "c", "d"])
    assert counts.frequencies.tolist() == [2, 1, 1, 1]
    assert pairs(counts) == {"ab": 2, "bc": 1, "ac": 1}


@given(
    st.lists(st.lists(st.sampled_from([*"abcde", "the"]), max_size=9), max_size=6),
    st.integers(0, 6),
    st.integers(1, 4),
)
def test_merged_shards_equal_a_plain_loop(documents, cut, window):
    texts = [" ".join(words) for words in documents]
    counts = merge(*(count_shard(part, SPACES, window) for part in (texts[:cut], texts[cut:])))
    assert pairs(counts) == Counter(
        "".join(sorted(a + b))
        for words in documents
        for i, a in enumerate(words)
        for b in words[i + 1 : i + 1 + window]
        if a != b and "the" not in (a, b)
    )
    words = " ".join(texts).split()
    assert counts.words == len(words)
    assert dict(zip(counts.terms, counts.frequencies, strict=True)) == Counter(
        word for word in words if word != "the"
    )


def test_shards_are_lazy_and_bounded():
    documents = iter(["ab", "cd", "efghijklm"])
    stream = shards(documents, 4)
    assert next(stream) == ["ab", "cd"]
    assert next(documents) == "efghijklm"
    assert list(shards(["efghijklm"], 4)) == [["efgh"], ["ijkl"], ["m"]]


def test_pruning_forgets_the_rarest():
    counts = count(CORPUS, SPACES, 1)
    assert pairs(prune(counts, max_pairs=3)) == {"ab": 2, "ac": 1, "cd": 1}
    assert pairs(prune(counts, max_pairs=2)) == {"ab": 2}
    assert prune(counts, max_terms=3).terms == ["a"]


def test_links_weigh_mutual_information():
    ab, ac, cd = log2(16 * 2 / (3 * 2)), log2(16 * 1 / (3 * 2)), log2(16 * 1 / (2 * 1))
    expected = {"ab": ab, "ba": ab, "ac": ac, "ca": ac, "cd": cd, "dc": cd}
    assert links(UNCUT) == pytest.approx(expected)


def test_the_cuts():
    assert set(links(replace(UNCUT, links=1))) == {"ab", "ba", "cd", "dc"}
    assert set(links(replace(UNCUT, frequency_cut=1))) == {"ab", "ba", "ac", "ca"}
    assert set(links(replace(UNCUT, nodes=2))) == {"ab", "ba"}
    assert set(links(replace(UNCUT, pair_cut=1))) == {"ab", "ba"}


def test_smoothed_weights_take_chance_from_the_pairs():
    # Of 8 ends of pairs, a has 3 and b has 2.
    found = links(replace(UNCUT, chance="pairs", smoothing=2.0))
    assert found["ab"] == pytest.approx(log2((2 + 2) / (3 * 2 / 8 + 2)))


def test_large_counts_do_not_overflow():
    counts = count(CORPUS, SPACES, 1)
    scale = 10**9
    large = counts._replace(
        words=16 * scale, frequencies=counts.frequencies * scale, pairs=counts.pairs * scale
    )
    network = build(large, UNCUT)
    assert table(network.terms, network.links) == pytest.approx(links(UNCUT))


def test_each_occurrence_adds_its_links():
    spreader = Spreader(TOY, PAPER)
    inputs = spreader.inputs([[(1, "a"), (2, "c"), (3, "unknown"), (9, "a")]])
    assert spreader.activate(inputs).toarray().tolist() == [[1, 6, 2, 4]]


def test_default_activation_favours_near_and_rare_words():
    spreader = Spreader(TOY, Settings(decay=0.5, damping=20.0))
    strength = 1 / sqrt(4) / (1 + 20 * 5 / 100)
    found = spreader.activate(spreader.inputs([[(4, "c")]])).toarray()[0]
    assert found == pytest.approx(strength * np.array([1 / sqrt(17), 0, 0.4, 4 / sqrt(17)]))


def test_similarity_is_the_share_of_the_context_vector_on_the_senses_nodes():
    learner = toy(PAPER, length=3, sense_length=2)
    # The patterns are (3, 3, 1, 0) and (1, 0, 4, 4), so the senses' nodes are a b and c d.
    state = fit(learner, ["w a", "b w", "c w d"], [0, 0, 1])
    # (1, 6, 2, 4) is cut to b, d and c, which sum to 12.
    assert judge(learner, state, ["a a w c"]).scores[0] == pytest.approx([6 / 12, 6 / 12])
    # (4, 3, 1, 4) is cut to a, d and b.
    opinion = judge(learner, state, ["a b w c"])
    assert opinion.scores[0] == pytest.approx([7 / 11, 4 / 11])
    assert opinion.confidence[0] == pytest.approx(np.tanh(3 / 11 / 0.2))
    assert learner.explain(state, learner.describe(state, uses(["a b w c"], "w")), 0) == ["a", "b"]


def test_the_window_is_fifty_words_each_side():
    learner = toy(PAPER)
    state = fit(learner, ["w b", "w d"], [0, 1])
    texts = [f"b {'the ' * n}w" for n in (49, 50)] + [f"w {'the ' * n}d" for n in (49, 50)]
    assert judge(learner, state, texts).scores.tolist() == [[1, 0], [0, 0], [0, 1], [0, 0]]


def test_the_earlier_variant_measures_the_distance_to_definitions():
    learner = toy(EARLIER)
    state = fit(learner, ["w c"], [0], ["a", "d", ""])
    context, first, second = np.array([[0, 3, 5, 0], [0, 3, 1, 0], [0, 0, 4, 0]])
    distances = [np.linalg.norm(context / sqrt(34) - v) for v in (first / sqrt(10), second / 4)]
    expected = [-distances[0], -distances[1], -sqrt(2)]
    assert judge(learner, state, ["a w d"]).scores[0] == pytest.approx(expected)


def test_unlabelled_uses_teach_a_sense_new_words():
    learner = toy(Settings())
    alone = fit(learner, ["w b"], [0])
    taught = fit(learner, ["w b", "b w d", "b w d"], [0, UNLABELLED, UNLABELLED])
    assert judge(learner, alone, ["w d"]).confidence[0] == 0
    assert judge(learner, taught, ["w d"]).scores[0, 0] > 0.1


def test_blending_adds_weights_and_nodes():
    other = Network(10, ["e", "b", "a"], np.array([1, 2, 3]), TOY.links[:3, :3])
    both = blend(TOY, other)
    assert (both.words, both.frequencies.tolist()) == (110, [13, 7, 5, 1, 1])
    added = {"eb": 3, "be": 3, "ea": 1, "ae": 1}
    assert table(both.terms, both.links) == table(TOY.terms, TOY.links) | added
    assert (blend(TOY, TOY).links != 2 * TOY.links).nnz == 0


def test_packing_keeps_a_sixteenth_of_a_bit(tmp_path):
    network = build(count(CORPUS, SPACES, 1), UNCUT)
    write_packed(network, tmp_path)
    again = read_packed(tmp_path)
    assert (again.words, again.terms) == (16, ["a", "b", "c", "d"])
    assert table(again.terms, again.links) == pytest.approx(links(UNCUT), abs=1 / 16)


def test_the_embedded_paper_network_has_the_published_shape():
    network = read_packed(NETWORKS / "paper")
    assert len(network.terms) == 1845
    assert network.frequencies.min() > 60
    assert set(np.diff(network.links.indptr)) == {100}


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_embedded_networks_tell_cranes_apart(english, preset):
    learner = NetworkLearner.create(PRESETS[preset], english, Sources())
    state = fit(learner, CRANES, [0, 0, 1, 1], word="crane")
    texts = ["Workers used a crane to load the containers.", "A crane and a bird ate fish."]
    assert learner.shared == {}
    assert judge(learner, state, texts, "crane").scores.argmax(axis=1).tolist() == [0, 1]


def test_definitions_alone_are_enough(english):
    learner = NetworkLearner(Settings(), english, {})
    state = fit(learner, [], [], ["a machine that lifts heavy loads", "a large wading bird"])
    assert judge(learner, state, NEW_CRANES, "crane").scores.argmax(axis=1).tolist() == [0, 1]


def test_a_corpus_adds_its_words_to_the_embedded_network(english, tmp_path):
    corpus = ["The zorblat lifted steel beams.", "The quux waded through the marsh."] * 5
    learner = NetworkLearner.create(Settings(), english, Sources(lambda: corpus))
    state = fit(learner, CRANES, [0, 0, 1, 1], word="crane")
    np.savez(tmp_path / "shared.npz", **learner.shared)
    np.savez(tmp_path / "state.npz", **state)
    shared, state = (dict(np.load(tmp_path / f"{name}.npz")) for name in ("shared", "state"))
    learner = NetworkLearner(Settings(**asdict(learner.settings)), english, shared)
    opinion = judge(
        learner, state, ["A crane, a zorblat.", "A crane, a quux.", *NEW_CRANES], "crane"
    )
    assert opinion.scores.argmax(axis=1).tolist() == [0, 1, 0, 1]


def test_the_papers_network_comes_from_a_corpus_with_enough_nodes(english):
    sources = Sources(lambda: ["steel beams", "marsh frogs"] * 61)
    assert NetworkLearner.create(PAPER, english, sources).shared == {}
    learner = NetworkLearner.create(replace(PAPER, length=4), english, sources)
    state = fit(learner, CRANES, [0, 0, 1, 1], word="crane")
    opinion = judge(learner, state, ["A crane and frogs.", "A crane and a bird."], "crane")
    assert opinion.scores.tolist() == [[0, 1], [0, 0]]


def test_a_row_does_not_depend_on_the_other_uses(english):
    learner = NetworkLearner(Settings(), english, {})
    all_uses = uses(CRANES, "crane")
    state = learner.study(all_uses)
    together = learner.describe(state, all_uses)
    assert together.dtype == np.float32
    assert (together[[2]] != learner.describe(state, all_uses[2:3])).nnz == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("corpus", [None, list, lambda: ["", "the", "one"]])
@pytest.mark.parametrize("is_english", [True, False])
def test_it_abstains_without_evidence(english, preset, corpus, is_english):
    language = english if is_english else SPACES
    learner = NetworkLearner.create(PRESETS[preset], language, Sources(corpus))
    texts = ["crane bird", "crane", "crane fish"]
    state = fit(learner, texts, [0, 1, UNLABELLED], ["bird", "", ""], "crane")
    rows = learner.describe(state, uses(["the crane xqzzy"], "crane"))
    opinion = learner.judge(state, rows)
    assert opinion.scores.shape == (1, 3)
    assert np.isfinite(opinion.scores).all()
    assert opinion.confidence.tolist() == [0]
    assert learner.explain(state, rows, 0) == []
    assert judge(learner, state, []).scores.shape == (0, 3)
