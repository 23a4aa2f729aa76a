import openpyxl
import pytest

from polyseme.errors import InputError
from polyseme.formats.thesaurus import read_thesaurus

ROGET = """\
Posting Date: some day [EBook #22]
<-- Headings stand between percent (%) markers.
     #9. Preface.-- N. ignored. -->
%
CLASS I, MATTER
%
     #1.  Puddle.-- N. puddle, plash[obs3], duck
pond; mere|, tarn|!; wetness &c. adj.; lake &c. (still water) 343.
<--  p.  1  -->
     [Small ones], drip, "a drop in the road" [Nobody].
     V. splash, wade &c. 267.
     Adj. ankle-deep.
     Phr. aqua viae[Lat].
%
2. DRY, HARD THINGS
%
     #1a. {opp. 1} [Want of water]. Dust.
-- N. dust, grit; dust.

End of the Project Gutenberg EBook, with thanks, regards
"""
TABLE = {"fish": ["trout", "bass"], "music": ["bass"]}


def read(tmp_path, text):
    path = tmp_path / "thesaurus.txt"
    path.write_bytes(text.encode())
    return read_thesaurus(path)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_roget_keeps_the_words_and_drops_the_apparatus(tmp_path, newline):
    puddle = "puddle,plash,duck pond,mere,tarn,wetness,lake,drip,splash,wade,ankle-deep"
    assert read(tmp_path, ROGET.replace("\n", newline)) == {
        "1 Puddle": puddle.split(","),
        "1a Dust": ["dust", "grit"],
    }


def test_an_unclosed_note_of_roget_takes_no_words(tmp_path):
    assert read(tmp_path, "#1. Size.-- N. [Lat; big, fat[obs3]") == {"1 Size": ["big", "fat"]}


def test_cilin_is_grouped_by_minor_class(tmp_path):
    text = "\ufeffBi01A01= 猫 小猫\r\nBi01B02# 狗\u3000狼\r\n\r\n\ufeffBh07A01@ 苹果\r\n"
    assert read(tmp_path, text) == {"Bi01 猫": ["猫", "小猫", "狗", "狼"], "Bh07 苹果": ["苹果"]}


@pytest.mark.parametrize(
    "text",
    [
        "trout,fish\nbass,Ｆish.\nbass,music\nbass,MUSIC\n",
        "Exported,2024\nword,category\ntrout,fish\n\ufeffcategory,word\nfish,bass\nmusic,bass\n",
        'trout;fish\n\n;\n"bass";fish\nbass;music\n',
        "word\tcategory\ntrout\tfish\nbass\tfish\n\nbass\tmusic",
        "My words\n\nNote; Category ;WORD\n;fish;trout\na, b;fish; bass\n;music;bass\n",
    ],
)
def test_tables(tmp_path, text):
    assert read(tmp_path, text) == TABLE


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Word", "Category"), ("trout", "fish"), ("bass", "fish"), ("bass", "music")]:
        book.active.append(row)
    book.save(tmp_path / "words.xlsx")
    assert read_thesaurus(tmp_path / "words.xlsx") == TABLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "thesaurus.txt: this thesaurus has no words"),
        ("word,category\n", "has no words"),
        ("word,category\ntrout,fish\nbass,\n", "thesaurus.txt:3: a row needs one word"),
        ("trout,fish\nbass,fish,music\n", "thesaurus.txt:2: a row needs one word"),
        ("bass,fish\nword,category\nwrasse,fish\n", "thesaurus.txt:1: this row is above"),
        ("cat,beast\ndog,beast\nword,category\ncod,fish\n", "thesaurus.txt:2: this row is above"),
        ("Just some prose.\n", "thesaurus.txt:1: a row needs one word"),
        ("Bi01A01= 猫\n狗\n", "thesaurus.txt:2: a line of Cilin"),
    ],
)
def test_bad_files_are_named_with_their_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_thesaurus(tmp_path / "absent.txt")
