"""The recipe in miniature: every stage, on a few sentences and tiny networks."""

import gzip
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import polyseme
from polyseme.embedded import EMBEDDED
from polyseme.encoder import Encoder, cosines
from polyseme.errors import InputError
from polyseme.inventory import open_wordnet
from polyseme.inventory.wordnet import WordNet
from polyseme.model import open_encoder_method, wordnet_model

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytest.importorskip("onnx")

from training import loop  # noqa: E402
from training.__main__ import run as train  # noqa: E402
from training.export import export_encoder  # noqa: E402
from training.recipe import read_recipe  # noqa: E402
from training.screening import Screen  # noqa: E402
from training.start import open_start  # noqa: E402
from training.tagged import read_tagged, tagged_glosses  # noqa: E402
from training.windows import Windows  # noqa: E402

RIVER, MONEY = "bank%1:17:01::", "bank%1:14:00::"
TAGGED = [
    ("We fished from the muddy bank of the river.", RIVER),
    ("The boat drifted to the far bank of the stream.", RIVER),
    ("She paid her money into the bank on Monday.", MONEY),
    ("The bank lent him money for a house.", MONEY),
]
TEST_SENTENCE = "No model may ever be trained upon these very words of the test."


def write_raganato(folder):
    folder.mkdir()
    texts, keys = [], []
    for i, (text, key) in enumerate(TAGGED * 3):
        instance = f'<instance id="t{i}" lemma="bank" pos="NOUN">bank</instance>'
        words = [instance if w == "bank" else f'<wf pos="X">{w}</wf>' for w in text.split()]
        texts.append(f"<text><sentence>{''.join(words)}</sentence></text>")
        keys.append(f"t{i} {key}")
    (folder / "a.data.xml").write_text(f"<corpus>{''.join(texts)}</corpus>")
    (folder / "a.gold.key.txt").write_text("\n".join(keys))


def write_wordnet(database, folder):
    """Only the nouns of the sentences above."""
    shutil.copytree(database, folder)
    nouns = {"bank", "river", "money", "boat", "stream", "house", "crane", "water"}
    lines = (folder / "data.noun").read_text().splitlines()
    kept = {int(line.split()[0]): line for line in lines if nouns & set(line.split())}
    for path in folder.glob("data.*"):
        path.write_text("\n".join(kept.values()) if path.suffix == ".noun" else "")
    senses = (folder / "index.sense").read_text().splitlines()
    (folder / "index.sense").write_text("\n".join(s for s in senses if int(s.split()[1]) in kept))


