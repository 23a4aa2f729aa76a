import json
import subprocess
import sys

import pytest
from hypothesis import settings

import polyseme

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
        command = [sys.executable, "-m", "polyseme", *map(str, arguments)]
        return Result(subprocess.run(command, input=stdin, capture_output=True, cwd=tmp_path))

    return run
