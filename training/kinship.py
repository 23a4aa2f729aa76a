"""Evidence that two senses of a word are shades of one meaning."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfTransformer
from sklearn.preprocessing import MultiLabelBinarizer, normalize

from polyseme.encoder import cosines
from polyseme.inventory.database import SynsetRecord, key_lemma
from polyseme.inventory.wordnet import WordNet
from polyseme.text.tokens import spelling
from training.lexicon import synset_rows

_DERIVED = ("+", "\\", "<", "=")
_ORGANISMS = ("noun.animal", "noun.plant")
_THINGS = (*_ORGANISMS, "noun.artifact", "noun.body", "noun.food", "noun.object", "noun.substance")
_ANCESTORS = 10


class Pairs:
    """Every two senses of each ambiguous entry: entry by entry, in the order of `combinations`."""

    def __init__(self, wordnet: WordNet) -> None:
        words = dict.fromkeys(spelling(key_lemma(key)) for key in wordnet.keys)
        self.entries = [e for word in words for e in wordnet.entries(word) if len(e.senses) > 1]
        self.starts = np.array([entry.senses.start for entry in self.entries])
        self.sizes = np.array([len(entry.senses) for entry in self.entries])
        self.left, self.right, self.entry = np.transpose(
            [(*two, i) for i, e in enumerate(self.entries) for two in combinations(e.senses, 2)]
        )

    def totals(self, values: np.ndarray) -> np.ndarray:
        """For each entry, the sum of a value that every sense of WordNet has."""
        running = np.r_[0, values.cumsum()]
        return running[self.starts + self.sizes] - running[self.starts]


class Kinship:
    """Measures of each pair. `vectors` has a unit row for each synset."""

    def __init__(
        self, wordnet: WordNet, synsets: Sequence[SynsetRecord], vectors: np.ndarray
    ) -> None:
        self._wordnet, self._synsets, self._vectors = wordnet, synsets, vectors
        self.pairs = pairs = Pairs(wordnet)
        self._left, self._right = wordnet.sense_synset[[pairs.left, pairs.right]]
        self._rows = synset_rows(synsets)
        self._itself = sparse.eye_array(len(synsets), dtype=np.float32, format="csr")
        self._step = normalize(self._links(), "l1")
        self._up = self._matrix([row] * (row >= 0) for row in wordnet.synset_hypernym.tolist())
        self.cosine = self._near(vectors)
        self.closeness = np.column_stack([self.cosine, *self._structure(), *self._glosses()])
        """A column for each measure, all higher for kin."""

    def circumstances(self) -> np.ndarray:
        """What makes homonyms likelier, however close the senses: most are nouns for things."""
        pos = np.array([entry.pos for entry in self.pairs.entries])
        of_entry = np.column_stack([np.log(self.pairs.sizes), pos == "n", pos == "v"])
        return np.column_stack([of_entry[self.pairs.entry], self._within(_THINGS).sum(axis=0)])

    def namesakes(self) -> np.ndarray:
        """A name and any other sense, or two distant species: alike, and yet never one meaning."""
        instance = self._links("@i").sum(axis=1) > 0
        proper = self._wordnet.sense_proper
        species = self._within(_ORGANISMS).all(axis=0) & (
            self._shared(self._itself + self._up) == 0
        )
        named = instance[self._left] | instance[self._right]
        return named | species | (proper[self.pairs.left] != proper[self.pairs.right])

    def _structure(self) -> Iterable[np.ndarray]:
        vectors, step, left, right = self._vectors, self._step, self._left, self._right
        # Two senses' vectors are alike for sharing a word. Their neighbours' are not.
        one = step @ vectors
        two = step @ one
        for around in self._up @ vectors, two, step @ (step @ (one + two)):
            yield self._near(around + 0.1 * vectors)
        ancestors = self._itself
        for _ in range(_ANCESTORS):
            ancestors = self._itself + self._up @ ancestors
        yield np.sqrt(self._shared(_weighted(ancestors)))
        yield self._shared(self._links(*_DERIVED)) > 0
        yield self._shared(self._itself + self._links("$")) > 0  # a verb group
        # Regular polysemy: other words have the same two synsets, hypernyms or classes.
        hypernym, lexname = self._wordnet.synset_hypernym, self._wordnet.synset_lexname
        broader = np.where(hypernym < 0, np.arange(len(hypernym)), hypernym)
        yield np.log(_repeats(left, right))
        yield np.log(_repeats(broader[left], broader[right]))
        classes = lexname[[left, right]]
        yield np.log(_repeats(*classes) / np.bincount(classes.ravel())[classes].prod(axis=0))
        yield classes[0] == classes[1]

    def _glosses(self) -> Iterable[np.ndarray]:
        """How alike the words around each sense are, apart from the ambiguous word itself."""
        wordnet, columns = self._wordnet, dict[str, int]()

        @cache
        def column(word: str) -> int | None:
            entry = None if word in ENGLISH_STOP_WORDS else wordnet.commonest(word)
            return columns.setdefault(entry.lemma, len(columns)) if entry else None

        def words(text: str) -> set[int | None]:
            return set(map(column, re.findall("[a-z]{2,}", text.lower()))) - {None}

        texts = [(" ".join(s.words), *s.gloss.partition('"')[::2]) for s in self._synsets]
        parts = [*zip(*texts, strict=True), [entry.lemma for entry in self.pairs.entries]]
        synonyms, definitions, examples, lemmas = (
            self._matrix(rows, len(columns)) for rows in [list(map(words, part)) for part in parts]
        )
        own = lemmas[self.pairs.entry]

        def sides(bags: sparse.csr_array) -> list[sparse.csr_array]:
            return [normalize(bag - bag * own) for bag in (bags[self._left], bags[self._right])]

        described = _weighted(synonyms + definitions)
        around = described + self._step @ described
        left, right = sides(around)
        yield np.sqrt((left * right).sum(axis=1))
        left, right = sides(around + 0.5 * _weighted(examples))
        centred = self._vectors - self._vectors.mean(axis=0)
        for synsets_of_words in _weighted(synonyms).T, described.T:
            word_vectors = normalize(synsets_of_words @ centred)
            yield cosines(normalize(left @ word_vectors), normalize(right @ word_vectors))

    def _links(self, *symbols: str) -> sparse.csr_array:
        """By default, those of every kind."""
        return self._matrix(
            {self._rows[to, pos] for kind, to, pos in s.pointers if kind in symbols or not symbols}
            for s in self._synsets
        )

    def _matrix(self, rows: Iterable[Iterable], width: int | None = None) -> sparse.csr_array:
        ones = MultiLabelBinarizer(classes=range(width or len(self._synsets)), sparse_output=True)
        return sparse.csr_array(ones.fit_transform(rows), dtype=np.float32)

    def _near(self, points: np.ndarray) -> np.ndarray:
        points = normalize(points)
        return cosines(points[self._left], points[self._right])

    def _shared(self, matrix: sparse.csr_array) -> np.ndarray:
        return (matrix[self._left] * matrix[self._right]).sum(axis=1)

    def _within(self, lexnames: Sequence[str]) -> np.ndarray:
        """(2, pairs): whether each of the two senses is in one of these classes."""
        listed = np.isin(self._wordnet.lexnames, lexnames)
        return listed[self._wordnet.synset_lexname[[self._left, self._right]]]


def _weighted(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(TfidfTransformer().fit_transform(counts))


def _repeats(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """How many pairs have the same two values, in either order."""
    pairs = list(map(frozenset, zip(left.tolist(), right.tolist(), strict=True)))
    counts = Counter(pairs)
    return np.array([counts[pair] for pair in pairs])