def write_bert(folder):
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.BertConfig(num_hidden_layers=1, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    shutil.copy(EMBEDDED / "encoder/tokenizer.json", folder)


@pytest.fixture(scope="module")
def miniature(tmp_path_factory, database):
    folder = tmp_path_factory.mktemp("recipe")
    write_raganato(folder / "tagged")
    write_bert(folder / "bert")
    write_wordnet(database, folder / "wordnet")
    (folder / "plain.txt").write_text("The crane flew over the water.")
    (folder / "leak.txt").write_text(f"He said: {TEST_SENTENCE.upper()}")
    (folder / "test.xml").write_text("".join(f"<wf>{w}</wf>" for w in TEST_SENTENCE.split()))
    (folder / "recipe.toml").write_text(f"""
        [prepare]
        wordnet = '{folder}/wordnet'
        tagged = ['{folder}/tagged']
        glosses = 0.2
        plain = ['{folder}/plain.txt', '{folder}/leak.txt']
        tests = ['{folder}/test.xml']
        [teachers]
        models = ['{folder}/bert']
        steps = 80
        rate = 3e-3
        rare = 0.3
        [distil]
        start = '{folder}/bert'
        prune_at = 40
        heads = [1]
        neurons = [16]
        sample = 100
        steps = 80
        rate = 3e-3
        spliced = 0.5
        lowered = 0.1
        [heads]
        relations = 0.25
        semcor = '{folder}/tagged'
        [calibrate]
        development = ['{folder}/tagged']
    """)
    train(folder / "recipe.toml", folder / "work")
    return folder


def bank(tagger, text):
    start = text.index("bank")
    (word,) = tagger.tag(text, [polyseme.Target(start, start + 4, "bank", "n")])
    return word.sense


def test_a_model_from_random_weights_learns_its_tags(miniature):
    method = open_encoder_method(
        WordNet(miniature / "work/heads/wordnet"), miniature / "work/heads"
    )
    weights = json.loads((miniature / "work/calibrate/vote.json").read_text())
    tagger = polyseme.Tagger(wordnet_model(method, weights))
    assert [(text, bank(tagger, text)) for text, _ in TAGGED] == TAGGED


def test_the_wording_of_a_test_set_is_screened_out(miniature):
    vocabulary = Windows.open(miniature / "work/prepare/windows.npz").vocabulary
    assert "flew" in vocabulary
    assert "TRAINED" not in vocabulary


def test_a_stopped_run_goes_on_to_the_same_weights(miniature, tmp_path, monkeypatch):
    for stage in "prepare", "teachers":
        shutil.copytree(miniature / "work" / stage, tmp_path / stage)
    seeded = []

    def seed_or_stop(seed):
        seeded.append(seed)
        if len(seeded) == 70:
            raise KeyboardInterrupt
        torch.random.manual_seed(seed)

    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", 0.3)
    monkeypatch.setattr(torch, "manual_seed", seed_or_stop)
    with pytest.raises(KeyboardInterrupt):
        train(miniature / "recipe.toml", tmp_path, "distil")
    train(miniature / "recipe.toml", tmp_path, "distil")
    assert len(seeded) < 70 + 100  # of the 120 steps, the first 40 at least were not run again
    weights = Path("distil/student.safetensors")
    assert (tmp_path / weights).read_bytes() == (miniature / "work" / weights).read_bytes()


def test_other_settings_are_not_mixed_into_finished_stages(miniature, tmp_path):
    changed = tmp_path / "recipe.toml"
    changed.write_text((miniature / "recipe.toml").read_text().replace("[16]", "[8]"))
    with pytest.raises(InputError, match="distil was made with other settings"):
        train(changed, miniature / "work")


def test_fine_tuning_teaches_a_sense_and_keeps_the_others(database, tmp_path, tagger, run):
    # In this user's texts, a bank is a row of switches.
    row, targets = "bank%1:14:01::", [{"start": 12, "end": 16, "sense": "bank%1:14:01::"}]
    texts = [f"Inspect the bank {when}." for when in ("daily", "at noon", "before a shift")]
    assert bank(tagger, "Inspect the bank weekly.") != row
    records = (json.dumps({"text": text, "targets": targets}) for text in texts)
    (tmp_path / "own.jsonl").write_text("\n".join(records))
    (tmp_path / "plain.txt").write_text(TAGGED[0][0])
    # Only WordNet's example speaks for the bank that keeps money.
    nouns = shutil.copytree(database, tmp_path / "wordnet") / "data.noun"
    example = rf"\1{TAGGED[2][0]}"
    nouns.write_text(re.sub('( banking_concern .*")an example', example, nouns.read_text()))
    (tmp_path / "recipe.toml").write_text(f"""
        [prepare]
        wordnet = '{tmp_path}/wordnet'
        tagged = ['{tmp_path}/own.jsonl']
        plain = ['{tmp_path}/plain.txt']
        glosses = 0
        examples = 0
        [distil]
        steps = 20
        gold = 3
    """)
    train(tmp_path / "recipe.toml", tmp_path / "work")
    texts = "--text", "Inspect the bank weekly.", "--text", "They swam to the bank of the river."
    texts += "--text", "Pay the bank some money."
    records = run("tag", "--model", "work/export/model", "--format", "jsonl", *texts).records
    assert [record["words"][1]["sense"] for record in records] == [row, RIVER, MONEY]


def test_the_embedded_encoder_reads_back_into_pytorch(tmp_path):
    student, forms = open_start("embedded"), "we fished from the bank .".split()
    export_encoder(student, tmp_path / "again")
    spans = np.arange(len(forms))[:, None] + (0, 1)
    vectors = [
        Encoder(folder).encode(forms, [False] * len(forms)).vectors(spans)
        for folder in (EMBEDDED / "encoder", tmp_path / "again")
    ]
    assert cosines(*vectors).min() > 0.999


def test_tagged_text_is_read_in_any_letter_case(tmp_path):
    record = {"Text": "A bank.", "Targets": [{"Start": 2, "End": 6, "Sense": RIVER.title()}]}
    (tmp_path / "own.JSON").write_text(json.dumps(record), "utf-8-sig")
    (text,) = read_tagged(tmp_path / "own.JSON", open_wordnet())
    assert text.items == [(2, 6, {}, {RIVER})]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("distil.step = 3", "distil.step is not a setting"),
        ("distill.steps = 3", "distill is not a setting"),
        ("distil.steps = '3'", "distil.steps takes int"),
        ("distil.tokens = 0", "distil.tokens must be at least 1"),
        ("distil.neurons = [16]", "a number for every layer"),
        ("prepare.tagged = 'own.jsonl'", "prepare.tagged takes list"),
        ("prepare.tagged = ['$NOT_SET/own.jsonl']", "set the environment variable NOT_SET"),
    ],
)
def test_a_bad_setting_is_refused_at_once(tmp_path, setting, message):
    (tmp_path / "recipe.toml").write_text(f"prepare.wordnet = 'wordnet'\n{setting}")
    with pytest.raises(InputError, match=message):
        read_recipe(tmp_path / "recipe.toml")


