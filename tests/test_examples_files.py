import csv
import io
import json
from collections import namedtuple

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.errors import InputError
from polyseme.examples import Example
from polyseme.formats import lines
from polyseme.formats.examples import as_example, read_examples
from polyseme.formats.senseval import is_lexical_sample, read_senseval

HEADER = "word,sense,text\n"
SPANS = "word,sense,text,start,end\n"
TABS = "word\tsense\ttext\n"


@pytest.fixture
def write(tmp_path):
    def write(content, name="e.csv"):
        (tmp_path / name).write_bytes(content.encode())
        return tmp_path / name

    return write


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "content, line",
    [
        ("\ufeff Word ,SENSE,Text\r\n bank ,river,The bank.\r\n", 2),
        ("word,sense,text\r\rbank,river,The bank.\r", 3),
        ("Banks, cranes, and more\n;;\nword;sense;text\n;;\nbank;river;The bank.", 5),
        ("sep=|\nword|sense|text\nbank|river|The bank.\n", 3),
        (",text,note,sense,word,note\n0,The bank.,a,river,bank,b\n", 2),
        ("word,sense,text,start,end\nbank,river,The bank.\n", 2),
        ('word, sense, text\nbank, river, "The bank."\n', 2),
        ('"word", "sense", "text"\n"bank", "river", "The bank."\n', 2),
        ("word,sense,text,start,end,definition\nbank,river,The bank.,NA,NA,NA\n", 2),
        ("word,sense,text,note\nbank,river,The bank.,a,\n", 2),
        (HEADER + "\ufeffsense,word,text\nriver,bank,The bank.\n", 3),
        ('\n{"Word": "bank", "sense": "river", "text": "The bank.", "end": null, "x": {}}\n', 2),
    ],
)
def test_files_as_people_save_them(write, content, line):
    path = write(content)
    assert read_examples(path) == [Example("bank", "river", "The bank.", origin=f"{path}:{line}")]


@pytest.mark.parametrize(
    "cells, texts",
    [
        (['"Bank" is a word', 'a 5" bank'], None),
        (['"To the bank', 'a bank of 5"'], None),
        (['"To the bank."', "a bank"], None),
        (['"Well, a bank."', 'the "bank" shut'], None),
        (['"the ""bank"""', '"a\nbank"'], ['the "bank"', "a\nbank"]),
    ],
)
def test_quotes_in_tab_separated_text(write, cells, texts):
    path = write(TABS + "".join(f"bank\triver\t{cell}\n" for cell in cells), "e.tsv")
    assert [example.text for example in read_examples(path)] == (texts or cells)


def test_offsets_and_definitions(write):
    [example] = read_examples(write(SPANS + "bank,river,  A bank ,4.0, 8\n"))
    assert example[2:5] == ("  A bank ", 4, 8)
    [example] = read_examples(write("word,sense,definition\nbank,river,sloping land\n"))
    assert example[:6] == ("bank", "river", "", None, None, "sloping land")


def test_offsets_do_not_count_the_space_after_a_comma(write):
    [example] = read_examples(write("word, sense, text, start, end\nbank, river, A bank, 2, 6\n"))
    assert example[2:5] == ("A bank", 2, 6)


def test_a_multiword_marked_on_each_token_is_one_example(write):
    rows = (f"{i}\t{w}" + "\t_" * 7 + "\tSense=s|SenseSpan=1-2\n" for i, w in [(1, "a"), (2, "b")])
    assert [e.word for e in read_examples(write("".join(rows), "e.conllu"))] == ["a b"]


def test_workbook(tmp_path):
    header = ["Word", "Sense", "Text", "Start", "End"]
    data = [["Mine"], [], header, ["bank", 1, " A bank", 3.0, 7, "note"], ["bank", 2.5, "bank"]]
    path = workbook(tmp_path / "e.xlsx", about=[["Read me", 1]], data=data)
    assert read_examples(path) == [
        Example("bank", "1", " A bank", 3, 7, origin=f"{path}:4"),
        Example("bank", "2.5", "bank", origin=f"{path}:5"),
    ]
    with pytest.raises(InputError, match=r"\['one', 'two'\]"):
        read_examples(workbook(path, one=data, two=data))


