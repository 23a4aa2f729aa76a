import csv
import json
import tracemalloc
from html.parser import HTMLParser
from importlib import import_module
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme
from polyseme import InputError
from polyseme.formats.examples import read_examples
from polyseme.formats.export import write_examples
from polyseme.induction import excerpts, reading
from polyseme.inventory.vocabulary import TaughtWord, Vocabulary
from polyseme.language import open_language
from polyseme.uses import use_at

CORPUS = Path(__file__).parent.parent / "examples/cranes.txt"
LINES = CORPUS.read_text("utf-8").splitlines()
BIRDS = LINES[1:24:2]
MACHINES = [line for line in LINES if line not in BIRDS]
BIRD, MACHINE = "The cranes nested in the marsh.", "The crane lifted steel onto the roof."
LABELS = [("crane", "bird", BIRD), ("crane", "machine", MACHINE)]
CRANE = Vocabulary([TaughtWord("crane")], open_language())
SUFFIXES = [".csv", ".tsv", ".xlsx", ".jsonl"]


@pytest.fixture(scope="module")
def cranes():
    return polyseme.induce("crane", CORPUS, senses=2)


def senses(tagger, *texts):
    return [word.sense for text in texts for word in tagger.tag(text)]


def shares(induced):
    return {cluster.name: cluster.occurrences for cluster in induced.clusters}


def test_each_sense_is_described(cranes):
    machine, bird = cranes.clusters
    assert (machine.share, bird.share, cranes.exact) == (16 / 28, 12 / 28, True)
    assert (machine.wordnet, bird.wordnet) == ("crane%1:06:00::", "crane%1:05:00::")
    assert "lift" in machine.words and "marsh" in bird.words and "crane" not in bird.words
    assert len(set(bird.sentences) & set(BIRDS)) == len(set(machine.sentences) & set(MACHINES)) == 3


@pytest.mark.parametrize("method", ["encoder", "word-space"])
def test_tags_on_the_corpus_are_its_clusters(method, tmp_path):
    induced = polyseme.induce("crane", CORPUS, senses=2, method=method)
    induced.export(tmp_path / "a.jsonl")
    clusters = {row.text: row.sense for row in read_examples(tmp_path / "a.jsonl")}
    words = induced.tag("\n".join(LINES))
    assert [word.sense for word in words] == [clusters[line] for line in LINES]
    assert induced.tag("I saw a crane.")[0].confidence < 0.95


def test_an_iterator_and_an_inflected_word_give_the_same(cranes):
    assert polyseme.induce("Cranes", iter(LINES), senses=2).clusters == cranes.clusters


@pytest.mark.parametrize(
    ("given", "written", "word"),
    [
        ("cranes", "crane", "crane"),
        ("Hot Dogs", "hot dog", "hot dog"),
        ("CDs", "CD", "CD"),
        ("glasses", "glasses", "glasses"),
        ("kubernetes", "Kubernetes", "kubernetes"),
        ("selfies", "selfie", "selfies"),
        ("iOS", "iOS", "iOS"),
    ],
)
def test_the_headword(given, written, word):
    induced = polyseme.induce(given, [f"I like the {written} a lot."] * 10, method="word-space")
    assert (induced.word, induced.occurrences) == (word, 10)


def test_a_shared_topic_does_not_give_two_clusters_one_wordnet_sense():
    news = CORPUS.with_name("news.txt").read_text("utf-8").splitlines()
    shares, supplies = polyseme.induce("stock", news, senses=2).clusters
    assert (shares.wordnet, supplies.wordnet) == ("stock%1:21:00::", "stock%1:21:01::")


def test_markup_and_stubs_do_not_describe_a_sense():
    texts = [f"&lt;AP&gt; {line}" for line in BIRDS] + ["A crane.", "The cranes."]
    (cluster,) = polyseme.induce("crane", texts, senses=1).clusters
    assert not {"lt", "gt"} & set(cluster.words)
    assert all(sentence.startswith("&lt;") for sentence in cluster.sentences)


@pytest.mark.parametrize("method", ["encoder", "word-space"])
def test_one_sense_is_a_model(method, tmp_path):
    polyseme.induce("crane", BIRDS, senses=1, method=method).save(tmp_path / "m")
    loaded = polyseme.load(tmp_path / "m")
    assert senses(loaded, BIRD) == ["crane_1"]
    assert "marsh" in loaded.clusters[0].words


