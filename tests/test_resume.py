"""Shards, local workers and output folders."""

import itertools
import json
import operator
import os
import shutil
import signal
import subprocess
from pathlib import Path
from subprocess import PIPE
from types import SimpleNamespace

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme
from polyseme.batch.sharding import shards
from polyseme.formats.documents import read_documents
from polyseme.formats.writers import OutputFormat, encoded, join
from polyseme.workers.executor import Executor
from tests.long_runs import POLYSEME, joined, parts, started, until, write_corpus, write_french

EXAMPLES = Path(__file__).parent.parent / "examples/examples.csv"


@pytest.fixture(scope="module")
def long_run(tmp_path_factory):
    """A corpus, and what one process makes of it."""
    corpus = write_corpus(tmp_path_factory.mktemp("long") / "corpus.jsonl", 60, repeats=3)
    command = [*POLYSEME, "tag", corpus, "--format=jsonl", "--workers=1"]
    expected = subprocess.run(command, stdout=PIPE, check=True).stdout
    records = list(map(json.loads, expected.splitlines()))
    assert [record["id"] for record in records] == list(range(60))
    assert records[-1]["words"][0]["sense"] == "bat%1:05:00::"
    return corpus, expected


@pytest.fixture
def done(run, tmp_path):
    """A finished run of three parts."""
    write_corpus(tmp_path / "in.jsonl", 8)
    assert run("tag", "in.jsonl", "-o", "out/").code == 0
    assert len(parts(tmp_path / "out")) == 3
    return tmp_path / "out"


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@given(st.lists(st.none() | st.sampled_from([0, 9_000, 31_000, 80_000])))
def test_shards_hold_each_document_once_and_in_order(sizes):
    given = [None if size is None else polyseme.Document("x" * size) for size in sizes]
    seen = []
    for number, shard in enumerate(filter(None, shards(given))):
        assert (shard.number, shard.first) == (number, len(seen))
        assert len(shard.documents) == 1 or sum(len(d.text) for d in shard.documents) <= 32_000
        seen += shard.documents
    assert seen == list(filter(None, given))


def test_a_run_resumes_after_kill_9(run, tmp_path, long_run):
    corpus, expected = long_run
    out = tmp_path / "out"
    with started(*POLYSEME, "tag", corpus, "-o", f"{out}/", "--workers=2") as process:
        until(lambda: len(parts(out)) >= 4)
        process.send_signal(signal.SIGSTOP)
        children = psutil.Process(process.pid).children()
        assert "another run is writing" in run("tag", corpus, "-o", out).err
        process.send_signal(signal.SIGKILL)
    assert len(children) == 2
    until(lambda: all(map(is_gone, children)))
    assert not (out / "_SUCCESS").exists()
    assert expected.startswith(joined(out)) and joined(out) != expected
    kept = {part: part.stat().st_ino for part in parts(out)}

    assert run("tag", corpus, "-o", out, "--workers=3").code == 0
    assert joined(out) == expected
    assert all(part.stat().st_ino == inode for part, inode in kept.items())
    assert (out / "_SUCCESS").exists() and not list(out.glob("*.partial"))


def test_a_killed_worker_is_replaced(tmp_path, long_run):
    corpus, expected = long_run
    out = tmp_path / "out"
    with started(*POLYSEME, "tag", corpus, "-o", f"{out}/", "--workers=2") as process:
        until(lambda: len(parts(out)) >= 3)
        psutil.Process(process.pid).children()[0].kill()
        assert process.wait() == 0
    assert joined(out) == expected


def die_at_five(number):
    if number == 5:
        os.kill(os.getpid(), signal.SIGKILL)
    return number


def test_a_shard_that_kills_every_worker_ends_the_run():
    results = []
    with Executor(2) as executor, pytest.raises(polyseme.PolysemeError, match="processes died"):
        results.extend(executor.map(die_at_five, range(7)))
    assert results == [0, 1, 2, 3, 4]


def test_short_input_starts_no_process_and_long_input_is_read_lazily():
    source = iter(range(1000))
    before = psutil.Process().children()
    with Executor(2) as executor:
        results = executor.map(str, source)
        assert [next(results) for _ in range(4)] == list("0123")
        assert psutil.Process().children() == before
        assert [next(results) for _ in range(4)] == list("4567")
    assert next(source) < 20
    assert psutil.Process().children() == before


@pytest.mark.parametrize("format", [OutputFormat.TABLE, OutputFormat.PARQUET])
def test_shards_and_a_huge_document_join_into_what_one_writer_gives(run, tmp_path, tagger, format):
    texts = [f"The bat {i} flew." + " " * (500_000 if i == 6 else 20_000) for i in range(9)]
    records = [{"id": f"d{i}", "text": text} for i, text in enumerate(texts)]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    options = "--format", format, "--top=2", "--workers=2"
    assert run("tag", "in.jsonl", *options, "-o", "sharded").code == 0
    with (tmp_path / "whole").open("wb") as out:
        results = tagger.stream(read_documents([tmp_path / "in.jsonl"]), top=2)
        join(format, encoded(format, results, 0), out)
    assert (tmp_path / "sharded").read_bytes() == (tmp_path / "whole").read_bytes()


