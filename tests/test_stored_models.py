"""Model folders that earlier releases saved. They are never written again."""

import json
from pathlib import Path

import pytest

import polyseme
from polyseme.learning import learned
from tests.stored_models import TEXTS, answers, open_stored

SAVED = Path(__file__).parent / "data/format-1"
RECORDED = json.loads((SAVED / "answers.json").read_bytes())
NEEDS = {"pipeline": "spacy", "hugging-face": "transformers", "chinese": "rjieba"}
# The embedded data that all but `learned` were fitted with. Under any other, a model refits itself.
FITTED_WITH = json.loads((SAVED / "corpus/model.json").read_bytes())["model"]["fitted_with"]
TOLERANCE = 0.03  # CPUs differ in their int8 arithmetic


@pytest.fixture(params=TEXTS)
def name(request, monkeypatch):
    pytest.importorskip(NEEDS.get(request.param, "polyseme"))
    monkeypatch.chdir(SAVED)
    return request.param


def without_numbers(record):
    return record | {"words": [(text, sense, list(by)) for text, sense, _, by in record["words"]]}


def numbers(record):
    return [n for _, _, confidence, by in record["words"] for n in (confidence, *by.values())]


def test_it_gives_the_recorded_answers_and_can_be_saved_again(name, tmp_path):
    tagger = open_stored(name)
    found = answers(tagger, name)
    assert without_numbers(found) == without_numbers(RECORDED[name])
    if name == "tuned" or (name != "learned" and learned._fingerprints() == FITTED_WITH):
        assert numbers(found) == pytest.approx(numbers(RECORDED[name]), abs=TOLERANCE)
    tagger.save(tmp_path)
    again = polyseme.load(tmp_path)
    assert (type(again), answers(again, name)) == (type(tagger), found)


def test_it_refits_itself_under_another_encoder(name, monkeypatch):
    monkeypatch.setattr(learned, "_fingerprints", lambda: FITTED_WITH | {"encoder": 0})
    assert without_numbers(answers(open_stored(name), name)) == without_numbers(RECORDED[name])
