import csv
import gzip
import io
import json
import pickle
from datetime import date
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme
from polyseme import InputError, Target
from polyseme.formats import delimited, lines
from polyseme.formats.documents import Reading, find_files, read_documents, typed_documents
from polyseme.formats.examples import read_examples
from polyseme.induction.reading import read_occurrences
from polyseme.inventory.tables import Strings
from polyseme.inventory.vocabulary import TaughtWord, Vocabulary
from polyseme.language import open_language
from polyseme.learning.corpus import context, corpus_reader


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("readers")


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def texts_of(path, **options):
    return [document.text for document in polyseme.read(path, **options)]


def row(number, form, misc="_"):
    return "\t".join([str(number), form, *"_______", misc]) + "\n"


XML = """<corpus>
<text id="d0"><sentence id="d0.s0">
<wf lemma="a" pos="DET">A</wf><instance id="d0.s0.t0" lemma="cafe" pos="NOUN">café</instance>
<wf>.</wf></sentence></text>
</corpus>"""
SAMPLES = {
    "a.txt": "A café.",
    "a.jsonl": '{"text": "A café."}\n',
    "a.csv": "id,text\n1,A café.\n",
    "a.tsv": "id\ttext\n1\tA café.\n",
    "a.conllu": row(1, "A") + row(2, "café", "SpaceAfter=No") + row(3, "."),
    "a.data.xml": XML,
}


@given(
    st.lists(st.text(), max_size=4),
    st.sampled_from(["\n", "\r\n", "\n \n"]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
    st.sampled_from(["a.jsonl", "A.JSONL", "no-suffix"]),
    st.sampled_from(["text", "Text"]),
)
def test_jsonl_as_people_save_it(folder, texts, line_end, encoding, name, field):
    texts = ["first", *texts]
    records = [json.dumps({field: text}, ensure_ascii=False) for text in texts]
    (folder / name).write_bytes(line_end.join(records).encode(encoding))
    assert [document.text for document in read_documents([folder / name])] == texts


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_plain_text_is_read_unchanged(folder, text):
    (folder / "a.txt").write_bytes(text.encode("utf-8-sig"))
    assert [document.text for document in read_documents([folder / "a.txt"])] == [text]


@pytest.mark.parametrize("content", ["x" * 11, "xxxx\n" * 3])
def test_a_document_past_the_limit_is_refused(folder, monkeypatch, content):
    monkeypatch.setattr(lines, "MAX_CHARACTERS", 10)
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


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_gzipped_and_in_other_encodings(save, name):
    content = SAMPLES[name]
    (document,) = polyseme.read(save(name, content))
    assert document.text == "A café."
    assert pickle.loads(pickle.dumps(document)) == document
    assert texts_of(save(f"{name}.gz".upper(), gzip.compress(content.encode()))) == ["A café."]
    for encoding in "cp1252", "utf-16":
        path = save(name, content.encode(encoding))
        assert texts_of(path, encoding=encoding) == ["A café."]
        with pytest.raises(InputError, match=rf"{name}:\d: .*--encoding"):
            texts_of(path)
    with pytest.raises(InputError, match=rf"{name}.gz:\d: the gzip data is cut short"):
        texts_of(save(f"{name}.gz", gzip.compress(content.encode())[:-12]))


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("filler", [b"x", b"\n", b"# x\n"])
def test_a_gzip_bomb_is_refused_before_its_end(save, monkeypatch, name, filler):
    monkeypatch.setattr(lines, "MAX_CHARACTERS", 5000)
    monkeypatch.setattr(lines, "_MOST_BLANK_LINES", 100)
    path = save(name, gzip.compress(filler * 2**22) + b"the damaged end")
    with pytest.raises(InputError) as caught:
        texts_of(path)
    assert "gzip data" not in str(caught.value)


def test_wrong_options_are_named(save):
    path = save("a.csv", "Reviews\nid,body\n1,A bat.\n")
    assert texts_of(path, text_field="Body") == ["A bat."]
    for options, message in [
        ({"skip_bad": True}, r"a.csv:2: .* \['id', 'body'\] with --text-field"),
        ({"encoding": "zip"}, "unknown encoding"),
        ({"format": "doc"}, "the formats are"),
    ]:
        with pytest.raises(InputError, match=message):
            texts_of(path, **options)


def test_lines_keep_their_numbers(save):
    text = "\ufeffOne.\r\n\r\n Two.\rThree"
    expected = [(1, "One."), (3, " Two."), (4, "Three")]
    for found in (
        polyseme.read(save("a.txt", text), lines=True),
        typed_documents([text], Reading(lines=True)),
    ):
        assert [(d.fields["line"], d.text) for d in found] == expected
    assert [d.text for d in typed_documents([text], Reading())] == [text]


@given(
    st.lists(st.text("ab ,;\"'\r\n\x85\u2028银😀", max_size=12), min_size=1, max_size=4),
    st.permutations(["id", "text", "note"]),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["", "\ufeff", "My reviews\n\n"]),
)
def test_tables_as_spreadsheets_save_them(folder, texts, columns, delimiter, quoting, above):
    records = [{"id": str(i), "text": text, "note": "n"} for i, text in enumerate(texts)]
    out = io.StringIO()
    writer = csv.DictWriter(out, columns, delimiter=delimiter, quoting=quoting)
    writer.writeheader()
    writer.writerows(records)
    (folder / "a.csv").write_bytes((above + out.getvalue()).encode())
    assert [document.fields for document in read_documents([folder / "a.csv"])] == records


