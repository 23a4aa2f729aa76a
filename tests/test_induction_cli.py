import shutil
from pathlib import Path

import pytest

import polyseme

EXAMPLES = Path(__file__).parent.parent / "examples"
CORPUS = EXAMPLES / "cranes.txt"


def test_induce_then_revise_and_tag(run, tmp_path):
    (tmp_path / "labels.csv").write_text("word,sense,text\ncrane,bird,Cranes nest in the marsh.\n")
    outputs = "-o", "m", "--report", "m/a.html", "--assign", "all.csv", "--format", "jsonl"
    result = run("induce", "crane", CORPUS, "--senses", 2, "--labels", "labels.csv", *outputs)
    assert [(r["sense"], r["occurrences"], r["wordnet"]["sense"]) for r in result.records] == [
        ("crane_1", 16, "crane%1:06:00::"),
        ("bird", 12, "crane%1:05:00::"),
    ]
    assert result.err == "Note: no example names 'crane_1'\nSaved the model in m\n"
    assert (tmp_path / "all.csv").read_text("utf-8").count(",bird,") == 12
    assert (tmp_path / "m/a.html").read_text("utf-8").count("<circle") == 28

    assert run("clusters", "merge", "m", "bird", "crane_1", "--name", "any", "-o", "one").code == 0
    (record,) = run("clusters", "show", "one", "--format", "jsonl").records
    assert (record["sense"], record["share"]) == ("any", 1)
    text = "--text", "A flock of cranes flew by."
    (record,) = run("tag", "--model", "m", "--format", "jsonl", *text).records
    assert record["words"][0]["sense"] == "bird"
    assert "also an input" in run("clusters", "report", "m", "m/model.json").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["heron", "a.txt"], "'heron' occurs 1 time in the corpus"),
        (["crane", "-"], "'crane' occurs 0 times"),
        (["crane", ".", "--report", "a.txt"], "also an input"),
        (["crane", "a.txt", "--labels", "b.csv", "--export", "b.csv"], "also an input"),
        (["crane", "a.txt", "--export", "c.csv", "--assign", "c.csv"], "two outputs"),
        (["crane", "a.txt", "--export", "c.pdf"], ".csv, .tsv, .xlsx, .jsonl"),
        (["crane", "a.txt", "--report", "no/c.html"], "no such folder"),
        (["crane", "-", "--assign", "c.csv"], "reads the corpus twice"),
    ],
)
def test_a_refusal_writes_nothing(run, tmp_path, arguments, message):
    shutil.copy(CORPUS, tmp_path / "a.txt")
    (tmp_path / "b.csv").write_text("mine")
    result = run("induce", *arguments, "-o", "m")
    assert result.code == 1 and message in result.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "b.csv"]


def test_labels_in_another_encoding(run, tmp_path):
    labels = "word;sense;text\ncrane;échassier;Cranes nest in the marsh.\n"
    (tmp_path / "labels.csv").write_text(labels, "cp1252")
    assert run("induce", "crane", CORPUS, "--senses", 2, "-o", "m").code == 0
    result = run("clusters", "label", "m", "labels.csv", "--encoding", "cp1252")
    assert "with the senses crane_1, échassier" in result.err


def test_another_encoder(run, tmp_path):
    hub = pytest.importorskip("huggingface_hub")
    pytest.importorskip("torch")
    pytest.importorskip("transformers")
    encoder = "sentence-transformers/all-MiniLM-L6-v2"
    try:
        hub.hf_hub_download(encoder, "config.json")
    except OSError:
        pytest.skip("the encoder cannot be downloaded")
    found = run("induce", "crane", CORPUS, "--encoder", encoder, "-o", "m", "--format", "jsonl")
    assert [(r["occurrences"], r["wordnet"]["sense"]) for r in found.records] == [
        (16, "crane%1:06:00::"),
        (12, "crane%1:05:00::"),
    ]
    (word,) = polyseme.load(tmp_path / "m").tag("The crane nested in the reeds.")
    assert word.sense == "crane_2"
