"""Senses as the synsets of NLTK and of wn, each given a WordNet of one word."""

import nltk
import pytest
import wn
from nltk.corpus.reader import WordNetCorpusReader

from polyseme import PolysemeError

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">
<LexicalResource xmlns:dc="http://purl.org/dc/elements/1.1/">
<Lexicon id="toy" label="Toy" language="en" email="" license="" version="1">
<LexicalEntry id="toy-bank"><Lemma writtenForm="bank" partOfSpeech="n"/>
<Sense id="toy-bank-1" synset="toy-shore"/></LexicalEntry>
<Synset id="toy-shore" ili="i85041" partOfSpeech="n"/>
</Lexicon></LexicalResource>"""


def test_to_wn(tagger, tmp_path, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    (tmp_path / "toy.xml").write_text(LMF)
    wn.add(tmp_path / "toy.xml", progress_handler=None)
    shore, lender = tagger.senses("bank")[:2]
    assert shore.to_wn().id == shore.to_wn("toy:1").id == "toy-shore"
    with pytest.raises(PolysemeError, match="no synset for bank%1:14:00::"):
        lender.to_wn()


@pytest.mark.filterwarnings("ignore:The multilingual functions")
def test_to_nltk(tagger, tmp_path, monkeypatch):
    for name in WordNetCorpusReader._FILES:
        (tmp_path / name).touch()
    (tmp_path / "lexnames").write_text("".join(f"{i} class{i} 1\n" for i in range(18)))
    (tmp_path / "index.noun").write_text("bank n 1 0 1 0 09213565\n")
    (tmp_path / "data.noun").write_text(" " * 9213565 + "09213565 17 n 01 bank 1 000 | a shore\n")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(WordNetCorpusReader, "map_wn", lambda *_: None)
    monkeypatch.setattr(nltk.corpus, "wordnet", WordNetCorpusReader(str(tmp_path), None))
    assert tagger.senses("bank")[0].to_nltk().name() == "bank.n.01"
