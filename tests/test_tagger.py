import itertools
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme
from polyseme import Document, InputError, Target

RIVER = "We had a picnic on the bank of the river."
PIECES = [
    "bank",
    "Hot",
    "dog",
    "took",
    "place",
    "U.S.",
    "n't",
    "’s",
    "café",
    "🙂",
    "\ud83d",
    "İ",
    "ﬁsh",
]
GAPS = [" ", "  ", "\r\n", "\n\n", "-", "_", ". ", ", ", "“", "\u00a0", "\u200b", "\u0301"]
texts = st.lists(st.sampled_from(PIECES + GAPS) | st.text(max_size=3), max_size=150).map("".join)


def test_a_result_describes_its_sense(tagger):
    word = tagger.tag(RIVER)[-2]
    assert (word.text, word.lemma, word.pos, word.sense) == ("bank", "bank", "n", "bank%1:17:01::")
    assert vars(word.sense) == {
        "lemma": "bank",
        "pos": "n",
        "label": "bank (slope)",
        "definition": None,
        "synset": "09213565-n",
        "wordnet": "3.0",
        "ili": "i85041",
        "lexname": "noun.object",
    }
    assert word.confidence > 0.8
    assert word.alternatives[0].sense == "bank%1:17:00::"
    assert pickle.loads(pickle.dumps(word)).sense.label == "bank (slope)"


@given(texts)
def test_words_are_ordered_spans_of_the_text(tagger, text):
    words = tagger.tag(text, top=100)
    assert all(a.end <= b.start for a, b in itertools.pairwise(words))
    for word in words:
        assert word.text == text[word.start : word.end] == word.text.strip()
        ranking = [word.confidence, *(other.confidence for other in word.alternatives)]
        assert ranking == sorted(ranking, reverse=True)
        assert 0 < sum(ranking) < 1.01


@given(texts.filter(bool), st.data())
def test_each_target_gets_one_word_in_order(tagger, text, data):
    bounds = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = data.draw(st.lists(bounds, max_size=6))
    lemma = data.draw(st.sampled_from([None, "bank", "?"]))
    words = tagger.tag(text, [Target(*span, lemma) for span in spans])
    assert [[word.start, word.end] for word in words] == spans
    assert all((word.sense is None) != (word.reason is None) for word in words)


@pytest.mark.parametrize(
    ("target", "sense"),
    [
        (Target(23, 27), "bank%1:17:01::"),
        (Target(23, 27, "Bank"), "bank%1:17:01::"),
        (Target(23, 27, "river bank", "n"), None),
        (Target(23, 27, "riverbank", "n"), "riverbank%1:17:00::"),
        (Target(35, 40, pos="v"), None),
    ],
)
def test_a_target_names_its_entry(tagger, target, sense):
    (word,) = tagger.tag(RIVER, [target])
    assert word.sense == sense
    assert sense or "no senses for" in word.reason


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ({"start": 0, "end": 99}, "outside the text"),
        ({"start": -1, "end": 2}, "outside the text"),
        ({"start": 2, "end": 2}, "end after it starts"),
        ({"start": "0", "end": 2}, "whole number"),
        ({"start": 0, "end": 2, "pos": "x"}, "n, v, a, r"),
        ({"start": 0}, '"end"'),
    ],
)
def test_bad_targets(tagger, target, message):
    with pytest.raises(InputError, match=message):
        tagger.tag(RIVER, [target])


def test_min_confidence_abstains_and_keeps_the_ranking(tagger):
    text = "We fished from the bank, then paid the cheque into the bank."
    pairs = list(zip(tagger.tag(text), tagger.tag(text, min_confidence=0.8), strict=True))
    assert {wary.sense is None for _, wary in pairs} == {True, False}
    for word, wary in pairs:
        assert wary.sense == (word.sense if word.confidence >= 0.8 else None)
        assert wary.sense or (wary.alternatives[0].sense == word.sense and "0.8" in wary.reason)


@pytest.mark.parametrize("filler", ["The cat slept. ", "cat ", "zxqvjkwpfzxqvjkwpfzxqv ", "x"])
def test_nothing_is_truncated(tagger, filler):
    text = filler * 700 + " and a piano"
    words = tagger.tag(text)
    assert (words[-1].sense, words[-1].end) == ("piano%1:06:00::", len(text))
    assert sum(word.text == "cat" for word in words) == text.count("cat")


def test_a_result_depends_on_its_document_alone(tagger):
    documents = [RIVER * 20, "", "The bank approved her loan.", "?!", "A bat flew out of the cave."]
    alone = list(map(polyseme.load(workers=1).tag, documents))
    assert alone[1] == []
    assert list(tagger.pipe(documents)) == alone
    assert list(tagger.pipe(reversed(documents))) == alone[::-1]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(polyseme.load().tag, documents * 4)) == alone * 4


def test_pipe_is_lazy(tagger):
    endless = itertools.cycle([RIVER, Document(RIVER, [Target(35, 40)])])
    first, second = itertools.islice(tagger.pipe(endless), 2)
    assert second[0].sense == first[-1].sense == "river%1:17:00::"


def test_stream_keeps_the_words_left_unread(tagger):
    results = tagger.stream([RIVER * 30, "A piano."])
    assert [next(words).lemma for _, words in results] == ["have", "piano"]
    assert [list(words) for _, words in list(tagger.stream([RIVER] * 2))] == [tagger.tag(RIVER)] * 2


def test_a_document_takes_targets_as_tag_does(tagger):
    document = Document(RIVER, iter([{"Start": 35.0, "End": 40}]))
    assert next(tagger.pipe([document]))[0].sense == "river%1:17:00::"


def test_pipe_refuses_a_single_string(tagger):
    with pytest.raises(InputError, match="use tag"):
        tagger.pipe(RIVER)


def test_import_and_help_load_no_model():
    script = """
import sys
from polyseme.cli import app
app(["--help"], standalone_mode=False)
assert not {"onnxruntime", "tokenizers", "torch"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr, done.stdout[:6]) == (0, "", "Usage:")
