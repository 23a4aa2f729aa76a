"""A full disk, a read-only folder, a closed pipe and a signal leave everything as it was."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import numpy as np
import psutil
import pytest

from polyseme.batch import snapshot
from polyseme.cli import app
from polyseme.errors import PolysemeError
from polyseme.inventory.definitions import cache_file
from polyseme.inventory.tables import Strings
from tests.long_runs import POLYSEME, parts, started, until, write_corpus

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and file limits")

SAVED = Path(__file__).parent / "data/format-1"
EXAMPLES = Path(__file__).parent.parent / "examples"
TAG = ["tag", EXAMPLES / "cranes.txt"]
LEARN = ["learn", EXAMPLES / "examples.csv", "--method=collocations"]
INDUCE = ["induce", "crane", EXAMPLES / "cranes.txt"]

FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))"
# Sends itself a signal at the first audit event of that name whose arguments hold that text.
STOPPED_AT = """
import signal
def stop():
    signal.raise_signal(signal.{2})
def hook(event, args, unsent=[True]):
    if event == {0!r} and {1!r} in str(args[:2]) and unsent:
        unsent.pop()
        stop()
sys.addaudithook(hook)
"""


@pytest.fixture
def place(tmp_path, monkeypatch):
    """The working folder, with an old output and an old model. Temporary files come here too."""
    shutil.copytree(SAVED / "induced", tmp_path / "model")
    (tmp_path / "old.jsonl").write_text("old\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("POLYSEME_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    return tmp_path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def attempt(arguments, prelude="", stdout=PIPE):
    """The exit status and the messages of a command that runs after the code in `prelude`."""
    script = f"import sys\n{prelude}\nfrom polyseme.cli import main\nmain()"
    command = [sys.executable, "-B", "-c", script, *map(str, arguments)]
    done = subprocess.run(command, stdout=stdout, stderr=PIPE, text=True, timeout=120)
    return done.returncode, done.stderr


@pytest.mark.parametrize(
    ("arguments", "room"),
    [
        ([*TAG, "-o", "old.jsonl"], 100),
        ([*TAG, "-o", "a.parquet"], 100),
        ([*TAG, "-o", "new/parts/"], 2000),
        ([*LEARN, "-o", "new/model"], 100),
        (["clusters", "rename", "model", "crane_1", "a" * 99_000], 60_000),
        (["clusters", "export", "model", "a.xlsx"], 100),
    ],
)
def test_a_full_disk(place, arguments, room):
    before = contents(place)
    code, message = attempt(arguments, FULL_DISK.format(room))
    assert (code, contents(place)) == (1, before)
    assert message.endswith(": File too large\n") and message.count("\n") == 1


def test_a_full_disk_is_noticed_in_unbuffered_output(place, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    with Path("out").open("wb") as out:
        result = attempt(["tag", "--text", "A piano."], FULL_DISK.format(100), out)
    assert result == (1, "polyseme: error: standard output: File too large\n")


@pytest.mark.parametrize("arguments", [["--version"], ["senses", "bank"], TAG])
def test_a_closed_pipe_ends_the_command_quietly(place, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as out:
        assert attempt(arguments, stdout=out) == (1, "")


def test_no_standard_output_matters_only_if_it_is_used(place):
    code, message = attempt(TAG, "sys.stdout = None")
    assert code == 1 and message.startswith("polyseme: error: standard output")
    assert attempt([*TAG, "-o", "a.tsv"], "sys.stdout = None") == (0, "")


def test_a_file_that_the_shell_opened_is_neither_replaced_nor_read(place):
    with Path("old.jsonl").open("ab") as out:
        code, message = attempt(["tag", "old.jsonl"], stdout=out)
        assert code == 1 and "is also an input" in message
        assert attempt(["tag", "--text", "A piano.", "-o", "/dev/stdout"], stdout=out) == (0, "")
    assert Path("old.jsonl").read_text().startswith("old\nspan")


def test_output_can_be_redirected_into_the_input_folder(place):
    Path("in").mkdir()
    Path("in/a.txt").write_text("A piano.")
    with Path("in/out.txt").open("wb") as out:
        assert attempt(["tag", "in/a.txt", "in/out.txt"], stdout=out)[0] == 1
        assert attempt(["tag", "in", "--format", "key"], stdout=out) == (0, "")
    assert Path("in/out.txt").read_text() == "d0.2-7 piano%1:06:00::\n"


@pytest.mark.parametrize(
    "arguments",
    [
        [*TAG, "-o", "model/a.tsv"],
        [*TAG, "-o", "model/parts/"],
        [*TAG, "-o", "old.jsonl"],
        [*LEARN, "-o", "model"],
        [*INDUCE, "-o", "new", "--report", "model/a.html"],
        [*INDUCE, "-o", "new", "--assign", "old.jsonl"],
        ["download", "definitions", "--from", "never-read"],
    ],
)
def test_a_read_only_destination_is_refused_before_the_work(place, monkeypatch, arguments):
    def access(path, mode, real=os.access):  # a file's mode would not stop root
        return real(path, mode) and not (mode & os.W_OK and Path(path).stem in ("model", "old"))

    monkeypatch.setattr(os, "access", access)
    monkeypatch.setenv("POLYSEME_CACHE", "model/cache")
    for name in "polyseme.learn", "polyseme.induce", "polyseme.cli.tag.Tagging.run":
        monkeypatch.setattr(name, None)
    monkeypatch.setattr("polyseme.cli.tag._warn_of_language_once", lambda: None)
    before = contents(place)
    with pytest.raises(PolysemeError, match="cannot be written to"):
        app(list(map(str, arguments)), standalone_mode=False)
    assert contents(place) == before


@pytest.mark.parametrize(
    ("arguments", "event", "text", "name"),
    [
        (TAG, "import", "typer", "SIGINT"),
        (TAG, "import", "numpy", "SIGINT"),
        ([*TAG, "-o", "old.jsonl"], "os.rename", "old.jsonl", "SIGINT"),
        ([*TAG, "-o", "old.jsonl"], "os.rename", "old.jsonl", "SIGHUP"),
        ([*TAG, "-o", "new/"], "os.rename", "part-", "SIGTERM"),
        ([*LEARN, "-o", "model"], "os.rename", "model.json", "SIGINT"),
        ([*LEARN, "-o", "new/model"], "os.rename", "model.json", "SIGTERM"),
    ],
)
def test_a_signal(place, arguments, event, text, name):
    before = contents(place)
    result = attempt(arguments, STOPPED_AT.format(event, text, name))
    assert (result, contents(place)) == ((128 + signal.Signals[name], ""), before)


@pytest.mark.parametrize(
    "stop",
    [
        "type('Garbage', (), {'__del__': lambda _: signal.raise_signal(2)})()",
        "try: signal.raise_signal(2)\n    finally: raise ImportError('initialization failed')",
    ],
)
def test_ctrl_c_in_a_finalizer_or_an_extension_module(place, stop):
    prelude = STOPPED_AT.format("import", "typer", "SIGINT") + f"def stop():\n    {stop}"
    assert attempt(TAG, prelude) == (130, "")


def test_nohup_is_heeded(place):
    prelude = STOPPED_AT.format("import", "typer", "SIGHUP") + "signal.signal(1, signal.SIG_IGN)"
    assert attempt(["--version"], prelude) == (0, "")


def test_ctrl_c_ends_the_workers_and_keeps_whole_parts(place):
    corpus = write_corpus(place / "in.jsonl", 400, repeats=3)
    command = *POLYSEME, "tag", corpus, "-o", "out/", "--workers=2"
    with started(*command, stderr=PIPE, start_new_session=True) as process:
        until(lambda: len(parts(place / "out")) >= 4)
        workers = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
    assert workers and not any(worker.is_running() for worker in workers)
    others = {path.name for path in Path("out").iterdir() if not path.match("part-*")}
    assert others <= {".polyseme-run.json", ".polyseme-run.lock"}


def test_a_worker_has_the_senders_definitions(place, tagger):
    def defined(files):
        return snapshot.restore(files, 1).senses("piano")[0].definition

    without = snapshot.take(tagger)
    cache_file().parent.mkdir()
    np.save(cache_file(), Strings.pack(["a meaning"] * 120_000))
    sent = snapshot.take(tagger)
    assert (defined(sent), defined(without)) == ("a meaning", None)
    cache_file().unlink()
    assert (defined(sent), cache_file().parent) == ("a meaning", place / "cache")
