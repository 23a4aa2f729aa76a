from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme
from polyseme import InputError, LanguageWarning, ModelError
from polyseme.formats.examples import read_examples
from polyseme.language import open_language

APPLES = Path(__file__).parent.parent / "examples/examples-zh.csv"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BANCO = [
    ("banco", "asiento", "Nos sentamos en un banco del parque a descansar."),
    ("banco", "asiento", "El anciano se sentó en el banco de madera de la plaza."),
    ("banco", "asiento", "Pintaron los bancos del parque donde se sientan los niños."),
    ("banco", "entidad", "El banco me concedió un préstamo para la casa."),
    ("banco", "entidad", "Los bancos subieron los intereses de las hipotecas."),
    ("banco", "entidad", "Abrí una cuenta en el banco para guardar el dinero."),
]


def tags(tagger, text):
    return [(word.text, word.sense) for word in tagger.tag(text)]


@pytest.fixture(scope="module")
def apples():
    return polyseme.learn(APPLES, language="zh")


def test_unsegmented_chinese_is_learned_saved_and_tagged(apples, tmp_path):
    apples.save(tmp_path / "m")
    text = "我想吃一个又甜又脆的苹果。苹果发布了新手机。"
    assert tags(polyseme.load(tmp_path / "m"), text) == [("苹果", "水果"), ("苹果", "公司")]


def test_spaces_between_chinese_words_change_nothing(apples):
    (plain,), (spaced,) = apples.pipe(["我想吃一个苹果。", "我 想 吃 一个 苹果 。"])
    assert (plain.sense, plain.confidence) == (spaced.sense, spaced.confidence)


def test_a_chinese_word_is_not_found_across_other_words():
    rows = [("中医", "医学", "他研究中医理论。"), ("中医", "医生", "她是一位老中医。")]
    rows += [("本", "书", "这是我的本。"), ("本", "钱", "做生意要有本。")]
    tagger = polyseme.learn(rows, language="zh")
    assert tags(tagger, "其中医生来自日本。") == []
    assert [word.start for word in tagger.tag("他在中医学院学习中医。")] == [2, 8]


def test_cilin_links_words_that_the_examples_lack(tmp_path):
    cilin = tmp_path / "cilin.txt"
    cilin.write_text("Bh07A01= 香蕉 牛奶 葡萄 橘子\nBo01A01= 手机 电脑 软件 芯片 耳机\n", "utf-8")
    tagger = polyseme.learn(APPLES, language="zh", method="semantic-space", thesaurus=cilin)
    assert tags(tagger, "葡萄和苹果") == [("苹果", "水果")]
    assert tags(tagger, "芯片和苹果") == [("苹果", "公司")]


def test_spanish_inflections_are_found_and_the_english_methods_stay_out():
    tagger = polyseme.learn(BANCO, language="es-MX")
    assert tags(tagger, "Los bancos cobran intereses por un préstamo.") == [("bancos", "entidad")]
    (word,) = tagger.tag("Se sentaron en un banco del parque.", explain=True)
    assert word.sense == "asiento"
    assert {vote.method for vote in word.votes if vote.sense} <= {"collocations", "word-space"}


@pytest.mark.parametrize(
    ("code", "word", "text", "found"),
    [
        ("es", "papa", "Mi papá peló las papas.", ["papas"]),
        ("fr", "avocat", "L'avocat et les avocats.", ["avocat", "avocats"]),
        ("de", "Bank", "Die Banken und ein Bankett.", ["Banken"]),
        ("ru", "ключ", "Он открыл дверь ключом.", ["ключом"]),
        ("hi", "सोना", "सोना महँगा है।", ["सोना"]),
    ],
)
def test_words_are_found_as_their_language_writes_them(code, word, text, found):
    tagger = polyseme.learn([(word, "a", f"{word} x"), (word, "b", f"y {word}")], language=code)
    assert [each.text for each in tagger.tag(text)] == found


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "example 1: these examples are not English"),
        ({"language": "klingon"}, "unknown language 'klingon'; choose af, ar"),
        ({"language": "es", "method": "encoder"}, "reads only English"),
        ({"language": "es", "method": "semantic-space"}, "thesaurus is English"),
    ],
)
def test_english_data_is_never_applied_to_another_language(options, message):
    with pytest.raises(InputError, match=message):
        polyseme.learn(BANCO, **options)


