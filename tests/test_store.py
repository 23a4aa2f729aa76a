import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from polyseme.errors import ModelError
from polyseme.store import check_destination, read_folder, write_folder

# Saves model 2, and is killed as it is about to make its Nth change to the folder.
KILLED_SAVE = """
import os, signal, sys
from pathlib import Path
import numpy as np
from polyseme.store import write_folder

folder, left = sys.argv[1], int(sys.argv[2])
def count(event, args):
    global left
    changes = event in ("os.rename", "os.remove") or (event == "open" and args[1] == "x")
    if changes and str(args[0]).startswith(folder) and (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
write_folder(Path(folder), {"number": 2}, {"a/b": np.full(100, 2)})
"""


def save(path, number):
    write_folder(path, {"number": number}, {"a/b": np.full(100, number)})


def load(path):
    manifest, found = read_folder(path)
    assert found["a/b"].tolist() == [manifest["number"]] * 100
    return manifest["number"]


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def edit(path, **changes):
    file = path / "model.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | changes))


def killed_save(path, step):
    code = subprocess.run([sys.executable, "-c", KILLED_SAVE, path.resolve(), str(step)]).returncode
    assert code == -signal.SIGKILL


@pytest.fixture
def model(tmp_path):
    save(tmp_path / "new" / "model", 1)
    return tmp_path / "new" / "model"


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)
names = st.sampled_from(["file", "allow_pickle", "a", "a.npy", "../a", "/a/"]) | st.text("ab/. 银")
dtypes = arrays.floating_dtypes() | arrays.integer_dtypes() | arrays.unicode_string_dtypes()


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.dictionaries(st.text() | st.just("format"), values, max_size=4),
    st.dictionaries(
        names, arrays.arrays(dtypes, arrays.array_shapes(min_dims=0, min_side=0)), max_size=4
    ),
)
def test_round_trip(tmp_path_factory, manifest, saved):
    path = tmp_path_factory.mktemp("model")
    write_folder(path, manifest, saved)
    read, found = read_folder(path)
    assert read == manifest
    assert list(found) == list(saved)
    for name, array in saved.items():
        assert found[name].dtype == array.dtype
        np.testing.assert_array_equal(found[name], array, strict=True)


def test_the_same_model_gives_the_same_files(model, tmp_path):
    save(tmp_path / "again", 1)
    assert contents(tmp_path / "again") == contents(model)
    record = json.loads(contents(model)["model.json"])
    assert (record["format"], record["format_version"]) == ("polyseme-model", 1)


def test_replacing_keeps_the_users_files_and_drops_old_arrays(model):
    theirs = {"notes.txt": b"a", "arrays-old.npz": b"b", "draft.partial": b"c"}
    for name, data in theirs.items():
        (model / name).write_bytes(data)
    save(model, 2)
    assert load(model) == 2
    assert theirs.items() <= contents(model).items()
    assert len(contents(model)) == 5


def test_objects_are_not_pickled(model):
    before = contents(model)
    with pytest.raises(ValueError, match="allow_pickle"):
        write_folder(model, {}, {"a": np.array([{}])})
    assert contents(model) == before


@pytest.mark.parametrize("manifest", [None, "", "{}", "[1]", "<xml>", '{"format": "layers-model"}'])
def test_a_foreign_folder_is_neither_read_nor_overwritten(tmp_path, manifest):
    (tmp_path / ("thesis.txt" if manifest is None else "model.json")).write_text(manifest or "")
    before = contents(tmp_path)
    for action in (load, check_destination, lambda path: save(path, 1)):
        with pytest.raises(ModelError, match="not a Polyseme model"):
            action(tmp_path)
    assert contents(tmp_path) == before


def test_a_newer_model_is_neither_read_nor_overwritten(model):
    edit(model, format_version=2)
    before = contents(model)
    for action in (load, check_destination, lambda path: save(path, 2)):
        with pytest.raises(ModelError, match=r"newer format \(version 2\)"):
            action(model)
    assert contents(model) == before


def test_paths_that_are_not_folders(tmp_path):
    (file := tmp_path / "file").write_text("mine")
    with pytest.raises(ModelError, match="no such model folder"):
        load(tmp_path / "absent")
    with pytest.raises(ModelError, match="this is a file"):
        load(file)
    for path in (file, file / "below"):
        with pytest.raises(ModelError, match="this is a file"):
            check_destination(path)
    check_destination(tmp_path / "absent")
    assert contents(tmp_path) == {"file": b"mine"}


@pytest.mark.parametrize("pattern", ["model.json", "*.npz"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.unlink(),
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(file.read_bytes()[:80]),
        lambda file: file.write_bytes(file.read_bytes().replace(b"n", b"m")),
        lambda file: file.write_bytes(b"\xff" * 50),
    ],
)
def test_a_damaged_model_is_named_and_can_be_overwritten(model, pattern, damage):
    (model / "notes.txt").write_text("mine")
    damage(next(model.glob(pattern)))
    with pytest.raises(ModelError, match="damaged"):
        load(model)
    save(model, 1)
    assert load(model) == 1


def test_saves_and_loads_at_once_see_whole_models(model):
    def churn(number):
        save(model, number)
        return load(model)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(churn, range(30))) <= set(range(30))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize("step, survivor", [(1, 1), (3, 1), (4, 1), (6, 2)])
def test_a_killed_save_leaves_a_whole_model(model, step, survivor):
    killed_save(model, step)
    assert load(model) == survivor
    save(model, 3)
    assert load(model) == 3
    assert len(contents(model)) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize("step", [1, 4])
def test_a_killed_first_save_does_not_block_the_next(tmp_path, step):
    killed_save(tmp_path / "model", step)
    save(tmp_path / "model", 3)
    assert load(tmp_path / "model") == 3
    assert len(contents(tmp_path / "model")) == 2


def test_threads_can_unpack_one_model_at_once(tmp_path):
    write_folder(tmp_path, {}, {str(i): np.full(100, i) for i in range(1000)})
    _, found = read_folder(tmp_path)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(lambda name: found[name][0], found)) == list(range(1000))
    finally:
        sys.setswitchinterval(interval)
