import json
import shutil
import subprocess
from collections import defaultdict

import pytest
from hypothesis import settings

import polyseme
from polyseme.inventory import open_wordnet
from polyseme.inventory.database import POS_FILES, key_pos
from tests.long_runs import POLYSEME

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def empty_cache(tmp_path_factory):
    """Keeps the developer's own definitions out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POLYSEME_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def tagger(empty_cache):
    return polyseme.load()


@pytest.fixture(scope="session")
def database(tmp_path_factory):
    """Every synset in WordNet's format, with made-up glosses and other offsets, as if patched."""
    wordnet = open_wordnet()
    members = defaultdict(list)
    for sense, synset in enumerate(wordnet.sense_synset.tolist()):
        members[synset].append(wordnet.keys[sense].replace("%", ":").split(":"))
    heads = {
        int(wordnet.synset_hypernym[synset]): keys[0][4]
        for synset, keys in members.items()
        if keys[0][1] == "5"
    }
    lines = {pos: ["  14 WordNet 3.0 Copyright"] for pos in POS_FILES}
    for synset, keys in sorted(members.items()):
        keys.sort(key=lambda key: key[0] != heads.get(synset))
        kind, lexname = keys[0][1:3]
        words = " ".join(f"{key[0]} {int(key[3]):x}" for key in keys)
        pointers = f"001 & {wordnet.synset_hypernym[synset]} a 0000" if kind == "5" else "000"
        head = f"{synset:08d} {lexname} {'nvars'[int(kind) - 1]} {len(keys):02x} {words} {pointers}"
        lines[key_pos(f"%{kind}")].append(f'{head} | meaning of i{synset + 1}; "an example"  ')
    folder = tmp_path_factory.mktemp("served") / "wordnet"
    folder.mkdir()
    for pos, name in POS_FILES.items():
        (folder / f"data.{name}").write_text("\n".join(lines[pos]))
    senses = zip(wordnet.sense_synset.tolist(), wordnet.sense_tagged.tolist(), strict=True)
    index = (
        f"{wordnet.keys[i]} {synset} {i} {tagged}" for i, (synset, tagged) in enumerate(senses)
    )
    files = {f"{name}.exc": [] for name in POS_FILES.values()} | {
        "index.sense": index,
        "lexnames": (f"{i} {name}" for i, name in enumerate(wordnet.lexnames)),
        "LICENSE": [],
    }
    for name, rows in files.items():
        (folder / name).write_text("\n".join(rows))
    shutil.make_archive(folder, "zip", folder.parent, folder.name)
    return folder


class Result:
    def __init__(self, done):
        self.code, self.out, self.err = done.returncode, done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in self.err, self.err

    @property
    def records(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(tmp_path):
    """Runs the command in a process of its own, in the test's folder."""

    def run(*arguments, stdin=b""):
        command = [*POLYSEME, *map(str, arguments)]
        return Result(subprocess.run(command, input=stdin, capture_output=True, cwd=tmp_path))

    return run