@pytest.mark.parametrize("delimiter", ",\t")
def test_a_long_cell_far_down(save, monkeypatch, delimiter):
    monkeypatch.setattr(delimited, "_QUOTING_LINES", 10)
    limit, cell = csv.field_size_limit(), "A bat.\n" * 30_000
    content = "id|text\n" + "1|A cat.\n" * 300 + f'2|"{cell}"\n3|End.\n'
    assert texts_of(save("a.csv", content.replace("|", delimiter)))[-2:] == [cell, "End."]
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize(
    ("content", "fields"),
    [
        (",text,a,a,\n0,Hi,1,2,\n", [{"column 1": "0", "text": "Hi", "a": "1", "input_a": "2"}]),
        ("id,text\n1,A\ntext,id\nB,2\n", [{"id": "1", "text": "A"}, {"id": "2", "text": "B"}]),
        ('text\nWell, yes.\n"No, no."\n', [{"text": "Well, yes."}, {"text": "No, no."}]),
        ("text\nWell, yes.\n", [{"text": "Well, yes."}]),
        ('text\tid\n"Go," I said.\t1\n', [{"text": '"Go," I said.', "id": "1"}]),
        ('id\ttext\n1\t"a\tb\nc"\n', [{"id": "1", "text": "a\tb\nc"}]),
        ("sep=|\ntext|id\nA\n", [{"text": "A", "id": ""}]),
        ('id, text\n1, "Well, yes."\n', [{"id": "1", "text": "Well, yes."}]),
        ("text,a,a,a\nHi,1,2,3\n", [{"text": "Hi", "a": "1", "input_a": "2", "input_a 4": "3"}]),
        ("", []),
    ],
)
def test_untidy_tables(save, content, fields):
    assert [document.fields for document in polyseme.read(save("a.csv", content))] == fields


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.jsonl", b'{"text": "A"}\n{oops\n{"text": "B"}', 2),
        ("a.jsonl", b'{"text": "A"}\n{"text": "\xe9"}\n{"text": "B"}', 2),
        ("a.jsonl", b'{"text": "A"}\n\n{"text": null}\n{"text": "B"}', 3),
        ("a.txt", b"A\n\xe9\nB", 2),
        ("a.csv", b"id,text\n1,A\n2,Well, no\n3,B", 3),
        ("a.csv", b'id,text\n1,A\n2,"Open\n3,B', 3),
        ("a.csv", b'id,text\n1,A\n2,"x\n\xe9"\n3,B', 4),
        ("a.tsv", b"id\ttext\n1\tA\n2\n3\tB", 3),
        ("a.conllu", f"{row(1, 'A')}\n{row(1, 'x')}2 y\n\n{row(1, 'B')}".encode(), 4),
    ],
)
def test_a_bad_record_stops_the_run_or_is_skipped(save, name, content, line):
    path, skipped = save(name, content), []
    with pytest.raises(InputError, match=f"{name}:{line}: ") as caught:
        texts_of(path, lines=True)
    found = read_documents([path], Reading(lines=True, skip_bad=True), skipped.append)
    assert [document.text for document in found] == ["A", "B"]
    assert list(map(str, skipped)) == [str(caught.value)]