@pytest.mark.parametrize("code", ["zh", "es"])
@given(text=st.text(st.one_of(st.characters(), st.sampled_from("苹果 。ñ\ud800"))))
def test_tokens_keep_their_offsets(code, text):
    language, end = open_language(code), 0
    for token in language.tokenize(text):
        assert token.start >= end
        assert text[token.start : (end := token.end)] == token.text
    assert all(term == term.lower() for term in language.terms(text))


@pytest.mark.parametrize(
    "text",
    [
        "El banco está cerrado.",
        "Das Kind hat den Ball.",
        "Das Kind hat den Ball in den Garten geworfen.",
        "Die Aussprache ist geschlossen.",
        "Je vais à la banque pour un pain.",
        "Il cane è sul tavolo",
        "我去银行取钱 bank。",
        "Он пошёл в банк",
    ],
)
def test_foreign_text_gets_a_warning_and_no_senses(tagger, text):
    with pytest.warns(LanguageWarning, match="not English"):
        assert tagger.tag(text) == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("Los Angeles police arrest man", "police"),
        ("It has a certain je ne sais quoi.", "certain"),
        ("omg lol dat movie tho smh", "movie"),
        ("Quercus robur, Fagus sylvatica, oak", "oak"),
        ("The word 银行 means a bank.", "bank"),
    ],
)
def test_unusual_english_keeps_its_senses(tagger, text, lemma):
    assert lemma in [word.lemma for word in tagger.tag(text)]


def test_only_the_foreign_sentence_is_left_out(run):
    text = "We sat by the river. Me gusta el pan con sal de la casa."
    done = run("tag", "--format", "jsonl", "--text", text)
    assert [word["lemma"] for word in done.records[0]["words"]] == ["sit", "river"]
    assert done.err.startswith("polyseme: warning: sentences that are not English")


def test_a_target_in_foreign_text_has_the_reason(tagger):
    with pytest.warns(LanguageWarning):
        (word,) = tagger.tag("Me gusta el pan con sal.", [{"start": 12, "end": 15}])
    assert (word.sense, word.reason) == (None, "the text is not English")


def test_conllu_examples(tmp_path):
    rows = [
        "1-2 del _ _",
        "1 de de _",
        "2 el el _",
        "3 bancos banco Sense=seat|SpaceAfter=No",
        "4 . . _",
    ]
    lines = ["{}\t{}\t{}\t_\t_\t_\t_\t_\t_\t{}".format(*row.split()) for row in rows]
    (path := tmp_path / "a.conllu").write_text("\r\n".join(["# sent_id = 1", *lines]))
    (example,) = read_examples(path)
    assert example[:5] == ("banco", "seat", "del bancos.", 4, 10)
    path.write_text("1 del\n")
    with pytest.raises(InputError, match=r"a\.conllu:1: a CoNLL-U row"):
        read_examples(path)


def test_a_hugging_face_encoder_knows_words_that_the_examples_lack(tmp_path):
    hub = pytest.importorskip("huggingface_hub")
    pytest.importorskip("torch")
    pytest.importorskip("transformers")
    try:
        hub.hf_hub_download(MULTILINGUAL, "config.json")
    except OSError:
        pytest.skip("the encoder cannot be downloaded")
    polyseme.learn(BANCO, language="es", encoder=MULTILINGUAL).save(tmp_path / "m")
    tagger = polyseme.load(tmp_path / "m")
    assert tags(tagger, "El banco quebró por sus deudas.") == [("banco", "entidad")]
    assert tags(tagger, "Duerme tumbado sobre un banco de piedra.") == [("banco", "asiento")]
    with pytest.raises(ModelError, match="cannot be loaded"):
        polyseme.learn(BANCO, language="es", encoder=tmp_path)
