import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from polyseme.inventory.database import POS_FILES
from polyseme.inventory.definitions import cache_file, definition


@pytest.fixture
def server(database, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=database.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("POLYSEME_CACHE", str(tmp_path / "cache"))


def test_every_output_has_definitions_after_a_download(run, server):
    assert "Saved 117,659" in run("download", "definitions", "--from", f"{server}/wordnet.zip").err
    (record,) = run("tag", "--text", "A vast desert.", "--format", "jsonl").records
    assert [w["definition"] for w in record["words"]] == [
        f"meaning of {w['ili']}" for w in record["words"]
    ]
    assert "bank (slope): meaning of i85041\n" in run("senses", "bank").out

    failed = run("download", "definitions", "--from", f"{server}/missing.zip")
    assert (failed.code, "404" in failed.err) == (1, True)
    assert "meaning of i85041" in run("senses", "bank").out


def test_a_folder_repairs_a_damaged_cache(run, database):
    cache_file().parent.mkdir()
    cache_file().write_text("damaged")
    assert "download definitions` again" in run("senses", "bank").err
    assert run("download", "definitions", "--from", database).code == 0
    assert "meaning of i85041" in run("senses", "bank").out


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "are not there"),
        ("  14 WordNet 3.1 Copyright", "not version 3.0"),
        ("  14 WordNet 3.0 Copyright", "incomplete"),
        ("  14 WordNet 3.0 Copyright\n0001 broken", "not a readable copy"),
    ],
)
def test_other_folders_are_refused(run, tmp_path, content, message):
    for name in POS_FILES.values() if content else ():
        (tmp_path / f"data.{name}").write_text(content)
    result = run("download", "definitions", "--from", tmp_path)
    assert (result.code, cache_file().exists()) == (1, False)
    assert message in result.err


@pytest.mark.parametrize(
    ("gloss", "expected"),
    [
        ('a slope; a rise; "up the slope"; "down it"', "a slope; a rise"),
        ('a greeting (as in "hello there"); "wave"', 'a greeting (as in "hello there")'),
        ('a cry of "fire" at night', 'a cry of "fire" at night'),
    ],
)
def test_examples_are_left_out(gloss, expected):
    assert definition(gloss) == expected
