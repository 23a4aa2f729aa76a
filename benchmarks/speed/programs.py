"""What a user of each library would write: `python programs.py FUNCTION ARGUMENT...`.

Each imports only what it needs, so the peers can run in an environment of their own. A tagger reads
a JSON Lines file of texts, and yields each text's `(start, end, sense)` triples.
"""

import json
import re
import sys
from collections import defaultdict

_WORD = re.compile(r"\w+(?:[-']\w+)*|\S")
_BERT = "google-bert/bert-base-uncased"
_WORDNET_POS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}


def library(documents, model=None):
    import polyseme

    for _, words in polyseme.load(model).stream(_texts(documents)):
        yield [(word.start, word.end, word.sense) for word in words]


def learn(examples, model, corpus=None):
    import polyseme

    polyseme.learn(examples, corpus=corpus).save(model)


def induce(word, corpus, model):
    import polyseme

    polyseme.induce(word, corpus).save(model)


def spacy(documents, model=None):
    import spacy

    nlp = spacy.blank("en")
    nlp.max_length = sys.maxsize
    nlp.add_pipe("polyseme", config={"model": model})
    for doc in nlp.pipe(_texts(documents)):
        yield [(span.start_char, span.end_char, span.label_) for span in doc.spans["polyseme"]]


def search(documents, pattern):
    """The least that finding a word in a corpus can cost in Python."""
    for text in _texts(documents):
        yield [(*found.span(), "1") for found in re.finditer(pattern, text)]


def lesk(documents):
    from nltk import pos_tag, wsd
    from nltk.corpus import wordnet

    def senses(sentence):
        words = _WORD.findall(sentence)
        for word, tag in pos_tag(words):
            pos = _WORDNET_POS.get(tag[:2])
            if lemma := pos and wordnet.morphy(word.lower(), pos):
                yield word, lemma, wsd.lesk(words, lemma, synsets=wordnet.synsets(lemma, pos))

    return (_by_sentence(text, senses) for text in _texts(documents))


def pywsd(documents):
    from pywsd import disambiguate

    def senses(sentence):
        return disambiguate(sentence, keepLemmas=True, prefersNone=True)

    return (_by_sentence(text, senses) for text in _texts(documents))


def bert(documents):
    """The forward pass alone: any tagger that is built on it does more."""
    from polyseme.text.passages import passages

    texts = _texts(documents)
    windows = [t[p.tokens[0].start : p.tokens[-1].end] for t in texts for p in passages(t)]
    for _ in _hidden_states(windows):
        yield []


def bert_centroids(documents, examples):
    """A use gets the sense whose examples' mean vector is nearest."""
    with open(examples) as file:  # noqa: PTH123
        rows = list(map(json.loads, file))
    taught, texts = {row["word"] for row in rows}, [row["text"] for row in rows]
    texts += _texts(documents)
    uses = [next(w for w in _WORD.finditer(text) if w[0] in taught) for text in texts]
    vectors = {}
    for i, states, offsets in _hidden_states(texts):
        inside = (offsets[:, 1] > uses[i].start()) & (offsets[:, 0] < uses[i].end())
        vectors[i] = states[inside].mean(0) / states[inside].mean(0).norm()
    sums = defaultdict(lambda: defaultdict(int))
    for i, row in enumerate(rows):
        sums[row["word"]][row["sense"]] += vectors[i]
    for i, use in list(enumerate(uses))[len(rows) :]:
        cosines = {sense: vectors[i] @ sum / sum.norm() for sense, sum in sums[use[0]].items()}
        yield [(*use.span(), max(cosines, key=cosines.get))]


def _hidden_states(texts):
    """Each text's number, last layer and offsets, computed in batches of 16 of like length."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(_BERT), AutoModel.from_pretrained(_BERT).eval()
    order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
    options = {"padding": True, "truncation": True, "return_offsets_mapping": True}
    for first in range(0, len(order), 16):
        numbers = order[first : first + 16]
        batch = tokenizer([texts[i] for i in numbers], return_tensors="pt", **options)
        offsets = batch.pop("offset_mapping")
        with torch.no_grad():
            states = model(**batch).last_hidden_state
        yield from zip(numbers, states, offsets, strict=True)


def _by_sentence(text, senses):
    """Gives offsets and sense keys to the `(word, lemma, synset)` triples of NLTK and pywsd."""
    from nltk import sent_tokenize

    found, end = [], 0
    for sentence in sent_tokenize(text):
        for word, lemma, synset in senses(sentence):
            if synset and (start := text.find(word, end)) >= 0:
                end, keys = start + len(word), [each.key() for each in synset.lemmas()]
                found.append((start, end, max(keys, key=lambda k: k.startswith(f"{lemma}%"))))
    return found


def _texts(path):
    with open(path) as file:  # noqa: PTH123
        yield from (json.loads(line)["text"] for line in file)


if __name__ == "__main__":
    for triples in globals()[sys.argv[1]](*sys.argv[2:]) or ():
        words = [{"start": start, "end": end, "sense": sense} for start, end, sense in triples]
        print(json.dumps({"words": words}))
