"""Whatever is done to a file, its reader gives something sound or an error that names the file."""

import gzip
import io
import json
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme
from polyseme import InputError
from polyseme.formats import raganato, spreadsheets
from polyseme.formats.examples import read_examples
from polyseme.formats.senseval import read_senseval
from polyseme.formats.thesaurus import read_thesaurus
from polyseme.formats.writers import OutputFormat, render

TABLE = 'Title\nword,sense,text,start,end\nbat,club,"A bat, é\n""b""",2,5\nbat,animal,bats,,\n'
JSON = '{"word": "bat", "sense": 1.5, "text": "A bat", "targets": [{"start": 2, "end": 5}]}\n'
CONLLU = "# sent_id = 1\n" + "".join(
    f"{name}\t{form}" + "\t_" * 7 + f"\t{misc}\n"
    for name, form, misc in [
        ("1-2", "ab", "SpaceAfter=No"),
        (1, "a", "_"),
        (2, "b", "Sense=x|SenseSpan=2-3"),
        (3, "bat", "SenseSpan=2-3"),
    ]
)
ALL_WORDS = """<?xml version="1.0" encoding="UTF-8"?>
<corpus><text id="d">
<sentence><wf>A</wf>
<instance id="a" lemma="bat" pos="NOUN">bat</instance>
</sentence>
</text></corpus>
"""
INSTANCE = '<instance id="a.1">\n<answer senseid="x"/><context><head>a</head></context></instance>'
ROGET = "%\nCLASS\n%\n #1. Bat.-- N. bat[obs3], club (wood); <-- p. 1 -->\n #2. B.-- V. be.\n"
FILES = {
    "a.txt": "A bat.\n\nA café.\n",
    "a.csv": TABLE,
    "a.tsv": re.sub(",(?! )", "\t", TABLE),
    "a.jsonl": JSON * 2,
    "a.conllu": f"{CONLLU}\n{CONLLU}",
    "a.data.xml": ALL_WORDS,
    "a.gold.key.txt": "a bat%1:05:00:: bat%1:06:00::\n",
    "sample.xml": f'<lexelt item="a.n">\n{INSTANCE}\n</lexelt>',
    "sample.key": "a.n a.01 x/0.5 y !! note\n",
    "roget.txt": ROGET,
    "cilin.txt": "Bi01A01= 猫 小猫\nBi01B02# 狗\n",
    "words.csv": "word,category\ntrout,fish\nbass,music\n",
}
MARKS = [
    *(mark.encode() for mark in "\0\r\n\t ,;\"'{}[]<>&%#=|-0\ufeff\u2028\x1c²"),
    *(b"\xff", b"\xed\xa0\x80", rb"\ud800", b"&#xd800;", b"NaN", b"null", b"1e999", b"9" * 5000),
    *(b"sep=;\n", b"<!--", b"<text>", b"[" * 2000),
]


def documents(path):
    with pytest.MonkeyPatch.context() as patch:  # each bad record is a warning
        patch.setattr("warnings.warn", lambda error, **_: check(str(error), path))
        found = list(polyseme.read(path, lines=True, skip_bad=True))
    results = [(document, []) for document in found]
    for line in render(OutputFormat.JSONL, results, 0).splitlines():
        json.loads(line.decode(), parse_constant=pytest.fail)
    for format in OutputFormat:
        render(format, results, 0)


def examples(path):
    for example in read_examples(path):
        assert example.start is None or 0 <= example.start <= example.end <= len(example.text)


def all_words(path):
    for text in raganato.read_raganato(path.with_name("a.data.xml")):
        assert all(text.text[item.start : item.end] for item in text.items if item.gold)


def lexical_sample(path):
    key = path if path.suffix == ".key" else None
    for example, gold in read_senseval(path.with_name("sample.xml"), key):
        assert example.sense in gold and example.text[example.start : example.end].strip()


def thesaurus(path):
    assert all(words and all(words) for words in read_thesaurus(path).values())


READERS = [
    *((documents, name) for name in list(FILES)[:6]),
    *((examples, name) for name in list(FILES)[1:5]),
    *((all_words, name) for name in ("a.data.xml", "a.gold.key.txt")),
    *((lexical_sample, name) for name in ("sample.xml", "sample.key")),
    *((thesaurus, name) for name in ("roget.txt", "cilin.txt", "words.csv")),
]


def check(message, path):
    assert str(path.parent) in message or "every record was skipped" in message