def test_a_missing_test_set_does_not_go_unscreened(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        Screen([tmp_path / "misspelt"])


def copy_recipe(miniature, folder):
    """With its own copy of the tagged text, whose key file it returns."""
    shutil.copytree(miniature / "tagged", folder / "tagged")
    recipe = (miniature / "recipe.toml").read_text()
    (folder / "recipe.toml").write_text(recipe.replace(f"{miniature}/tagged", f"{folder}/tagged"))
    return folder / "tagged/a.gold.key.txt"


def test_tagged_text_with_no_known_sense_is_refused(miniature, tmp_path):
    keys = copy_recipe(miniature, tmp_path)
    keys.write_text(keys.read_text().replace("::", ":x:"))
    with pytest.raises(InputError, match="has no word with a WordNet"):
        train(tmp_path / "recipe.toml", tmp_path / "work", "prepare")


@pytest.mark.parametrize("name", ["prepare/windows.npz", "prepare/settings.json", "export/a.txt"])
def test_a_folder_of_other_things_is_left_alone(miniature, tmp_path, name):
    (tmp_path / name).parent.mkdir()
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="holds other things"):
        train(miniature / "recipe.toml", tmp_path)
    assert [file.read_text() for file in tmp_path.glob("*/*")] == ["mine"]


def test_corrected_tags_are_not_answered_with_the_old_model(miniature, tmp_path):
    keys = copy_recipe(miniature, tmp_path)
    train(tmp_path / "recipe.toml", tmp_path / "work", "prepare")
    keys.write_text(keys.read_text().replace(RIVER, MONEY))
    with pytest.raises(InputError, match="other tagged text"):
        train(tmp_path / "recipe.toml", tmp_path / "work")


def test_a_gloss_keeps_only_the_tags_that_are_senses(tmp_path):
    tags = {"muddy": "purposefully_ignored%0:00:00::", "bank": RIVER}
    words = "".join(f'<wf tag="man"><id sk="{key}"/>{word}</wf>' for word, key in tags.items())
    (tmp_path / "noun.xml.gz").write_bytes(gzip.compress(f"<a><def>{words}</def></a>".encode()))
    ((text, items, _),) = tagged_glosses(tmp_path)
    assert [(text[item.start : item.end], *item.gold) for item in items] == [("bank", RIVER)]
