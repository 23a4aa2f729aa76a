import shutil
import subprocess
import sys
from itertools import count, islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme

spacy = pytest.importorskip("spacy")
from spacy.matcher import Matcher  # noqa: E402
from spacy.tokens import Doc, DocBin  # noqa: E402

EXAMPLES = Path(__file__).parent.parent / "examples"
RIVER, SLOPE = "We had a picnic on the bank of the river.", "bank%1:17:01::"
APPLES = ["Apple unveiled a new phone.", "She baked an apple with cinnamon."]


def pipeline(language="en", **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("polyseme", config=config)
    return nlp


def senses(doc):
    return {token.text: token._.sense for token in doc if token._.sense}


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    polyseme.learn(EXAMPLES / "examples.csv").save(folder)
    return folder


def test_tokens_have_the_librarys_results(nlp, tagger):
    doc = nlp(RIVER)
    assert doc[6]._.sense == SLOPE
    assert doc[6]._.sense_record["label"] == "bank (slope)"
    assert doc[5]._.sense is doc[5]._.sense_confidence is doc[5]._.sense_record is None
    found = [(s.text, s.label_, s._.sense_confidence) for s in doc.spans["polyseme"]]
    assert found == [(word.text, word.sense, word.confidence) for word in tagger.tag(RIVER)]


def test_multiwords_and_hyphens(nlp):
    doc = nlp("My mother-in-law didn't eat the ice cream.")
    spans = doc.spans["polyseme_multiwords"]
    assert [(span.text, span._.sense) for span in spans] == [
        ("mother-in-law", "mother-in-law%1:18:00::"),
        ("ice cream", "ice_cream%1:13:00::"),
    ]
    assert all(token._.sense == span.label_ for span in spans for token in span)
    assert not {"did", "n't"} & senses(doc).keys()


def test_a_token_of_several_words_has_no_one_sense(nlp):
    doc = nlp(Doc(nlp.vocab, ["We", "sat", "on", "the muddy bank", "of", "the river."]))
    assert doc[3]._.sense is None
    assert doc[5]._.sense == "river%1:17:00::"
    inside = [span._.sense_record["text"] for span in doc.spans["polyseme"] if span.start == 3]
    assert inside == ["muddy", "bank"]


def test_senses_outlast_a_later_merge(nlp):
    doc = nlp(RIVER)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert senses(doc)["bank"] == SLOPE


@given(st.lists(st.sampled_from([*"-/ \n😀", " ", "bank", "ice cream", "can't", "U.S.", "'s"])))
def test_every_word_has_a_span_that_covers_it(nlp, tagger, pieces):
    doc = nlp("".join(pieces))
    words = [word for word in tagger.tag(doc.text) if word.sense]
    for span, word in zip(doc.spans["polyseme"], words, strict=True):
        assert span.start_char <= word.start < word.end <= span.end_char
        assert span.label_ == word.sense


def test_options():
    doc = pipeline(min_confidence=1.0, top=2, explain=True)(RIVER)
    record = doc[6]._.sense_record
    assert doc[6]._.sense is None
    assert [each["sense"] for each in record["alternatives"]] == [SLOPE, "bank%1:17:00::"]
    assert record["votes"][0]["sense"] == SLOPE
    with pytest.raises(polyseme.InputError, match="top must be"):
        pipeline(top=0)


def test_matcher(nlp):
    matcher = Matcher(nlp.vocab)
    matcher.add("slope", [[{"_": {"sense": {"IN": [SLOPE]}}}]])
    assert [span.text for span in matcher(nlp(RIVER), as_spans=True)] == ["bank"]


def test_pipe_streams_with_contexts(nlp):
    endless = ((RIVER * (i % 2), i) for i in count())
    first = islice(nlp.pipe(endless, as_tuples=True, batch_size=3), 4)
    found = [(i, senses(doc).get("bank")) for doc, i in first]
    assert found == [(0, None), (1, SLOPE), (2, None), (3, SLOPE)]


def test_only_the_document_at_fault_goes_to_the_error_handler(monkeypatch):
    nlp, failed, texts = pipeline(), [], [RIVER, "Too long. " * 9, RIVER]
    monkeypatch.setattr("polyseme.results.MAX_CHARACTERS", 50)
    with pytest.raises(polyseme.InputError, match="at most 50"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(lambda name, _, docs, error: failed.append((name, docs[0].text)))
    assert [doc[6]._.sense for doc in nlp.pipe(texts)] == [SLOPE, SLOPE]
    assert failed == [("polyseme", texts[1])]


@pytest.mark.parametrize("user_data", [False, True])
def test_docbin(nlp, user_data):
    doc = nlp(RIVER + " I ate ice cream.")
    data = DocBin(docs=[doc], store_user_data=user_data).to_bytes()
    (copy,) = DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab)
    assert copy[6]._.sense == SLOPE
    assert [t._.sense_record for t in copy] == [t._.sense_record for t in doc]
    assert copy.spans["polyseme_multiwords"][0].label_ == "ice_cream%1:13:00::"


def test_joined_docs_keep_their_senses(nlp):
    joined = Doc.from_docs([nlp("Hello."), nlp(RIVER)])
    assert senses(joined)["bank"] == SLOPE


def test_a_saved_pipeline_carries_its_model(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "model")
    nlp = pipeline(model=str(folder))
    shutil.rmtree(folder)
    nlp.to_disk(tmp_path / "pipeline")
    for copy in spacy.load(tmp_path / "pipeline"), pipeline().from_bytes(nlp.to_bytes()):
        assert list(map(senses, copy.pipe(APPLES))) == [{"Apple": "company"}, {"apple": "fruit"}]


def test_a_saved_pipeline_with_the_embedded_model(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(RIVER)[6]._.sense == SLOPE


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(polyseme.ModelError, match="no such model folder"):
        pipeline(model=str(tmp_path / "absent"))(RIVER)


def test_a_later_component_overrides_an_earlier_one(model):
    nlp = pipeline()
    nlp.add_pipe("polyseme", "mine", config={"model": str(model)})
    found = senses(nlp("She ate an apple by the river."))
    assert (found["apple"], found["river"]) == ("fruit", "river%1:17:00::")


def test_chinese(tmp_path):
    polyseme.learn(EXAMPLES / "examples-zh.csv", language="zh").save(tmp_path)
    doc = pipeline("zh", model=str(tmp_path))("我想吃一个又甜又脆的苹果。苹果发布了新手机。")
    assert [(s.text, s[0]._.sense) for s in doc.spans["polyseme"]] == [
        ("苹果", "水果"),
        ("苹果", "公司"),
    ]


USERS_SCRIPT = f"""
import multiprocessing, shutil, sys
import spacy
from spacy.tokens import Token

if __name__ == "__main__":
    nlp = spacy.blank("en")
    assert "onnxruntime" not in sys.modules and not Token.has_extension("sense")
    nlp.add_pipe("polyseme")
    nlp.add_pipe("polyseme", "mine", config={{"model": "model"}})
    shutil.rmtree("model")
    texts = [{RIVER!r}, {APPLES[0]!r}] * 3
    list(nlp.pipe(texts))  # threads have run before the fork
    for method in {{"fork", "spawn"}} & set(multiprocessing.get_all_start_methods()):
        multiprocessing.set_start_method(method, force=True)
        docs = nlp.pipe(texts, n_process=2, batch_size=2)
        found = [t._.sense for doc in docs for t in doc if t.text in ("bank", "Apple")]
        assert found == [{SLOPE!r}, "company"] * 3, (method, found)
"""


def test_the_entry_point_and_several_processes(model, tmp_path):
    shutil.copytree(model, tmp_path / "model")
    (tmp_path / "script.py").write_text(USERS_SCRIPT)
    subprocess.run([sys.executable, "script.py"], cwd=tmp_path, check=True, timeout=300)
