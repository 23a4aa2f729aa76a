"""A model folder that has travelled gives the same answers, or else a ModelError."""

import io
import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.lib import format as npy

import polyseme
from polyseme import ModelError
from polyseme.store import read_folder, write_folder
from tests.stored_models import answers

SAVED = Path(__file__).parent / "data/format-1"


@pytest.fixture(scope="module")
def expected():
    return answers(polyseme.load(SAVED / "spanish"), "spanish")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAVED / "spanish", tmp_path / "model")


def is_refused(folder, expected):
    try:
        tagger = polyseme.load(folder)
    except ModelError as error:
        assert str(folder) in str(error)
        return True
    assert answers(tagger, "spanish") == expected
    return False


def members(value):
    """Every container within `value`, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from members(value[key])


@pytest.mark.parametrize("pattern", ["model.json", "*.npz"])
def test_cut_and_flipped_bytes(folder, expected, pattern):
    file, chance = next(folder.glob(pattern)), random.Random(0)
    data = file.read_bytes()
    for _ in range(150):
        at = chance.randrange(len(data))
        flipped = bytes([data[at] ^ 1 << chance.randrange(8)])
        for middle in flipped, b"", bytes(64):
            file.write_bytes(data[:at] + middle + data[at + 1 :])
            assert is_refused(folder, expected) or pattern == "model.json"  # blanks mean nothing
        file.write_bytes(data[:at])
        assert is_refused(folder, expected) or not data[at:].strip()


def test_every_field_edited_or_removed(folder, expected):
    file = folder / "model.json"
    record = json.loads(file.read_bytes())
    for container, key in list(members(record)):
        before = container.copy()
        for value in None, "x", [0], {"a": 1}, 10**30, ...:
            container[key] = value
            if value is ...:
                del container[key]
            if container != before:
                file.write_text(json.dumps(record))
                assert is_refused(folder, expected)
        container.clear()
        container.update(before) if isinstance(container, dict) else container.extend(before)


def test_files_of_another_model(folder):
    own, other = (next(each.glob("*.npz")) for each in (folder, SAVED / "chinese"))
    shutil.copy(other, own)
    with pytest.raises(ModelError, match="cut short or altered"):
        polyseme.load(folder)
    shutil.copy(SAVED / "chinese/model.json", folder)
    with pytest.raises(ModelError, match=f"{other.name} is missing"):
        polyseme.load(folder)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_windows_line_ends_and_byte_order_marks(folder, expected, encoding):
    file = folder / "model.json"
    file.write_text(file.read_text("utf-8"), encoding, newline="\r\n")
    assert not is_refused(folder, expected)


def test_zipped_with_a_file_managers_clutter(folder, expected, tmp_path):
    for name in ".DS_Store", "Thumbs.db", "._model.json", "model (1).json", "arrays-copy.npz":
        (folder / name).write_bytes(b"\0\5\26\7")
    archive = shutil.make_archive(tmp_path / "sent", "zip", folder)
    shutil.unpack_archive(archive, tmp_path / "received")
    assert not is_refused(tmp_path / "received", expected)


def test_a_folder_with_only_clutter_counts_as_empty(tmp_path, expected):
    (tmp_path / ".DS_Store").touch()
    polyseme.load(SAVED / "spanish").save(tmp_path)
    assert not is_refused(tmp_path, expected)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("spanish", lambda manifest, _: manifest.pop("fitted_with")),
        ("spanish", lambda manifest, _: manifest.update(methods=[])),
        ("spanish", lambda manifest, _: manifest["words"][0].update(vote=None)),
        ("spanish", lambda manifest, _: manifest.clear()),
        ("induced", lambda _, arrays: arrays.pop("survey/offsets")),
        ("tuned", lambda _, arrays: arrays.update(graph=np.ones(9, np.uint8))),
    ],
)
def test_wrong_contents_under_right_checksums(tmp_path, monkeypatch, name, change):
    manifest, arrays = read_folder(SAVED / name)
    monkeypatch.setattr(
        "polyseme.learning.learned._fingerprints", manifest.get("fitted_with", {}).copy
    )
    change(manifest, arrays := dict(arrays))
    write_folder(tmp_path, manifest, arrays)
    with pytest.raises(ModelError):
        polyseme.load(tmp_path)


@pytest.mark.parametrize("length", [10**6, 10**15, 10**30])
def test_an_array_that_claims_to_be_huge(tmp_path, monkeypatch, length):
    header = {"descr": "<f8", "fortran_order": False, "shape": (length,)}
    npy.write_array_header_1_0(claim := io.BytesIO(), header)
    monkeypatch.setattr(np, "save", lambda file, *_, **__: file.write(claim.getvalue()))
    write_folder(tmp_path, {}, {"a": None})
    with pytest.raises(ModelError, match="damaged"):
        polyseme.load(tmp_path)


def test_a_damaged_spacy_pipeline(tmp_path):
    spacy = pytest.importorskip("spacy")
    folder = shutil.copytree(SAVED / "pipeline", tmp_path / "pipeline")
    component, file = spacy.load(folder).get_pipe("polyseme"), folder / "polyseme/model.msgpack"
    data, right = file.read_bytes(), answers(component.tagger, "pipeline")
    for at in [*range(40), *range(40, len(data), 23)]:
        for damaged in data[:at], data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]:
            file.write_bytes(damaged)
            try:
                component.from_disk(file.parent)
            except ModelError:
                continue
            assert answers(component.tagger, "pipeline") == right
