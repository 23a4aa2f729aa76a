import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import polyseme
from benchmarks.coarse import homonyms
from polyseme.inventory import open_wordnet
from polyseme.inventory.database import key_lemma, key_pos

TEXT = "We fished from the bank of the river. She saw that the lines were drawn on paper."
ROBBERY = "The robbers ran out of the bank with the cash."
RIVER_BANK, MONEY_BANK, BANK_BUILDING = "bank%1:17:01::", "bank%1:14:00::", "bank%1:06:00::"


@pytest.fixture(scope="module")
def wordnet():
    return open_wordnet()


@pytest.fixture(scope="module")
def learned():
    return polyseme.learn(Path(__file__).parent.parent / "examples/examples.csv")


def test_a_group_is_named_by_its_first_member(tagger):
    (bank,) = [word for word in tagger.tag(ROBBERY, coarse=True) if word.text == "bank"]
    assert bank.sense == bank.sense.members[0] == MONEY_BANK
    assert BANK_BUILDING in bank.sense.members
    assert RIVER_BANK not in bank.sense.members
    assert pickle.loads(pickle.dumps(bank)).sense.members == bank.sense.members


def test_plain_senses_have_no_members(tagger):
    tagger.tag(TEXT, coarse=True)
    assert not any(word.sense.members for word in tagger.tag(TEXT))


def test_each_group_has_the_sum_of_its_senses_probabilities(tagger):
    fine, coarse = (tagger.tag(TEXT, top=999, coarse=each) for each in (False, True))
    for plain, word in zip(fine, coarse, strict=True):
        senses = dict([(plain.sense, plain.confidence), *plain.alternatives])
        groups = [(word.sense, word.confidence), *word.alternatives]
        assert sorted(sense for group, _ in groups for sense in group.members) == sorted(senses)
        assert groups == sorted(groups, key=lambda pair: -pair[1])
        for group, confidence in groups:
            assert confidence == pytest.approx(sum(map(senses.get, group.members)), abs=1e-3)


def test_the_threshold_and_the_ballots_are_the_groups(tagger):
    pairs = zip(tagger.tag(TEXT), tagger.tag(TEXT, coarse=True, explain=True), strict=True)
    plain, word = max(pairs, key=lambda pair: pair[1].confidence - pair[0].confidence)
    assert (word.votes[0].sense, word.votes[0].probability) == (word.sense, word.confidence)
    between = (plain.confidence + word.confidence) / 2
    for coarse, sense in (False, None), (True, word.sense):
        words = tagger.tag(TEXT, min_confidence=between, coarse=coarse)
        assert [each.sense for each in words if each.start == word.start] == [sense]


def test_pipe_gives_what_tag_gives(tagger):
    assert list(tagger.pipe([TEXT, ""], coarse=True)) == [tagger.tag(TEXT, coarse=True), []]


def test_groups_share_out_a_words_senses(tagger):
    groups = tagger.senses("bank", coarse=True)
    assert sorted(sense for group in groups for sense in group.members) == sorted(
        tagger.senses("bank")
    )
    assert groups[:2] == [RIVER_BANK, MONEY_BANK]


def test_no_group_crosses_lemmas_parts_of_speech_or_capitals(wordnet):
    heads = wordnet.sense_group
    assert len(heads) == len(wordnet.keys)
    assert (heads[heads] == heads).all()
    assert (wordnet.sense_proper[heads] == wordnet.sense_proper).all()
    for sense in np.flatnonzero(heads != np.arange(len(heads))):
        key, head = wordnet.keys[sense], wordnet.keys[heads[sense]]
        assert (key_lemma(key), key_pos(key)) == (key_lemma(head), key_pos(head))


def test_classic_homonyms_are_apart(wordnet):
    heads, keys = wordnet.sense_group, wordnet.keys
    pairs = homonyms(wordnet, "development")
    assert [(keys[a], keys[b]) for a, b in pairs if heads[a] == heads[b]] == []


def test_a_learned_model_has_no_groups(learned):
    for call in learned.tag, learned.senses, lambda text, coarse: learned.pipe([], coarse=coarse):
        with pytest.raises(polyseme.InputError, match="learn or induce has none"):
            call("", coarse=True)


def test_the_command_gives_the_same_groups_on_any_number_of_processes(run, tmp_path):
    # Padding puts each document in a shard of its own.
    (tmp_path / "in.jsonl").write_text(3 * (json.dumps({"text": ROBBERY + " " * 20_000}) + "\n"))
    one, two = (run("tag", "in.jsonl", "--coarse", "--format=jsonl", "--workers", n) for n in "12")
    assert one.records == two.records
    assert BANK_BUILDING in two.records[-1]["words"][2]["members"]


def test_a_run_does_not_resume_with_other_senses(run):
    assert run("tag", "--text", ROBBERY, "-o", "out/").code == 0
    result = run("tag", "--text", ROBBERY, "-o", "out/", "--coarse")
    assert result.code != 0
    assert "output options" in result.err


def test_the_command_refuses_a_learned_model_before_writing(run, learned, tmp_path):
    learned.save(tmp_path / "model")
    result = run("tag", "--text", ROBBERY, "--model", "model", "--coarse", "-o", "out/")
    assert result.code != 0
    assert "has none" in result.err
    assert not (tmp_path / "out").exists()


def test_any_member_of_the_group_counts_as_right(run, tmp_path):
    before, after = ROBBERY.split("bank")
    words = "".join(f"<wf>{word}</wf>" for word in before.split())
    words += '<instance id="d.s.t" lemma="bank" pos="NOUN">bank</instance>'
    words += "".join(f"<wf>{word}</wf>" for word in after.split())
    (tmp_path / "a.data.xml").write_text(
        f'<corpus><text id="d"><sentence id="d.s">{words}</sentence></text></corpus>'
    )
    for gold, f1, first in (BANK_BUILDING, 1, 0), ("bank%1:17:00::", 0, 1):
        (tmp_path / "a.gold.key.txt").write_text(f"d.s.t {gold}\n")
        report = json.loads(run("evaluate", "a.data.xml", "--coarse", "--format=json").out)
        assert (report["f1"], report["first_sense_f1"]) == (f1, first)


def test_the_server(tagger, learned):
    from serving import serving
    from test_server import ask

    with serving(tagger) as url:
        _, result = ask(url, "/tag", {"text": ROBBERY, "coarse": True})
        assert BANK_BUILDING in result["words"][2]["members"]
        _, listed = ask(url, "/senses?word=bank&coarse=true")
        assert BANK_BUILDING in listed["senses"][1]["members"]
    with serving(learned) as url:  # a long text's response would start before its first word
        assert ask(url, "/tag", {"text": ROBBERY * 500, "coarse": True})[0] == 422


def test_the_spacy_component():
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("polyseme", config={"coarse": True})
    assert BANK_BUILDING in nlp(ROBBERY)[6]._.sense_record["members"]
