import json
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples/examples.csv"
SENSEVAL = """<corpus><lexelt item="apple.n">
<instance id="apple.n.1"><answer instance="apple.n.1" senseid="fruit"/>
<context>She peeled an <head>apple</head> and ate it.</context></instance></lexelt></corpus>"""


def test_learn_then_tag_list_and_evaluate(run, tmp_path):
    (tmp_path / "corpus.txt").write_text("Apple sold phones.\nI ate two apples.\nNothing here.\n")
    learned = run(
        "learn", EXAMPLES, "-o", "mine", "--corpus", "corpus.txt", "--set", "encoder.context=0.3"
    )
    assert learned.out.splitlines()[1].split() == ["apple", "2", "6", "2", "100.0"]

    arguments = "--model", "mine", "--format", "jsonl"
    (record,) = run("tag", *arguments, "--explain", "--text", "Apple hired engineers.").records
    (word,) = record["words"]
    assert (word["sense"], word["lemma"], word["pos"]) == ("company", "apple", None)
    assert word["votes"][0]["method"] == "encoder"
    assert "Apple" in word["votes"][0]["evidence"][0]
    assert [r["sense"] for r in run("senses", "apples", *arguments).records] == ["company", "fruit"]

    (tmp_path / "test.csv").write_text(
        "word;sense;text\napple;Fruit;I bit the apple.\napple;fruit;Apple hired engineers.\n"
        "python;snake;The python hissed and bit the keeper.\n"
    )
    report = json.loads(run("evaluate", "test.csv", "--model", "mine", "--format", "json").out)
    assert (report["mean_accuracy"], report["recall"]) == (0.75, pytest.approx(2 / 3))
    (tmp_path / "sample.xml").write_text(SENSEVAL)
    rows = run("evaluate", "sample.xml", "--model", "mine").out.splitlines()
    assert rows[1].split() == ["apple", "1", "100.0", "100.0"]
    assert "--model" in run("evaluate", "test.csv").err


def test_a_model_inside_its_corpus_folder_can_be_learned_again(run, tmp_path):
    (tmp_path / "a.txt").write_text("An apple fell. A pear too. The end.")
    for _ in range(2):
        result = run("learn", EXAMPLES, "--corpus", ".", "-o", "mine")
        assert (result.code, result.err) == (0, "Saved the model in mine\n")
        assert "python: the corpus never uses it" in result.out


def test_bad_rows_are_named_and_nothing_is_written(run, tmp_path):
    (tmp_path / "a.csv").write_text(
        "word,sense,text\nbat,animal,A bat flew.\nbat,club,He swung a racket.\nseal,wax,A seal.\n"
    )
    result = run("learn", "a.csv", "-o", "mine")
    assert result.code == 1
    assert "a.csv:3: 'bat' is not in its text" in result.err
    assert "a.csv:4: 'seal' has only the sense 'wax'" in result.err
    assert not (tmp_path / "mine").exists()


def test_a_folder_that_is_no_model_is_left_alone(run, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/a.txt").write_text("mine")
    assert run("learn", EXAMPLES, "-o", "notes").code == 1
    assert run("tag", "--model", "notes", "--text", "apple").code == 1
    assert [path.name for path in (tmp_path / "notes").iterdir()] == ["a.txt"]