def test_a_sense_that_wordnet_lacks():
    firm = ["shares rose", "hired engineers", "sued Samsung", "released a laptop", "cut prices"]
    texts = [f"{when}, Apple {news}." for news in firm for when in ("On Monday", "Analysts said")]
    assert polyseme.induce("apple", texts, senses=1).clusters[0].wordnet is None


def test_repeats_count_but_are_shown_once(tmp_path):
    induced = polyseme.induce("crane", LINES + [BIRDS[0]] * 20, senses=2)
    assert shares(induced) == {"crane_1": 32, "crane_2": 16}
    assert len(set(induced.clusters[0].sentences)) == 3
    same = polyseme.induce("crane", [BIRD] * 12)
    same.report(tmp_path / "a.html")
    assert same.clusters[0].sentences == [BIRD]


@pytest.mark.parametrize(
    ("word", "corpus", "options", "message"),
    [
        ("heron", LINES, {}, "'heron' occurs 1 time in"),
        ("stork", LINES, {}, "occurs 0 times"),
        ("CRANE", LINES, {}, "0 times in capitals"),
        ("?", LINES, {}, "not a word"),
        ("crane", LINES, {"senses": 0}, "from 1 to 200"),
        ("crane", LINES, {"senses": 29}, "28 different contexts"),
        ("crane", LINES, {"method": "network"}, "encoder or word-space"),
        ("crane", LINES, {"labels": [("bat", "club", "A bat.")]}, "no example of 'crane'"),
        ("banco", ["El banco de la ciudad no abre los domingos por la tarde."] * 12, {}, "English"),
    ],
)
def test_messages(word, corpus, options, message):
    with pytest.raises(InputError, match=message):
        polyseme.induce(word, corpus, **options)


def test_labels_name_and_merge_clusters():
    each = [("crane", "bird", t) for t in BIRDS] + [("Cranes", "machine", t) for t in MACHINES]
    induced = polyseme.induce("crane", LINES, senses=4, labels=each)
    assert shares(induced) == {"machine": 16, "bird": 12}
    assert senses(induced, BIRD, MACHINE) == ["bird", "machine"]
    assert "clusters were merged" in induced.notes[0]


def test_a_cluster_without_examples_keeps_its_name(cranes):
    named = cranes.label(LABELS[:1])
    assert (list(shares(named)), named.notes) == (
        ["crane_1", "bird"],
        ["no example names 'crane_1'"],
    )


def test_a_sense_that_the_corpus_lacks_names_nothing():
    labels = LABELS + [("crane", "machine", text) for text in MACHINES[:5]]
    induced = polyseme.induce("crane", BIRDS, senses=2, labels=labels)
    assert "bird" in shares(induced) and "machine" not in shares(induced)
    assert "no cluster fits the examples of 'machine'" in induced.notes


def test_a_saved_model_can_be_revised(cranes, tmp_path):
    cranes.save(tmp_path / "m")
    loaded = polyseme.load(tmp_path / "m")
    assert (loaded.clusters, loaded.tag(BIRD)) == (cranes.clusters, cranes.tag(BIRD))
    renamed = loaded.rename("Crane_2", "bird")
    assert senses(renamed, BIRD, MACHINE) == ["bird", "crane_1"]
    assert shares(renamed.merge("bird", "crane_1")) == {"bird": 28}
    assert senses(loaded, BIRD) == ["crane_2"]
    with pytest.raises(InputError, match="merge them"):
        renamed.rename("crane_1", "Bird")
    with pytest.raises(InputError, match="choose crane_1, bird"):
        renamed.merge("bird", "fish")
    with pytest.raises(InputError, match="two different"):
        renamed.merge("bird", "BIRD")