def test_skipping_goes_on_to_the_next_file(save):
    files = [save("a.txt.gz", gzip.compress(b"A bat.")[:-9]), save("b.txt", "B")]
    with pytest.warns(UserWarning, match="a.txt.gz:1: .* rest of this file"):
        assert texts_of(files, skip_bad=True) == ["B"]


def test_progress_counts_the_bytes_on_disk(save):
    files, seen = [save("a.txt.gz", gzip.compress(b"x" * 9999)), save("b.txt", "B")], []
    list(read_documents(files, progress=seen.append))
    assert seen == sorted(seen)
    assert seen[-1] == sum(file.stat().st_size for file in files)


def test_raganato_instances_are_targets(save):
    (document,) = polyseme.read(save("a.data.xml", XML))
    assert document.targets == (Target(2, 6, "cafe", "n"),)
    assert (document.fields["id"], document.targets[0].id) == ("d0", "d0.s0.t0")
    with pytest.raises(InputError, match=r"a\.data\.xml:4: broken XML"):
        texts_of(save("a.data.xml", XML.replace("</sentence>", "")))


def test_parquet(save, tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {
        "body": ["A bat.", None],
        "targets": [[{"start": 2, "end": 5}], None],
        "day": [date(2024, 1, 2), None],
        "at": arrow.array([1, None], "timestamp[ns]"),
        "price": [Decimal("1.50"), None],
        "score": [float("nan"), 1.0],
    }
    parquet.write_table(arrow.table(columns), path := tmp_path / "a.parquet")
    found = iter(polyseme.read(path, text_field="body"))
    document = next(found)
    assert (document.text, document.targets) == ("A bat.", (Target(2, 5),))
    kept = [document.fields[name] for name in ("day", "at", "price", "score")]
    assert kept == ["2024-01-02", "1970-01-01 00:00:00.000000001", "1.50", None]
    with pytest.raises(InputError, match=r'a\.parquet:2: "body" is null'):
        next(found)
    with pytest.raises(InputError, match="--text-field"):
        texts_of(path)
    with pytest.raises(InputError, match="not readable Parquet"):
        texts_of(save("b.parquet", path.read_bytes()[:-20]))
    parquet.write_table(arrow.table([["A"], [1], [2]], names=["text", "n", "n"]), path)
    with pytest.raises(InputError, match="two columns have one name"):
        texts_of(path)


@pytest.mark.parametrize(
    ("taken", "left_out", "kind"),
    [
        (["a.txt", "b/c.jsonl"], ["a.txt.gz", "index.csv", "scan.pdf"], None),
        (["a.csv", "b.csv.gz"], ["LICENSE.txt", "README.md"], None),
        (["x.data.xml"], ["x.gold.key.txt"], None),
        (["AA/wiki_00"], ["README.md"], "jsonl"),
        (["a.conllu"], ["a.txt"], "conllu"),
        (["a.txt", "b.txt", "c"], ["LICENSE-MIT", "README", "a.txt~"], "text"),
        (["a.csv", "part-0"], ["Makefile", "_metadata"], "csv"),
        (["a.jsonl"], ["notes"], "jsonl"),
        (["a.txt"], ["AUTHORS", "README", "notes"], None),
        (["Mr. Smith", "a.txt", "b.gz", "wsj.0001"], ["c.7z"], None),
        (["a", "b"], ["README.md"], None),
        (["a", "b"], ["index.csv"], None),
        (["a", "b"], ["a~"], None),
        (["a.jsonl"], ["TODO", "notes"], None),
    ],
)
def test_a_folder_says_what_it_leaves_out(save, tmp_path, taken, left_out, kind):
    for name in [*taken, *left_out, ".hidden.txt", ".git/a.txt"]:
        save(name, "file,year\n" if name == "index.csv" else "id,text\n1,A bat.\n")
    with pytest.warns(UserWarning, match=f"left out {', '.join(left_out)} "):
        assert find_files([tmp_path], Reading(kind)) == [tmp_path / name for name in taken]


@pytest.mark.parametrize("kind", [None, "text"])
def test_a_folder_of_files_with_no_suffix(save, tmp_path, kind):
    stories = {"test/1": "A bat.", "test/2": "A cat.", "training/3": "A rat."}
    others = {"README": "About.", "cats.txt": "test/1 bat\ntest/2 cat\n"}
    for name, content in (stories | others).items():
        save(name, content)
    with pytest.warns(UserWarning, match=r"left out README, cats\.txt "):
        assert texts_of(tmp_path, format=kind) == list(stories.values())
        save("test/2", "A café.".encode("cp1252"))
        with pytest.raises(InputError, match=r"2:1: .*--encoding"):
            texts_of(tmp_path, format=kind)


def test_a_corpus_can_be_a_folder_of_files_with_no_suffix(save, tmp_path):
    for name in "1", "2":
        save(name, "A bat.")
    save("notes.txt", "1 is a bat.\nSo is 2.")
    with pytest.warns(UserWarning, match="reading 2 suffixless, 1 text files"):
        assert list(corpus_reader(tmp_path)()) == ["A bat.", "A bat.", "1 is a bat.\nSo is 2."]


def test_documents_among_many_binary_files_are_read(save, tmp_path):
    for name in "a.png", "blobs/1", "blobs/2":
        save(name, b"\x89PNG\r\n\x1a\n\0\0")
    save("captions.csv", "text\nA bat.\n")
    with pytest.warns(UserWarning, match="reading only 1 of 4 files"):
        assert texts_of(tmp_path) == ["A bat."]


@pytest.mark.parametrize(
    ("suffix", "content", "stray", "options"),
    [
        ("txt", "A bat.", b"\x7fELF\0\0", {}),
        ("txt", "A bat.", b"\x7fELF\0\0", {"format": "text"}),
        ("jsonl", '{"text": "A bat."}', "To do.", {"format": "jsonl"}),
        ("csv", "id,body\n1,A bat.", "To do.", {"text_field": "body"}),
    ],
)
def test_a_stray_file_is_not_read_with_those_that_have_no_suffix(
    save, tmp_path, suffix, content, stray, options
):
    for name in f"a.{suffix}", "b", "c":
        save(name, content)
    save("stray", stray)
    with pytest.warns(UserWarning, match="left out stray "):
        assert texts_of(tmp_path, **options) == ["A bat."] * 3


def test_a_bad_first_record_does_not_hide_a_file_with_no_suffix(save, tmp_path):
    save("a.jsonl", '{"text": "A bat."}')
    save("b", '{"text": \n{"text": "A cat."}')
    with pytest.warns(UserWarning, match="skipped .*b:1: "):
        assert texts_of(tmp_path, format="jsonl", skip_bad=True) == ["A bat.", "A cat."]


def test_a_readme_does_not_stand_for_its_folder(save, tmp_path):
    save("README.txt", "About.")
    save("reviews.pos", "A bat.")
    with pytest.raises(InputError, match="--input-format"):
        texts_of(tmp_path)
    with pytest.warns(UserWarning, match="left out README"):
        assert texts_of(tmp_path, format="text") == ["A bat."]


@pytest.mark.parametrize(
    "content", ["word\tsense\ttext\ncafé\ts\tUn café", '{"word":"café","sense":"s","text":"café"}']
)
def test_examples_in_another_encoding(save, content):
    (example,) = read_examples(save("e.txt", content.encode("utf-16")), "utf-16")
    assert example.word == "café"


def test_the_command_lists_what_it_skips(run):
    stdin = "id;body\n1;A café piano.\n2\n".encode("cp1252")
    options = "--text-field", "body", "--encoding", "cp1252", "--skip-bad", "--format", "jsonl"
    result = run("tag", *options, stdin=stdin)
    assert [(r["id"], r["words"][-1]["sense"]) for r in result.records] == [
        ("1", "piano%1:06:00::")
    ]
    assert "skipped <stdin>:3: " in result.err


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("Review\n\nid;review\n1;A bat.\n", ["A bat."]),
        ("Review,,\r\n,,\r\nid,review,stars\r\n1,A bat.,5\r\n", ["A bat."]),
        ("review\nbuy, review, return\nreview\n", ["buy, review, return", "review"]),
        ('review\n"buy,review"\n', ["buy,review"]),
    ],
)
def test_a_title_can_be_the_name_of_the_text_column(save, content, texts):
    assert texts_of(save("a.csv", content), text_field="review") == texts


