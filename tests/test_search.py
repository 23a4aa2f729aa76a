"""Finding a few words in much text gives just what reading all of it gives."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.inventory.vocabulary import TaughtWord, Vocabulary
from polyseme.language import open_language
from polyseme.learning import corpus
from polyseme.spotting.search import Search
from polyseme.text.passages import passages
from polyseme.text.skipping import passages_at
from polyseme.text.tokens import tokenize

WORDS = [TaughtWord("crane"), TaughtWord("goose"), TaughtWord("hot dog"), TaughtWord("苹果")]
FORMS = ["Cranes", "(CRANE's)", "geese", "sea-crane", "cr\u00adane", "hot\ndogs", "吃苹果。苹果"]
ENDS = [". ", ".\n", " . ", "\n\n", '!" ', "?A", " F. ", " F . The ", " Mr. ", "; ", "。", "\f"]


def prose(seed):
    """Sentences of every length, with awkward ends."""
    draw, parts = Random(seed), []
    for _ in range(150):
        parts += draw.choices(["a ", "we ", "The ", "it, ", "x@y "], k=draw.randrange(70))
        parts += [draw.choice(FORMS)] * (draw.random() < 0.03) + [draw.choice(ENDS)]
    return "".join(parts)


@pytest.mark.parametrize("code", ["en", "es"])
@settings(max_examples=15, deadline=None)
@given(st.integers(), st.text())
def test_no_passage_with_a_taught_word_is_missed_or_changed(code, seed, noise):
    vocabulary, text = Vocabulary(WORDS, open_language(code)), noise + prose(seed) + noise

    def taught(found):
        return [(p.tokens, p.sentence_starts) for p in found if any(vocabulary.matches(p.tokens))]

    whole = passages(text, vocabulary.language.tokenize)
    assert taught(Search(vocabulary).passages(text)) == taught(whole)


def test_the_text_between_is_not_tokenised():
    text, read = ("We saw " + "more and " * 20 + "more. ") * 2000 + "A crane.", []

    def counting(piece):
        for token in tokenize(piece):
            read.append(token)
            yield token

    (passage,) = passages_at(text, [(len(text) - 6, len(text) - 1)], counting)
    assert passage.tokens[-2].text == "crane" and len(read) < 1000


def test_a_corpus_reads_a_long_text_in_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_CHARACTERS", 20)
    texts = {
        "a.jsonl": '{"text": "A."}',
        "b.txt": "A crane flew over\nthe marsh.\nB",
        "c.csv": "text\nC",
    }
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())
    done = []
    files = corpus.Documents(sorted(tmp_path.iterdir()), progress=done.append)
    assert list(corpus.corpus_reader(files)()) == [
        "A.",
        "A crane flew over\nthe marsh.\n",
        "B",
        "C",
    ]
    assert done == sorted(done) and done[-1] == sum(map(len, texts.values()))
