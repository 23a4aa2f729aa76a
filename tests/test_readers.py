import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme import InputError
from polyseme.formats import documents
from polyseme.formats.documents import read_documents
from polyseme.inventory.tables import Strings


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("readers")


@given(
    st.lists(st.text(), max_size=4),
    st.sampled_from(["\n", "\r\n", "\n \n"]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
    st.sampled_from(["a.jsonl", "A.JSONL", "no-suffix"]),
    st.sampled_from(["text", "Text"]),
)
def test_jsonl_as_people_save_it(folder, texts, line_end, encoding, name, field):
    texts = ["first", *texts]
    lines = [json.dumps({field: text}, ensure_ascii=False) for text in texts]
    (folder / name).write_bytes(line_end.join(lines).encode(encoding))
    assert [document.text for document in read_documents([folder / name])] == texts


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_plain_text_is_read_unchanged(folder, text):
    (folder / "a.txt").write_bytes(text.encode("utf-8-sig"))
    assert [document.text for document in read_documents([folder / "a.txt"])] == [text]


@pytest.mark.parametrize("content", ["x" * 11, "xxxx\n" * 3])
def test_a_document_past_the_limit_is_refused(folder, monkeypatch, content):
    monkeypatch.setattr(documents, "MAX_CHARACTERS", 10)
    (folder / "a.txt").write_text(content)
    with pytest.raises(InputError, match=r"a\.txt:\d: .* at most 10"):
        list(read_documents([folder / "a.txt"]))


@given(st.lists(st.text(max_size=3), unique=True, max_size=100).map(sorted), st.text(max_size=3))
def test_strings_survive_saving(tmp_path_factory, strings, other):
    path = tmp_path_factory.mktemp("strings") / "strings.npy"
    np.save(path, Strings.pack(strings))
    table = Strings(path)
    assert [table[i] for i in range(len(table))] == strings
    assert [table.find(string) for string in strings] == list(range(len(strings)))
    assert table.search(other) == sum(string < other for string in strings)