def test_rows_before_the_damage_are_read(save):
    path = save("a.csv.gz", gzip.compress(b"id,text\n1,A\n2,B\n")[:-4])
    with pytest.warns(UserWarning, match="a.csv.gz:4: "):
        assert texts_of(path, skip_bad=True) == ["A", "B"]


def test_json_too_deep_to_write_again_is_refused(save):
    assert texts_of(save("a.jsonl", json.dumps({"text": "A", "wide": [[1]] * 500}))) == ["A"]
    with pytest.raises(InputError, match=r"a\.jsonl:1: JSON can be nested"):
        texts_of(save("a.jsonl", '{"text": "A", "deep": ' + "[" * 400 + "]" * 400 + "}"))


def test_a_corpus_can_be_what_read_gives(save):
    found = polyseme.read(save("a.csv", "id,body\n1,A\n2,B\n"), text_field="body")
    for corpus in found, iter(found), [found]:
        read = corpus_reader(corpus)
        assert list(read()) == list(read()) == ["A", "B"]


def test_learning_takes_the_reading_options(run, save):
    rows = "word,sense,text\ncafé,place,a small café\ncafé,drink,a strong café\n"
    save("e.csv", rows.encode("cp1252"))
    save("c.csv.gz", gzip.compress("id,body\n1,A café.\n2\n3,My café.\n".encode("cp1252")))
    options = "--text-field", "body", "--encoding", "cp1252", "--skip-bad", "--corpus", "c.csv.gz"
    result = run("learn", "e.csv", "-o", "m", "--method", "collocations", *options)
    assert result.out.splitlines()[1].split()[:4] == ["café", "2", "2", "2"]
    assert result.err.count("skipped c.csv.gz:3: ") == 1


