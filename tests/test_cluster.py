"""A real Dask scheduler and workers on loopback, which see none of the command's files."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import polyseme
from polyseme.inventory.definitions import cache_file
from polyseme.inventory.tables import Strings
from polyseme.methods import shards
from tests.long_runs import POLYSEME, joined, parts, started, until, write_corpus, write_french

distributed = pytest.importorskip("distributed")

EXAMPLES = Path(__file__).parent.parent / "examples/examples.csv"
LOOPBACK = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"


class Cluster:
    def __init__(self, stack, folder):
        self._stack, self._folder = stack, folder
        file = folder / "scheduler.json"
        self.scheduler = self._dask("scheduler", "--port=0", "--scheduler-file", file)
        until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_workers(self, count, *options):
        options = self.address, "--nthreads=1", "--no-nanny", *options
        workers = [self._dask("worker", *options) for _ in range(count)]
        with distributed.Client(self.address) as client:
            client.wait_for_workers(count, timeout=60)
        return workers

    def _dask(self, *arguments):
        command = sys.executable, "-m", "dask", *arguments, *LOOPBACK
        env = os.environ | {"POLYSEME_CACHE": str(self._folder)}
        return self._stack.enter_context(
            started(*command, cwd=self._folder, env=env, stderr=subprocess.DEVNULL)
        )


@contextmanager
def new_cluster(folder):
    with ExitStack() as stack:
        yield Cluster(stack, folder)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with new_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_workers(2)
        yield cluster


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "2s")


def test_a_model_and_definitions_travel_to_the_workers(run, tmp_path, cluster, monkeypatch):
    monkeypatch.setenv("POLYSEME_CACHE", str(tmp_path))
    np.save(cache_file(), Strings.pack(["only here"] * 120_000))
    polyseme.learn(EXAMPLES).save(tmp_path / "model")
    write_corpus(tmp_path / "in.jsonl", 8)
    for options, sign in ([], '"only here"'), (["--model=model"], '"sense": "fruit"'):
        command = "tag", "in.jsonl", "--format=jsonl", "--explain", *options
        remote = run(*command, "--scheduler", cluster.address)
        assert (remote.code, remote.err) == (0, "")
        assert sign in remote.out
        assert remote.out == run(*command).out


def test_workers_warn_of_foreign_text_once(run, tmp_path, cluster):
    result = run("tag", write_french(tmp_path / "in.jsonl"), "--scheduler", cluster.address)
    assert result.code == 0
    assert result.err.count("not English") == 1


def test_counting_gives_one_model_wherever_it_runs(tmp_path, cluster, monkeypatch):
    for module in "network.counts", "semantic_space.space":
        small = partial(shards.shards, characters=4000)
        monkeypatch.setattr(f"polyseme.methods.{module}.shards", small)
    corpus = [(EXAMPLES.parent / "cranes.txt").read_text()] * 20
    places = {"workers": 1}, {"workers": 2}, {"scheduler": cluster.address}
    for number, place in enumerate(places):
        methods = ["network", "semantic-space"]
        polyseme.learn(EXAMPLES, method=methods, corpus=corpus, **place).save(
            tmp_path / str(number)
        )
    assert len({(tmp_path / f"{n}/model.json").read_bytes() for n in range(3)}) == 1
    with np.load(next(tmp_path.glob("2/*.npz"))) as arrays:
        assert {"network/shared/terms", "semantic-space/shared/centroids"} <= set(arrays)


def test_learn_takes_a_scheduler(run, cluster):
    options = "--method=network", "--corpus", EXAMPLES.parent / "cranes.txt", "-o", "model"
    assert run("learn", EXAMPLES, *options, "--scheduler", cluster.address).code == 0
    (record,) = run("tag", "--model=model", "--format=jsonl", "--text", "Bake an apple.").records
    assert record["words"][0]["sense"] == "fruit"


def test_a_run_outlives_a_worker_and_reports_a_lost_scheduler(run, tmp_path):
    corpus = write_corpus(tmp_path / "in.jsonl", 32, repeats=4)
    expected = run("tag", corpus, "--format=jsonl", "--workers=1").out.encode()
    with new_cluster(tmp_path) as cluster:
        doomed, _ = cluster.add_workers(2)
        command = *POLYSEME, "tag", corpus, "--scheduler", cluster.address, "-o"
        with started(*command, f"{tmp_path}/a/") as process:
            until(lambda: parts(tmp_path / "a"))
            doomed.kill()
            assert not (tmp_path / "a/_SUCCESS").exists()
            assert process.wait() == 0
        assert joined(tmp_path / "a") == expected

        with started(*command, f"{tmp_path}/b/", stderr=subprocess.PIPE, text=True) as process:
            until(lambda: parts(tmp_path / "b"))
            cluster.scheduler.kill()
            message = process.stderr.read()
        assert message == f"polyseme: error: lost the Dask scheduler at {cluster.address}\n"
        assert expected.startswith(joined(tmp_path / "b"))


def test_no_workers_and_then_one_of_another_version(run, tmp_path, impatient):
    with new_cluster(tmp_path) as cluster:
        command = "tag", "--text", "A piano.", "--scheduler", cluster.address
        result = run(*command)
        assert result.code == 1 and "no workers" in result.err
        (tmp_path / "older.py").write_text("import polyseme; polyseme.__version__ = '0.0.1'")
        cluster.add_workers(1, "--preload=older.py")
        result = run(*command)
        assert (result.code, result.out) == (1, "")
        assert "has Polyseme 0.0.1" in result.err


@pytest.mark.parametrize("listens", [False, True])
def test_an_absent_scheduler_is_named(run, impatient, listens):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if listens:
            deaf.listen()
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        result = run("tag", "--text", "A piano.", "--scheduler", address)
    assert result.err == f"polyseme: error: no Dask scheduler answers at {address}\n"


def test_a_malformed_address_is_named(run):
    assert "not an address" in run("tag", "--text", "A", "--scheduler", "tcp://127.0.0.1:x").err