def test_a_model_refits_itself_for_another_encoder(cranes, tmp_path, monkeypatch):
    cranes.save(tmp_path / "m")
    monkeypatch.setattr("polyseme.learning.learned._fingerprints", dict)
    assert polyseme.load(tmp_path / "m").tag(BIRD) == cranes.tag(BIRD)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_learn_reads_an_export(cranes, tmp_path, suffix):
    cranes.label(LABELS).export(file := tmp_path / f"a{suffix}")
    assert {row.text for row in read_examples(file) if row.sense == "bird"} == set(BIRDS)
    assert senses(polyseme.learn(file, method="encoder"), BIRD, MACHINE) == ["bird", "machine"]


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(
    sides=st.tuples(
        *[st.text(st.sampled_from("=+-@\"',;\t\r\n\x0b\0 a.é😀") | st.characters())] * 2
    )
)
def test_exported_offsets_mark_the_word(tmp_path_factory, suffix, sides):
    left, right = sides
    use = use_at(f"{left} crane {right}", len(left) + 1, len(left) + 6)
    text, start, end = excerpts.passage(use)
    record = {"word": "crane", "sense": "=1", "text": text, "start": start, "end": end}
    file = tmp_path_factory.getbasetemp() / f"export{suffix}"
    write_examples(file, list(record), [record])
    (row,) = read_examples(file)
    assert (row.sense, row.text[row.start : row.end]) == ("=1", "crane")
    assert text.endswith(row.text) and not text.removesuffix(row.text).strip("=+-@ ")


def test_exported_text_is_no_formula(tmp_path):
    induced = polyseme.induce("crane", [f"=1+1 {line}" for line in BIRDS], senses=1)
    for suffix in ".csv", ".xlsx":
        induced.rename("crane_1", "@bird").export(tmp_path / f"a{suffix}")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)
    cell = openpyxl.load_workbook(tmp_path / "a.xlsx").active["C2"]
    assert (cell.value[:4], cell.data_type) == ("=1+1", "s")


def test_the_report_is_inert_and_has_every_use(tmp_path):
    markup = '<img src="x" onerror=y></script>$word'
    induced = polyseme.induce("crane", [f"{markup} {line}" for line in LINES], senses=2)
    induced.rename("crane_1", markup).report(tmp_path / "a.html")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed((tmp_path / "a.html").read_text("utf-8"))
    names = [name for name, _ in tags]
    assert [names.count(name) for name in ("circle", "mark", "script", "img")] == [28, 28, 1, 0]
    assert {a["href"] for _, a in tags if "href" in a} <= {f"#{a.get('id')}" for _, a in tags}
    assert all(f"{markup} {line}" in "".join(texts) for line in LINES)


def test_a_large_corpus_is_sampled_then_assigned(tmp_path, monkeypatch):
    monkeypatch.setattr(import_module("polyseme.induction.induce"), "USES_PER_WORD", 40)
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text("".join(json.dumps({"text": text}) + "\n" for text in LINES * 3))
    induced = polyseme.induce("crane", corpus, senses=2, labels=LABELS)
    assert (induced.exact, sum(shares(induced).values())) == (False, 84)
    counted = induced.assign(corpus, tmp_path / "all.jsonl")
    assert (counted.exact, shares(counted)) == (True, {"machine": 48, "bird": 36})
    second = json.loads((tmp_path / "all.jsonl").read_text().splitlines()[1])
    assert (second["sense"], second["source"], second["offset"]) == ("bird", f"{corpus}#2", 4)
    for write in induced.export, induced.report, lambda path: induced.assign(corpus, path):
        with pytest.raises(InputError, match="also an input"):
            write(corpus)


def test_a_text_file_is_read_in_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_BLOCK", 5000)
    text = "\r\n".join(LINES * 400)
    (file := tmp_path / "a.txt").write_bytes(text.encode("utf-8-sig"))
    whole = [make() for make in reading.read_occurrences([text], CRANE)]
    tracemalloc.start()
    blocks = zip(reading.read_occurrences(file, CRANE), whole, strict=True)
    same = all(make()._replace(source="text 1") == expected for make, expected in blocks)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert same and peak < len(text) / 2
    assert {text[offset : offset + 5].lower() for _, _, offset in whole} == {"crane"}


def test_chinese(tmp_path):
    pytest.importorskip("rjieba")
    fruit = [f"{who}在果园里摘了新鲜的苹果，水果很甜。" for who in "我 你 他 她 农民 孩子".split()]
    firm = [f"{when}苹果公司发布了手机和电脑。" for when in "今天 昨天 去年 今年 上周 周一".split()]
    induced = polyseme.induce("苹果", ["\n".join(fruit + firm)], language="zh", senses=2)
    induced.label([("苹果", "水果", "果园的苹果很甜。")]).save(tmp_path / "m")
    tags = senses(polyseme.load(tmp_path / "m"), "\n".join(fruit + firm))
    assert np.array_equal(np.equal(tags, "水果"), [True] * 6 + [False] * 6)