def test_a_pipe_gets_each_answer_before_it_sends_more():
    """Also once there are workers. A closed output ends the run, while the input is open."""
    command = *POLYSEME, "tag", "--format=jsonl", "--workers=2"
    with started(*command, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0) as process:
        for i in range(7):
            process.stdin.write(b'{"id": %d, "text": "A piano."}\n' % i)
            record = json.loads(process.stdout.readline())
            assert (record["id"], record["words"][0]["sense"]) == (i, "piano%1:06:00::")
        process.stdout.close()
        process.stdin.write(b'{"text": "A piano."}\n')
        assert process.stderr.read() == b""


def test_a_worker_warns_of_foreign_text_once(run, tmp_path):
    result = run("tag", write_french(tmp_path / "in.jsonl"), "--workers=2")
    assert result.code == 0
    assert result.err.count("not English") == 1 and "Nous avons" in result.err


def test_a_missing_part_is_made_again(run, done):
    expected = joined(done)
    parts(done)[1].unlink()
    assert run("tag", "in.jsonl", "-o", "out").code == 0
    assert joined(done) == expected


def test_another_run_is_refused(run, tmp_path, done):
    parts(done)[-1].unlink()
    before = joined(done)
    polyseme.learn(EXAMPLES, method="collocations").save(tmp_path / "model")
    for options, cause in [
        (["--model", "model"], "the model changed"),
        (["--top=1"], "the output options changed"),
        (["--encoding=cp1252"], "the reading options changed"),
    ]:
        result = run("tag", "in.jsonl", "-o", "out", *options)
        assert result.code == 1 and cause in result.err

    source = tmp_path / "in.jsonl"
    shutil.copy2(source, tmp_path / "original")
    source.write_text(source.read_text().replace("bat", "cat"))
    shutil.copystat(tmp_path / "original", source)
    assert "the input changed" in run("tag", "in.jsonl", "-o", "out").err
    assert joined(done) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "out/"], "unlike standard input"),
        (["docs", "-o", "docs/out/"], "would be read as input"),
        (["docs/a.txt", "-o", "docs"], "holds the input"),
        (["--text", "A piano.", "-o", "docs"], "holds other things, such as 'a.txt'"),
    ],
)
def test_an_unfit_folder_is_left_alone(run, tmp_path, arguments, cause):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.txt").write_text("A piano.")
    result = run("tag", *arguments)
    assert result.code == 1 and cause in result.err
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.txt", "docs"]


def test_a_run_stopped_by_a_bad_record_goes_on_with_skip_bad(run, tmp_path):
    corpus = write_corpus(tmp_path / "in.jsonl", 8)
    corpus.write_text(corpus.read_text() + '{oops\n{"id": 8, "text": "A piano."}\n')
    assert "in.jsonl:9" in run("tag", "in.jsonl", "-o", "out/").err
    assert parts(tmp_path / "out") and not (tmp_path / "out/_SUCCESS").exists()
    assert run("tag", "in.jsonl", "-o", "out/", "--skip-bad").code == 0
    lines = joined(tmp_path / "out").splitlines()
    assert [json.loads(line)["id"] for line in lines] == list(range(9))


def test_parquet_parts_with_different_fields_read_as_one_table(run, tmp_path):
    import pyarrow.parquet as pq

    first = {"id": 1, "score": 1, "year": None, "big": 2**60}
    second = {"id": "b", "score": 0.5, "year": 1990, "big": 0.5, "note": True}
    records = ({"text": "A piano." + " " * 20_000} | fields for fields in (first, second))
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert run("tag", "in.jsonl", "-o", "out.parquet/").code == 0
    assert len(parts(tmp_path / "out.parquet")) == 2
    assert pq.read_table(tmp_path / "out.parquet", columns=["sense", *second]).to_pydict() == {
        "sense": ["piano%1:06:00::"] * 2,
        "id": ["1", "b"],
        "score": [1, 0.5],
        "year": [None, 1990],
        "big": [str(2**60), "0.5"],
        "note": [None, True],
    }


@pytest.mark.parametrize(("busy_cores", "done_here"), [(2, 12), (1, 6)])
def test_processes_start_by_default_only_where_cores_idle(monkeypatch, busy_cores, done_here):
    wall, cpu = itertools.count(), itertools.count(0, busy_cores)  # each shard takes a second
    clocks = SimpleNamespace(perf_counter=wall.__next__, process_time=cpu.__next__)
    monkeypatch.setattr("polyseme.workers.executor.time", clocks)
    monkeypatch.setattr("polyseme.workers.executor.default_processes", lambda: 2)
    with Executor() as executor:
        processes = list(executor.map(operator.call, [os.getpid] * 12))
    assert processes.count(os.getpid()) == done_here