def test_induction_names_the_line_of_an_occurrence(save):
    path = save("a.txt.gz", gzip.compress("Café.\n\nA crane.\n".encode("utf-16")))
    crane = Vocabulary([TaughtWord("crane")], open_language("en"))
    for each_line, source, offset in (False, f"{path}", 9), (True, f"{path}#3", 2):
        (make,) = read_occurrences(polyseme.read(path, lines=each_line, encoding="utf-16"), crane)
        assert make()[1:] == (source, offset)


@pytest.mark.parametrize(
    "command",
    [
        ["tag", "bad.jsonl", "-o", "old.jsonl"],
        ["tag", "bad.jsonl", "-o", "out/"],
        ["learn", "examples.csv", "--corpus", "-", "-o", "out"],
    ],
)
def test_skipping_every_record_is_an_error(run, save, tmp_path, command):
    bad, old = save("bad.jsonl", '{"body": "A bat."}\n'), save("old.jsonl", "mine")
    save("examples.csv", "word,sense,text\nbat,animal,A bat flew.\nbat,club,Swing the bat.\n")
    result = run(*command, "--skip-bad", stdin=bad.read_bytes())
    assert result.code == 1 and "every record was skipped" in result.err
    assert old.read_text() == "mine" and not list(tmp_path.glob("out/[!.]*"))


