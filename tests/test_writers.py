import csv
import gzip
import io
import json
import re
from html.parser import HTMLParser
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme
from polyseme import Document, Sense, Target, Word
from polyseme.cli.output import open_binary
from polyseme.formats import jsonl, parquet
from polyseme.formats.examples import read_examples
from polyseme.formats.writers import OutputFormat, encoded, format_for, join, render

TEXTS = st.text("ab .,;=|#<&\"'\t\r\n\x85\u2028\u0301银😀", max_size=30)
TREEBANK = """\
# sent_id = s1
# text = It didn't take place in the piano-bar.
1	It	it	PRON	PRP	_	4	nsubj	_	_
2-3	didn't	_	_	_	_	_	_	_	_
2	did	do	AUX	VBD	_	4	aux	_	_
3	n't	not	PART	RB	_	4	advmod	_	_
4	take	take	VERB	VB	_	0	root	_	Gloss=x
4.1	go	go	VERB	VB	_	_	_	4:conj	_
5	place	place	NOUN	NN	_	4	obj	_	_
6	in	in	ADP	IN	_	8	case	_	Sense=mine
7	the	the	DET	DT	_	8	det	_	_
8	piano-bar	piano-bar	NOUN	NN	_	4	obl	_	SpaceAfter=No
9	.	.	PUNCT	.	_	4	punct	_	_

"""


def word(text, start, end, name="s"):
    sense = name and Sense(name, lemma="w", label=name, definition=None)
    return Word(start, end, text[start:end], "w", None, sense, 0.75)


def tagged(text, **fields):
    """Every run of letters is a word."""
    words = [word(text, *found.span()) for found in re.finditer(r"\w+", text)]
    return Document(text, fields=fields), words


def written(format, results):
    join(OutputFormat(format), encoded(OutputFormat(format), results, 0), out := io.BytesIO())
    return out.getvalue()


def tsv_rows(results):
    text = io.StringIO(written("tsv", results).decode(), newline="")
    return list(csv.DictReader(text, dialect="excel-tab"))


def csv_rows(results):
    text = io.StringIO(written("csv", results).decode("utf-8-sig"), newline="")
    return list(csv.DictReader(text))


@pytest.mark.parametrize("format", OutputFormat)
@given(st.lists(TEXTS, max_size=5), st.lists(st.integers(0, 5), max_size=3))
def test_joined_shards_are_one_run(format, texts, cuts):
    if format is OutputFormat.PARQUET:
        pytest.importorskip("pyarrow")
    results = [tagged(text, **{f"f{i % 2}": text + "\ud800"}) for i, text in enumerate(texts)]
    shards = [render(format, results[a:b], a) for a, b in pairwise([0, *sorted(cuts), 5])]
    join(format, shards, out := io.BytesIO())
    assert out.getvalue() == written(format, results)


def test_formats_by_name(tmp_path):
    assert all(format_for(Path(f"A{format.suffix.upper()}")) is format for format in OutputFormat)
    assert format_for(Path("a.key.txt")) is OutputFormat.KEY
    path = tmp_path / "a.jsonl.gz"
    assert format_for(path) is OutputFormat.JSONL
    with open_binary(path) as out:
        out.write(b"{}\n")
    assert gzip.decompress(path.read_bytes()) == b"{}\n"


@given(TEXTS)
def test_a_long_document_is_the_same_json(text):
    results = [tagged(text, id=[1], note=text)]
    whole = written("jsonl", results)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jsonl, "PIECE", 3)
        assert written("jsonl", results) == whole


@given(
    st.lists(st.sampled_from(['"start": null', "%s", "%", "\\", '"', "\u2028", "é"])).map("".join)
)
def test_words_are_written_as_their_records(text):
    fine = Sense(f"k{text}", lemma=text, label=text, definition=text)
    coarse = Sense(fine, **vars(fine), members=(fine,), synset="1-n")
    words = [
        Word(0, 1, text, text, None, sense, 1e-05, ((fine, 0.25), (coarse, 0.0)))
        for sense in (fine, coarse, None)
    ]
    expected = jsonl.dumps({"text": "a", "words": list(map(jsonl.word_record, words))})
    assert written("jsonl", [(Document("a"), words)]).decode() == expected + "\n"


