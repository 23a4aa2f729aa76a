import csv
import json
import subprocess
import sys

import pytest

import polyseme
from tests.long_runs import POLYSEME

BAT = "🙂 A bat flew out\r\nof the cave."


def senses(record):
    return {word["text"]: word["sense"] for word in record["words"]}


def test_version(run):
    assert run("--version").out == f"polyseme {polyseme.__version__}\n"


def test_text_file_folder_and_stdin_agree(run, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.txt").write_bytes(BAT.encode("utf-8-sig"))
    (expected,) = run("tag", "--format", "jsonl", "--text", BAT).records
    assert senses(expected)["bat"] == "bat%1:05:00::"
    assert all(BAT[word["start"] : word["end"]] == word["text"] for word in expected["words"])
    assert run("tag", "--format", "jsonl", stdin=BAT.encode()).records == [expected]
    for path in "docs/a.txt", "docs":
        (record,) = run("tag", "--format", "jsonl", path).records
        assert record.pop("source").endswith("a.txt")
        assert record == expected


def test_jsonl_keeps_fields_and_answers_each_target(run):
    targets = [{"start": 25, "end": 29}, {"start": 0, "end": 1}, {"start": 4, "end": 7, "pos": "n"}]
    lines = [
        {"id": 7, "text": BAT, "targets": targets},
        {"text": "", "words": 120, "note": "\u2028\ud83d"},
        {"text": BAT, "targets": []},
    ]
    stdin = "\r\n\r\n".join(map(json.dumps, lines)).encode()
    first, second, third = run("tag", "--format", "jsonl", stdin=stdin).records
    assert (first["id"], first["targets"]) == (7, targets)
    assert [word["sense"] for word in first["words"]] == ["cave%1:17:00::", None, "bat%1:05:00::"]
    assert first["words"][1]["reason"] == "no senses for '🙂'"
    assert second == {"text": "", "input_words": 120, "note": "\u2028\ud83d", "words": []}
    assert third["words"] == []
    assert run("tag", "--format", "jsonl", stdin=json.dumps(first).encode()).records == [first]


def test_lines_splits_typed_text(run):
    options = "--format", "jsonl", "--text", "A piano.\r\n\nA violin."
    assert [(r["line"], senses(r)) for r in run("tag", "--lines", *options).records] == [
        (1, {"piano": "piano%1:06:00::"}),
        (3, {"violin": "violin%1:06:00::"}),
    ]
    assert len(run("tag", *options).records) == 1


def test_csv_by_name_or_by_option(run, tmp_path):
    (tmp_path / "a.csv").write_text('id,body\n7,"Oh, a piano 🎹"\n', "utf-8")
    assert run("tag", "a.csv", "--text-field", "body", "-o", "b.csv").code == 0
    out = run("tag", "a.csv", "--text-field", "body", "--format", "csv").out
    assert (tmp_path / "b.csv").read_bytes() == out.encode()
    *_, row = csv.DictReader(out.splitlines())
    assert (row["id"], row["context"], row["sense"]) == ("7", "Oh, a piano 🎹", "piano%1:06:00::")


def test_empty_text_gives_an_empty_result(run):
    assert run("tag", "--text", "", "--format", "jsonl").records == [{"text": "", "words": []}]
    result = run("tag")
    assert (result.code, result.out, result.err) == (0, "", "")


def test_table_ranks_senses_and_disarms_control_characters(run):
    line = json.dumps({"id": "\x1b[2J", "text": BAT, "targets": [{"start": 4, "end": 7}]})
    title, _, best, second = run("tag", "--top", 2, stdin=line.encode()).out.splitlines()
    assert title == "# \\x1b[2J: 🙂 A bat flew out of the cave."
    assert best.split()[:3] == ["4-7", "bat", "bat%1:05:00::"]
    assert second.split()[0].startswith("bat%")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", None, "a.txt: no such file"),
        ("a.txt", b"fine\n\x89PNG\0\0", "a.txt:2: this is binary"),
        ("a.txt", b"fine\n\ncaf\xe9", "a.txt:3: not UTF-8"),
        ("a.jsonl", b'{"text": "a"}\n{"text": ', "a.jsonl:2: broken JSON"),
        ("a.jsonl", b'{"body": "a"}', 'a.jsonl:1: "text" is missing'),
        ("a.jsonl", b'{"text": 3}', "a.jsonl:1: the text must be a string"),
        ("a.jsonl", b"[" * 100_000, "a.jsonl:1: unreadable JSON"),
        (
            "a.jsonl",
            b'\n{"text": "a", "targets": [{"start": 0, "end": 2}]}',
            "a.jsonl:2: target 0-2",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_spares_the_old_output(run, tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    (tmp_path / "out").write_text("old")
    result = run("tag", name, "-o", "out")
    assert result.code == 1
    assert message in result.err
    assert (tmp_path / "out").read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} <= {name, "out"}


def test_documents_before_a_bad_line_are_written_whole(run):
    result = run("tag", "--format", "jsonl", stdin=b'{"text": "A piano."}\n{oops')
    assert (result.code, senses(json.loads(result.out))) == (1, {"piano": "piano%1:06:00::"})


def test_output_takes_its_format_from_its_name_and_spares_the_input(run, tmp_path):
    (tmp_path / "a.txt").write_text("A piano.")
    assert run("tag", "a.txt", "-o", "b.jsonl").code == 0
    assert senses(json.loads((tmp_path / "b.jsonl").read_text())) == {"piano": "piano%1:06:00::"}
    assert "also an input" in run("tag", "a.txt", "-o", "./a.txt").err
    assert (tmp_path / "a.txt").read_text() == "A piano."


def test_a_closed_pipe_ends_quietly():
    command = [*POLYSEME, "tag", "--format=jsonl", "--text", "A cat. " * 900]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(8) == b'{"text":'
        process.stdout.close()
        assert process.stderr.read() == b""


def test_senses(run):
    found = [record["sense"] for record in run("senses", "Geese", "--format", "jsonl").records]
    assert found == ["goose%1:05:00::", "goose%1:18:00::", "goose%1:13:00::"]
    assert "take_place%2:30:00::  00339934-v" in run("senses", "took", "place").out
    unknown = run("senses", "zqxv")
    assert (unknown.code, unknown.err) == (1, "polyseme: error: no senses for 'zqxv'\n")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not replace an open file")
@pytest.mark.parametrize("command", [["tag", "-o"], ["induce", "bat", "-", "-o", "m", "--report"]])
def test_a_file_on_standard_input_is_spared(tmp_path, command):
    (path := tmp_path / "a.txt").write_text("A piano.")
    with path.open() as stdin:
        arguments = [*POLYSEME, *command, "a.txt"]
        done = subprocess.run(arguments, stdin=stdin, capture_output=True, cwd=tmp_path)
    assert b"also an input" in done.stderr and path.read_text() == "A piano."


@pytest.mark.parametrize(("name", "cure"), [("A.XLSX", ".csv"), ("a.jsonl.gz/", "one file")])
def test_an_output_is_never_unlike_its_name(run, tmp_path, name, cure):
    result = run("tag", "--text", "A piano.", "-o", name)
    assert result.code == 1 and cure in result.err and not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows gives a process no notice")
def test_a_terminated_run_leaves_no_file(tmp_path):
    command = [*POLYSEME, "tag", "-o", "a.jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=tmp_path) as process:
        process.stdin.write(b" " * 2**20)  # more than a pipe holds, so the run has begun
        assert list(tmp_path.iterdir())
        process.terminate()
        assert process.wait() == 143
    assert not list(tmp_path.iterdir())
