import json

import numpy as np
import pytest

from polyseme.evaluation import metrics
from polyseme.formats.raganato import read_raganato

DATA = """<corpus><text id="d"><sentence id="s">
<wf>The</wf><instance id="a" lemma="bank" pos="NOUN">bank</instance><wf>did</wf><wf>n't</wf>
<wf>approve</wf><wf>her</wf><wf>``</wf><wf>mortgage</wf><wf>''</wf><wf>.</wf></sentence>
<sentence id="t"><wf>We</wf><wf>ate</wf><instance id="b" lemma="ice" pos="NOUN">ice</instance>
<wf>cream</wf><wf>by</wf><wf>the</wf><instance id="c" lemma="piano" pos="NOUN">piano</instance>
<wf>.</wf></sentence></text></corpus>"""
GOLD = "a bank%1:14:00::\r\n\r\nb ice%1:27:00:: ice%1:13:00:: ice%1:13:01::\nc piano%1:06:00::"


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "toy.data.xml").write_text(DATA)
    (tmp_path / "toy.gold.key.txt").write_bytes(GOLD.encode("utf-8-sig"))
    return tmp_path


def test_tokens_become_natural_text(corpus):
    (text,) = read_raganato(corpus)
    assert text.text == 'The bank didn\'t approve her "mortgage". We ate ice cream by the piano.'
    assert [text.text[i.start : i.end] for i in text.items if i.gold] == ["bank", "ice", "piano"]


def test_targets_given_and_raw(run, corpus):
    given, raw = (
        json.loads(run("evaluate", "toy.data.xml", "--format=json", *more).out)
        for more in ([], ["--raw"])
    )
    assert (given["f1"], given["first_sense_f1"]) == (1, pytest.approx(2 / 3))
    assert (given["not_first_sense"]["targets"], given["by_pos"]["n"]["targets"]) == (1, 3)
    assert raw["verdicts"] == {"right": 2, "longer span": 1}
    assert raw["f1"] == raw["precision"] == pytest.approx(2 / 3)
    assert run("evaluate", corpus).out.splitlines()[3].split() == [
        "all", "3", "100.0", "100.0", "100.0", "66.7",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("toy.data.xml", "<corpus>\n<text></corpus>", "toy.data.xml:2: broken XML"),
        ("toy.data.xml", "<corpus/>", "no <instance>"),
        ("toy.gold.key.txt", "a bank%1:14:00::\nb", "toy.gold.key.txt:2: expected"),
        (
            "toy.gold.key.txt",
            "z bank%1:14:00::",
            "toy.gold.key.txt:1: toy.data.xml has no instance",
        ),
        ("toy.gold.key.txt", GOLD.replace("14:00", "14:77"), "bank%1:14:77:: is no WordNet 3.0"),
        ("toy.gold.key.txt", "a bank%1:14:00::", "no key for 'b'"),
    ],
)
def test_bad_sets(run, corpus, name, content, message):
    (corpus / name).write_text(content)
    result = run("evaluate", "toy.data.xml")
    assert result.code == 1
    assert message in result.err


def test_metrics_against_worked_examples():
    right = np.array([True, True, False, True])
    confidence = np.array([1.0, 0.9, 0.5, 0.5])
    answered = np.array([True, True, True, True, False])
    assert metrics.score(np.append(right, False), answered) == (5, 3 / 4, 3 / 5, 2 / 3)
    assert metrics.calibration_error(right, confidence) == pytest.approx(0.1 / 4)
    assert metrics.coverage_at(0.9, right, confidence, 5) == 2 / 5
    assert metrics.precision_by_coverage(right, confidence, 5, [0.5]) == [(0.5, 4 / 5, 3 / 4)]


def test_bootstrap_interval_is_near_the_normal_one():
    right = np.arange(2500) < 2000  # the standard error is 0.008
    interval = metrics.bootstrap_interval(right, np.ones(2500, bool))
    assert interval == pytest.approx((0.8 - 1.96 * 0.008, 0.8 + 1.96 * 0.008), abs=0.001)