@pytest.mark.parametrize(
    "content, message",
    [
        (HEADER + "bank,river,Well, a bank\n", ":2: a cell seems to spill"),
        ("word,sense,text,,\nbank,river,Well,a bank,\n", ":2: a cell seems to spill"),
        ("word,sense,text,definition\nbank,river,A bank, yes\n", ":2: a cell seems to spill"),
        ("word,sense,text,note\na,b,a,\nbank,river,bank 1,000,\n", ":3: a cell seems to spill"),
        ("word, sense, text, definition\nbank,river,A bank, yes\n", ":2: a cell seems to spill"),
        (HEADER + 'bank,river,"A bank\nbank,money,A bank\n', ":2: a quote"),
        (HEADER + 'bank,river,"A bank\nbank,money,"A, bank"\n', ":2: a quote"),
        (HEADER + 'bank,river,"A bank\nbank,money,A bank of 5"\n', ":2: a quote"),
        ("word,sense,text,Text\n", ':1: the column "text" is there twice'),
        ("Title\nword,label,text\n", ":2: expected a header"),
        ("bank,river,A bank\n" + HEADER, ":1: this example is above the header"),
        (HEADER + ",river,A bank\n", ':2: "word" is missing'),
        (HEADER + "bank, ,A bank\n", ':2: "sense" is missing'),
        (HEADER + "bank,#N/A,A bank\n", ':2: "sense" holds the spreadsheet error'),
        (HEADER + "bank,river\n", ':2: "text" is missing'),
        (SPANS + "bank,river,bank,0,\n", ":2: give both"),
        (SPANS + "bank,river,bank,0,5\n", ":2: start 0 and end 5 mark no word"),
        (SPANS + "bank, river, A bank, 2, 6\n", ":2: start 2 and end 6 mark ' ban'"),
        (SPANS + "bank,river,bank,-1,4\n", ":2: start -1"),
        (SPANS + "bank,river,bank,0.5,4\n", ":2: .* whole numbers"),
        ('{"word": "a", "word": "b"}', ':1: "word" is there twice'),
        ('{"word": "a", "sense": ["b"]}', ':1: "sense" must be text'),
        ('{"word": "a", "text": "\\ud800"}', ":1: .* surrogate"),
        ('{"word": "a"', ":1: broken JSON"),
        (HEADER, ": this file has no examples"),
        ("", ": this file has no examples"),
    ],
)
def test_bad_files_are_named_with_their_line(write, content, message):
    with pytest.raises(InputError, match=r"e\.csv" + message):
        read_examples(write(content))


def test_bad_rows_are_listed_together(write):
    path = write(HEADER + 'bank,river,"A\nbank"\n' + "bank,,A bank\n" * 12)
    with pytest.raises(InputError) as caught:
        read_examples(path)
    listed = [f'{path}:{line}: "sense" is missing' for line in range(4, 14)]
    assert str(caught.value).splitlines() == [*listed, "and 2 more"]