@pytest.fixture(scope="module")
def attempt(tmp_path_factory):
    """Reads `content` in the place of one of the files, and gives the error's message if any."""
    folder = tmp_path_factory.mktemp("damaged")
    for name, content in FILES.items():
        (folder / name).write_bytes(content.encode())

    def attempt(read, name, content):
        (path := folder / name).write_bytes(content)
        try:
            read(path)
        except InputError as error:
            check(str(error), path)
            return str(error)
        finally:
            path.write_bytes(FILES.get(name, "").encode())
        return None

    return attempt


def damaged(content, random):
    for _ in range(random.randint(1, 4)):
        if random.random() < 0.3 and (lines := content.splitlines(keepends=True)):
            at = random.randrange(len(lines))
            lines[at : at + random.randint(0, 1)] = random.choices(lines, k=random.randint(0, 2))
            content = b"".join(lines)
        else:
            at = random.randint(0, len(content))
            rest = content[at + random.choice([0, 0, 1, 3, 10, 1000]) :]
            content = content[:at] + random.choice([b"", *MARKS]) + rest
    return content


def workbook(change):
    """With `change` made to the XML of its sheet."""
    book = openpyxl.Workbook()
    for row in ("word", "sense", "text", "category"), ("bat", 1, "A bat.", "animal"):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(out := io.BytesIO(), "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return out.getvalue()


@pytest.mark.parametrize(("read", "name"), READERS)
def test_the_files_are_sound(attempt, read, name):
    content = FILES[name].encode()
    assert attempt(read, name, content) is attempt(read, name, gzip.compress(content)) is None


@pytest.mark.parametrize(("read", "name"), READERS)
@given(random=st.randoms(use_true_random=True))
def test_damage(attempt, read, name, random):
    content = FILES[name].encode()
    attempt(
        read,
        name,
        damaged(gzip.compress(content, mtime=0) if random.random() < 0.1 else content, random),
    )


@given(random=st.randoms(use_true_random=True))
def test_damaged_workbooks(attempt, random):
    attempt(
        random.choice([examples, thesaurus]), "a.xlsx", workbook(lambda xml: damaged(xml, random))
    )


@pytest.mark.parametrize(
    ("read", "name", "place", "filler"),
    [
        *(
            (lexical_sample, "sample.xml", "</lexelt>", x)
            for x in ("<!--", "<lexelt ", "<instance ")
        ),
        *((lexical_sample, "sample.xml", "</context>", x) for x in ("<answer ", "<head ")),
        (lexical_sample, "sample.xml", " id=", "a"),
        (lexical_sample, "sample.key", "1 x", "0"),
        *((thesaurus, "roget.txt", "be.", x) for x in ("[", "(", "{", "<--")),
        (thesaurus, "roget.txt", "CLASS", "\n"),
        (all_words, "a.data.xml", "</sentence>", "<!-- \n"),
        (documents, "a.data.xml", '"d"', "\n"),
        (documents, "a.csv", ",start", ",a"),
    ],
)
def test_markup_that_never_closes(attempt, read, name, place, filler):
    """Read in quadratic time, each would take minutes."""
    attempt(read, name, FILES[name].replace(place, filler * 200_000 + place).encode())


def test_an_entity_with_too_many_digits_is_text(tmp_path):
    entity = f"&#{'9' * 5000};"
    (path := tmp_path / "a.xml").write_text(INSTANCE.replace("</context>", f"{entity}</context>"))
    assert read_senseval(path)[0][0].text == f"a{entity}"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (" " * 200_000, "unpacked, it can have at most"),
        ('<row r="3"><c r="XFD3"/></row>', "unpacked, it can have at most"),
        ('<row r="9000000000"/>', "a sheet can have 100 rows"),
    ],
    ids=["large", "wide", "long"],
)
def test_a_small_workbook_that_stands_for_a_huge_one(attempt, monkeypatch, rows, message):
    monkeypatch.setattr(spreadsheets, "MAX_BYTES", 100_000)
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 100)
    assert attempt(examples, "a.xlsx", workbook(bytes)) is None
    content = workbook(lambda xml: re.sub(b"(?=</sheetData>)", rows.encode(), xml))
    assert message in attempt(examples, "a.xlsx", content)


def test_a_gzip_bomb_is_no_all_words_set(attempt, monkeypatch):
    monkeypatch.setattr(raganato, "MAX_CHARACTERS", 5000)
    content = gzip.compress(b"<corpus>" + b"x" * 2**22) + b"the damaged end"
    assert "a.data.xml:1: unreadable XML (a <text> can" in attempt(all_words, "a.data.xml", content)