def test_one_file_of_a_corpus_can_be_all_bad(save):
    files = [save("a.jsonl", "{oops"), save("b.txt", "A bat.")]
    vocabulary = Vocabulary([TaughtWord("bat")], open_language())
    with pytest.warns(UserWarning, match="a.jsonl:1"):
        (make,) = read_occurrences(polyseme.read(files, skip_bad=True), vocabulary)
    assert make().context.text == "A bat."


@pytest.mark.parametrize(
    "rows",
    [
        "1,text,The bank closed.\n2,image,A bat.\n3,text,Hi\n",
        "1,voice note,A bat.\n2,Text,The bank closed.\n",
    ],
)
def test_a_cell_that_says_text_is_no_header(save, rows):
    with pytest.raises(InputError, match=r"a.csv:1: .* \['id', 'type', 'body'\] with --text-field"):
        texts_of(save("a.csv", f"id,type,body\n{rows}"), skip_bad=True)


@pytest.mark.parametrize("text", ["A bat flew.", "苹果很甜"])
def test_a_title_can_fill_its_row(save, text):
    assert texts_of(save("a.csv", f"Exported,2024\nid,text\n1,{text}\n")) == [text]


@pytest.mark.parametrize("field", ["text", "body"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("export", "id,{}\n1,A bat.\n"),
        ("a.txt", "id;{}\n1;A bat.\n"),
        ("a.txt", "Reviews\t\r\nid\t{}\r\n1\tA bat.\r\n"),
        ("a.txt", '{{"{}": "A bat."}}\n'),
    ],
)
def test_a_named_field_is_found_whatever_the_suffix(save, name, content, field):
    assert texts_of(save(name, content.format(field)), text_field=field) == ["A bat."]


def test_prose_beside_tables_stays_prose(save):
    prose = "A bat.\nMind, body, soul.\n"
    files = [save("a.csv", "id,body\n1,Hi\n"), save("b.txt", prose)]
    with pytest.warns(UserWarning, match="no column 'body'"):
        assert texts_of(files, text_field="body") == ["Hi", prose]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("before", ["One. \n", "Title\n \n"])
def test_a_context_ends_alike_with_any_line_end(before, end):
    text = f"{before}A bat\nflew.\nTwo.".replace("\n", end)
    start = text.index("bat")
    assert context(text, start, start + 3) == (f"A bat{end}flew.", 2, 5)


@pytest.mark.parametrize(
    ("name", "cure"), [("a.XLSX", "CSV"), ("a.docx", "plain text"), ("a.tar.gz", "unpack")]
)
def test_other_kinds_of_file_are_named_as_such(save, name, cure):
    with pytest.raises(InputError, match=cure):
        texts_of(save(name, b"PK\0\nstray line\n"), lines=True, skip_bad=True)


def test_only_tag_suggests_its_text_option(run):
    assert "use --text" in run("tag", "A bat flew. " * 40).err
    assert run("induce", "bat", "docs", "-o", "m").err.endswith("docs: no such file or folder\n")


def test_a_table_or_one_long_text_is_no_corpus():
    pandas = pytest.importorskip("pandas")
    table = {"text": ["A bat."]}
    for corpus, cure in (
        (table, "column"),
        (pandas.DataFrame(table), "column"),
        ("苹果" * 500, "list"),
    ):
        with pytest.raises(InputError, match=cure):
            corpus_reader(corpus)
    assert list(corpus_reader(pandas.DataFrame(table)["text"])()) == ["A bat."]