def test_unreadable_files(write, tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_BYTES", 100)
    for path, message in [
        (tmp_path / "absent.csv", "no such file"),
        (tmp_path, "folder"),
        (write(HEADER, "e.xlsx"), "not a readable Excel workbook"),
        (write(HEADER, "e.ods"), "save this workbook as"),
        (write("[\n{}\n]", "e.json"), "one whole JSON object"),
        (write(HEADER * 10), "at most"),
    ]:
        with pytest.raises(InputError, match=message):
            read_examples(path)


def test_python_objects():
    row = namedtuple("Row", "Index text word sense start end")
    expected = Example("bank", "1", "A bank", origin="example 1")
    for record in [
        ("bank", 1, "A bank"),
        {"Word": "bank", "sense": 1.0, "text": "A bank", 7: None},
        row(0, "A bank", "bank", np.int64(1), np.nan, np.nan),
        Example("bank", "1", "A bank"),
    ]:
        assert as_example(record, "example 1") == expected
    assert as_example(expected, "elsewhere") == expected
    for record in ["abc", ("bank", "river"), None, Example("bank", "river", "bank", 0, 9)]:
        with pytest.raises(InputError, match=r"^example 1: "):
            as_example(record, "example 1")


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.text("ab ,;\"'\r\n\x85\u2028银😀", max_size=12), min_size=1, max_size=4),
    st.permutations(["word", "sense", "text", "start", "end"]),
    st.sampled_from([",", ";", "\t", "json"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_text_survives_exactly(tmp_path_factory, contexts, columns, kind, quoting, encoding):
    examples = [Example("bank", "river", f"{c}bank{c}", len(c), len(c) + 4) for c in contexts]
    records = [{name: getattr(example, name) for name in columns} for example in examples]
    out = io.StringIO()
    if kind == "json":
        out.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    else:
        writer = csv.DictWriter(out, columns, delimiter=kind, quoting=quoting)
        writer.writeheader()
        writer.writerows(records)
    path = tmp_path_factory.getbasetemp() / "survives.txt"
    path.write_bytes(out.getvalue().encode(encoding))
    assert [example._replace(origin=None) for example in read_examples(path)] == examples


PIECES = [HEADER, SPANS, TABS, "sep=;\n", '{"word":', "bank", *',;\t"\r\n\0 01}\ufeff']


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_file_gives_examples_or_a_message(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes("".join(pieces).encode())
    try:
        assert all(example.word and example.sense for example in read_examples(path))
    except InputError as error:
        assert str(error).startswith(str(path))


def instance(name, context, *senses):
    answers = "".join(f'<answer instance="{name}" senseid="{sense}"/>' for sense in senses)
    return f'<instance id="{name}" src = "x">{answers}\n<context>{context}</context></instance>\n'


def test_a_lexical_sample_that_is_not_xml(write):
    context = "\n&frac12; of Q&notes < 2  <head>tanks</head> . "
    path = write("\n" + instance("tank.1", context, "tank%vat", "U"), "tank.test")
    example = Example("tank", "tank%vat", "½ of Q&notes < 2 tanks .", 17, 22, None, f"{path}:2")
    assert read_senseval(path) == [(example, {"tank%vat", "U"})]


def test_a_lexical_sample_of_tokens(write):
    context = '<s n="1"/> <wf pos=\'"\'>"</wf> <head> <wf pos="JJ">harder</wf></head><wf>now</wf>'
    path = write('<lexelt item="hard-a">' + instance("x.1", context, "HARD1"), "hard.pos")
    assert read_senseval(path)[0][0][:5] == ("hard", "HARD1", '" harder now', 2, 8)


def test_answers_in_a_key_file(write, tmp_path):
    path = write('<lexelt item="面">' + instance("面.1", "点与<head>面</head>的", ""), "a.xml")
    with pytest.raises(InputError, match=r"a\.xml:1: instance '面.1' has no answer"):
        read_senseval(path)
    write("\ufeff面 面.01 surface/0.7 side/0.3 !! unsure\r\n", "a.key")
    [(example, gold)] = read_senseval(tmp_path)
    assert (example[:5], gold) == (("面", "surface", "点与面的", 2, 3), {"surface", "side"})
    assert read_senseval(path, write("面 面.1 flour", "other.txt"))[0][1] == {"flour"}
    with pytest.raises(InputError, match=r"other\.txt:2: .* another answer"):
        read_senseval(path, write("面 面.1 flour\r面 面.1 side", "other.txt"))


@pytest.mark.parametrize(
    "content, message",
    [
        (instance("a.1", "no head", "x"), ":1: .* <head>"),
        ('<instance id="a.0">\n' + instance("a.1", "<head>a</head>", "x"), ":1: .* not closed"),
        ("<corpus/>", ": no <instance>"),
    ],
)
def test_bad_lexical_samples(write, content, message):
    with pytest.raises(InputError, match=r"a\.xml" + message):
        read_senseval(write(content, "a.xml"))


def test_telling_lexical_samples_from_other_files(write, tmp_path):
    sample = instance("a.1", "<head>a</head>", "x")
    all_words = '<corpus><text><sentence><instance id="d0" lemma="a">context</instance>'
    assert not is_lexical_sample(write(all_words, "a.data.xml"))
    assert not is_lexical_sample(write(HEADER + sample))
    assert not is_lexical_sample(tmp_path)
    assert not is_lexical_sample(tmp_path / "absent")
    assert is_lexical_sample(write(sample, "a.txt"))
    assert is_lexical_sample(tmp_path)