def test_numbers_that_json_lacks_become_null(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(
        '{"text": "NaN", "a": NaN, "b": [-Infinity, 1e999, 2]}'
    )
    results = [(document, []) for document in polyseme.read(path)]
    expected = b'{"text": "NaN", "a": null, "b": [null, null, 2], "words": []}\n'
    assert written("jsonl", results) == expected


def test_a_field_finds_a_free_name():
    fields = {"input_" * i + "words": i for i in range(1500)}
    assert json.loads(written("jsonl", [tagged("", **fields)]))["input_" * 1500 + "words"] == 0


@pytest.mark.parametrize("coarse", [False, True])
def test_tsv_and_parquet_columns_keep_their_places(tagger, coarse):
    document = Document("A bank.", fields={"members": 3, "context": "x"})
    expected = (
        "document start end text lemma pos sense confidence label definition synset reason "
        "alternatives votes target members context other_fields"
    )
    (row,) = tsv_rows(tagger.stream([document], coarse=coarse))
    assert (" ".join(row), row["members"], row["context"]) == (expected, "3", "x")
    reader = pytest.importorskip("pyarrow.parquet")
    data = written("parquet", tagger.stream([document], coarse=coarse))
    assert " ".join(reader.read_schema(io.BytesIO(data)).names) == expected


def test_csv_lists_the_members_of_a_coarse_sense(tagger):
    text = "I put money in the bank."
    *_, row = csv_rows(tagger.stream([text], coarse=True))
    assert {"bank%1:14:00::", "bank%1:06:00::"} <= set(row["members"].split("; "))
    assert {row["members"] for row in csv_rows(tagger.stream([text]))} == {""}


def test_csv_opens_in_excel_and_pandas():
    text = 'Café, "bar";-)\n- 银 😀'
    data = written("csv", [tagged(text, id=7, context="mine")])
    assert data.startswith(b"\xef\xbb\xbfdocument,start,end,text,context,lemma,")
    table = pytest.importorskip("pandas").read_csv(io.BytesIO(data))
    assert table[["document", "text", "context", "id", "input_context"]].values.tolist() == [
        [0, each, text, 7, "mine"] for each in ("Café", "bar", "银")
    ]


def test_a_long_text_gives_excerpts_of_whole_words():
    words = [f"w{i:05}" for i in range(1000)]
    rows = csv_rows([tagged("\n".join(words))])
    assert rows[0]["context"] == " ".join(words[:15]) + "…"
    assert rows[500]["context"] == "…" + " ".join(words[486:515]) + "…"
    assert rows[-1]["context"] == "…" + " ".join(words[-15:])


@given(TEXTS, st.integers(0, 600), st.integers(0, 600), st.sampled_from(" 。"))
def test_a_context_is_bounded_and_holds_its_word(text, before, after, filler):
    for row in csv_rows([tagged(f"x{filler * before}{text}{filler * after}")]):
        assert row["text"] in row["context"] and len(row["context"]) < 520


def test_a_csv_cell_fits_a_spreadsheet():
    (row,) = csv_rows([tagged("bat", fits="x" * 32_000, long="x" + "😀" * 20_000)])
    assert (row["fits"], row["long"]) == ("x" * 32_000, "x" + "😀" * 15_999 + "…")


@pytest.mark.parametrize("formula", ["=1+1", '"=1', "@SUM(A1)", "-2+cmd|x"])
@pytest.mark.parametrize("gap", ";\n")
def test_csv_has_no_formulas_when_split_at_semicolons(gap, formula):
    (row,) = csv_rows([tagged("bat", note=f"a{gap}{formula}")])
    assert row["note"] == f"a{gap}'{formula}"


def test_tsv_keeps_the_fields():
    first, second, third = tsv_rows(
        [tagged("A bat", id=7, sense="mine", page="x" * 2000), tagged("Cat", id=None, new=[1])]
    )
    assert [first[name] for name in ("document", "text", "sense", "id")] == ["0", "A", "s", "7"]
    assert (second["start"], second["end"], second["input_sense"]) == ("2", "5", "mine")
    assert (len(first["page"]), second["page"]) == (2000, "")
    assert (third["document"], third["id"], third["other_fields"]) == ("1", "", '{"new": [1]}')


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r=1"])
@pytest.mark.parametrize("rows", [tsv_rows, csv_rows])
def test_rows_have_no_formulas(rows, cell):
    document = Document(cell, fields={cell: cell, "n": "-1.5"})
    (row,) = rows([(document, [word(cell, 0, len(cell), cell)])])
    assert row.pop("n") == "-1.5"
    assert row["text"] == row["sense"] == row[row["text"]]
    assert row["text"][0] == "'" and row["text"].replace("'", "") == cell
    assert not any(each.strip().startswith(tuple("=+-@")) for each in [*row, *row.values()])


@given(TEXTS)
def test_tsv_cells_survive(text):
    (row,) = tsv_rows([tagged("bat", note=f"x{text}")])
    assert row["note"] == f"x{text}"


def test_parquet_types_its_columns_and_loses_nothing(monkeypatch):
    reader = pytest.importorskip("pyarrow.parquet")
    monkeypatch.setattr(parquet, "_ROWS_IN_GROUP", 2)
    results = [tagged("a", n=None, x=1), tagged("b", n=2, x=0.5), tagged("c", n="two", x=2**70)]
    rows = reader.read_table(io.BytesIO(written("parquet", results))).to_pylist()
    assert [(r["text"], r["end"], r["confidence"], r["n"], r["x"]) for r in rows] == [
        ("a", 1, 0.75, None, 1.0),
        ("b", 1, 0.75, 2, 0.5),
        ("c", 1, 0.75, None, None),
    ]
    assert json.loads(rows[2]["other_fields"]) == {"n": "two", "x": 2**70}


def test_key_lines(tagger):
    targets = [
        {"start": 2, "end": 7, "id": "d0.t0"},
        {"start": 0, "end": 1, "lemma": "zq", "id": 1},
    ]
    results = tagger.stream([Document("A piano.", targets), "A piano."])
    assert written("key", results) == b"d0.t0 piano%1:06:00::\nd1.2-7 piano%1:06:00::\n"


def test_conllu_keeps_the_users_rows(tmp_path):
    def annotated(content):
        (path := tmp_path / "a.conllu").write_text(content, "utf-8")
        (document,) = polyseme.read(path)
        spans = {"do": (3, 6), "happen": (10, 20), "a|b": (28, 33), "pub": (34, 37)}
        words = [word(document.text, *span, name) for name, span in spans.items()]
        return written("conllu", [(document, words)]).decode()

    out = annotated(TREEBANK)
    before, after = ([line.split("\t") for line in t.split("\n")] for t in (TREEBANK, out))
    assert [row[:9] for row in after] == [row[:9] for row in before]
    assert {row[0]: row[9] for row in after[2:-2] if row[9] != "_"} == {
        "2": "Sense=do|SenseConfidence=0.750",
        "4": "Gloss=x|Sense=happen|SenseConfidence=0.750|SenseLemma=w|SenseSpan=4-5",
        "5": "SenseSpan=4-5",
        "6": "InputSense=mine",
        "8": r"SpaceAfter=No|Sense=a\pb,pub|SenseConfidence=0.750,0.750|SensePart=piano,bar",
    }
    assert annotated(out) == out
    _, example = read_examples(tmp_path / "a.conllu")
    assert (example.sense, example.text[example.start : example.end]) == ("happen", "take place")


@given(TEXTS)
def test_conllu_from_plain_text_follows_the_rules(text):
    conllu = pytest.importorskip("conllu")
    document, words = tagged(text, note=text)
    out = written("conllu", [(document, words)]).decode()
    assert out.splitlines() == out.split("\n")[:-1]
    for line in out.splitlines():
        assert line[:1] in "#" or (len(cells := line.split("\t")) == 10 and all(cells))
    found = []
    for sentence in conllu.parse(out):
        assert [token["id"] for token in sentence] == list(range(1, len(sentence) + 1))
        spaced = (t["form"] + " " * ("SpaceAfter" not in t["misc"]) for t in sentence)
        assert "".join(spaced).strip() == sentence.metadata["text"]
        found += [t["misc"]["TokenRange"].split(":")[0] for t in sentence if "Sense" in t["misc"]]
    assert found == [str(each.start) for each in words]


def test_conllu_from_the_tagger(tagger):
    out = written("conllu", tagger.stream(["It took place. A piano!"])).decode()
    assert re.findall("# text = (.*)", out) == ["It took place.", "A piano!"]
    assert re.search(r"2\ttook\t.*Sense=take_place%2:30:00::.*SenseSpan=2-3", out)
    assert "2\tpiano\tpiano\tNOUN\t_\t_\t_\t_\t_\tSense=piano%1:06:00::" in out


class Page(HTMLParser):
    def __init__(self, results):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(re.search("<main>\n(.*)</main>", written("html", results).decode(), re.S)[1])

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, *(name for name, _ in attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_shows_text_as_text():
    attack = "\"'><script src=//x>$styles</script><img src=x onerror=alert(1)>"

    def page(text):
        document = Document(text, [Target(1, 5), Target(0, 3)], {text: text})
        return Page([(document, [word(text, 1, 5, text), word(text, 0, 3, None)])])

    assert page(attack).tags == page("harmless").tags
    assert page(attack).text.count(attack) == 3
    assert not re.search(rb"<script|<link|url\(|src=", written("html", []))


def test_offsets_count_the_text_that_is_written():
    fields = {"text": "Title", "body": "A bat"}
    results = [(Document("A bat", None, fields, "body"), [word("A bat", 2, 5)])]
    record = json.loads(written("jsonl", results))
    assert (record["text"], record["input_text"], record["body"]) == ("A bat", "Title", "A bat")
