import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.induction.discovery import discover
from polyseme.language import open_language
from polyseme.learning.learners import learner_class
from polyseme.methods.clustering import by_size, merged
from polyseme.methods.learner import Sources
from polyseme.uses import use_at

BIRD = """A tall _ waded through the marsh, hunting frogs with its long beak.
The _ spread its grey wings and flew over the wetland.
We watched a young _ feeding among the reeds with other birds.
Each spring the female _ lays two eggs in a nest in the marsh.
An injured _ with broken wings was nursed by bird lovers.
The rare _ migrates south with its flock to winter in the wetland.
A fox crept towards the nesting _ and her chicks in the reeds.
Its white feathers make this _ easy to tell from a heron or other birds.
The male _ dances and flaps his wings to attract a mate.
One _ stood in the shallow marsh, preening its feathers with its beak.
Hunters nearly wiped out the wild _ for its eggs and feathers.
At dawn a lone _ called from its nest, and the flock flew off.
The hungry _ caught a fish in its beak and fed its chicks.
Like most wading birds, the adult _ eats frogs, fish and insects."""
MACHINE = """A tower _ lifted steel beams onto the building site.
The operator swung the _ round and lowered the concrete load.
Workers hired a mobile _ to hoist the steel girders.
At the dock a gantry _ unloads heavy containers from ships.
The cable of the _ snapped and its load fell on the construction site.
Engineers inspected the hydraulic _ before it lifted forty tons.
A diesel _ hoisted concrete blocks for the construction workers.
The builders dismantled their _ once the steel roof was on the building.
This floating _ can lift containers of sixty tons at the dock.
He works as the operator of a heavy _ on a construction site.
The truck carries a small _ with a steel cable and hook to hoist its load.
A second _ was erected by the engineers to lift concrete panels."""
BIRDS, MACHINES = BIRD.split("\n"), MACHINE.split("\n")
TWO_SENSES = [0] * len(BIRDS) + [1] * len(MACHINES)
METHODS = ["encoder", "word-space"]


@pytest.fixture(scope="module")
def find():
    english = open_language()

    def find(texts, word="crane", method="encoder", senses=None, forms=None):
        kind, uses = learner_class(method), []
        for number, text in enumerate(texts):
            form, start = forms[number % len(forms)] if forms else word, text.index("_")
            uses.append(use_at(text.replace("_", form), start, start + len(form)))
        learner = kind.create(kind.presets["default"], english, Sources())
        return discover(uses, word, learner, english, senses)

    return find


@pytest.mark.parametrize("word", ["crane", "zorbel", "Zorbel", "KRN"])
def test_finds_two_senses_whether_or_not_wordnet_lists_the_word(find, word):
    assert find(BIRDS + MACHINES, word).labels.tolist() == TWO_SENSES


def test_finds_a_sense_that_wordnet_lacks_beside_one_that_it_lists(find):
    assert find(BIRDS + MACHINES, "stork").labels.tolist() == TWO_SENSES


def test_word_space_finds_two_senses(find):
    assert find(BIRDS + MACHINES, method="word-space").labels.tolist() == TWO_SENSES


def test_word_space_tells_senses_by_the_words_beside_them(find):
    # No two contexts share a term, and function words are none.
    frames = "a{0} b{0} to _ up c{0}", "a{0} b{0} the _ of c{0}"
    names = ["".join(pair) for pair in itertools.product("klmnp", "qrstvwxz")]
    texts = [frames[number // 20].format(name) for number, name in enumerate(names)]
    labels = find(texts, method="word-space", senses=2).labels.tolist()
    assert labels == [labels[0]] * 20 + [1 - labels[0]] * 20


def test_a_small_far_sense_stands_beside_a_large_one(find):
    assert find(BIRDS + MACHINES[:4]).labels.tolist() == TWO_SENSES[: len(BIRDS) + 4]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("texts", [BIRDS, MACHINES])
def test_one_sense_stays_whole(find, texts, method):
    assert not find(texts, method=method).labels.any()


@pytest.mark.parametrize("word", ["crane", "zorbel"])
def test_inflection_and_case_make_no_sense(find, word):
    for other in word + "s", word.title(), word.upper():
        assert not find(BIRDS, word, forms=[word, other]).labels.any()
        assert find(BIRDS + MACHINES, word, forms=[word, other]).labels.tolist() == TWO_SENSES


@pytest.mark.parametrize("method", METHODS)
def test_boilerplate_makes_no_sense(find, method):
    towns = "Leeds York Bath Hull Derby Ely".split()
    notices = [
        f"Copyright {year} by _ Press, all rights reserved, printed in {town}."
        for year in range(2001, 2006)
        for town in towns
    ]
    assert not find(BIRDS + notices, method=method).labels.any()


def test_copies_go_with_their_original_and_count_towards_its_size(find):
    labels = find(BIRDS + MACHINES + MACHINES[:1] * 20).labels.tolist()
    assert labels == [1] * len(BIRDS) + [0] * (len(MACHINES) + 20)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("texts", [BIRDS, BIRDS[:1] * 10, ["_"] * 10, ["It is a _.", "My _"] * 5])
@pytest.mark.parametrize("senses", [None, 1, 3, 10])
def test_gives_the_count_asked_for_and_unit_vectors(find, texts, method, senses):
    labels, vectors = find(texts, method=method, senses=senses)
    sizes = np.bincount(labels).tolist()
    assert len(sizes) == (senses or 1)
    assert sizes == sorted(sizes, reverse=True) and all(sizes)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(np.ones(len(texts)), abs=1e-4)


def test_order_does_not_matter(find):
    order = random.Random(0).sample(range(len(TWO_SENSES)), len(TWO_SENSES))
    labels = find([(BIRDS + MACHINES)[i] for i in order]).labels
    assert labels.tolist() == [TWO_SENSES[i] for i in order]


def test_merging_stops_where_all_are_apart():
    places = np.array([0.0, 9.0, 0.5, 9.2, 20.0])

    def apart(labels):
        centres = np.bincount(labels, places) / np.bincount(labels)
        return np.abs(centres[:, None] - centres) - 1

    assert merged(np.arange(5), apart).tolist() == [0, 1, 0, 1, 2]
    assert merged(np.arange(5), apart, 2).tolist() == [0, 0, 0, 0, 1]
    assert merged(np.arange(5), apart, 4).tolist() == [0, 1, 2, 1, 3]


@given(st.lists(st.integers(0, 5), min_size=1))
def test_numbering_by_size_keeps_the_clusters(labels):
    labels = np.array(labels)
    numbered = by_size(labels)
    assert ((numbered[:, None] == numbered) == (labels[:, None] == labels)).all()
    assert (np.diff(np.bincount(numbered)) <= 0).all()
