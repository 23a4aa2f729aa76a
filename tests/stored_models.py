"""Makes one small model of each kind, and records its answers.

When a release brings a new format, run `python tests/stored_models.py tests/data/format-N` once.
"""

import json
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np

import polyseme
from polyseme.embedded import EMBEDDED

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SLOPE, FIRM = "bank%1:17:01::", "bank%1:14:00::"
APPLES = ["Apple hired her to write Python.", "The python swallowed a ripe apple in the orchard."]
CRANES = [
    "The crane lifted a steel container.",
    "The cranes nest among the reeds of the marsh.",
    "We saw a crane feeding.",
]
TEXTS = {
    "learned": APPLES,
    "corpus": CRANES,
    "thesaurus": [
        "A crane dropped the girder.",
        "A crane stood among the herons.",
        "A crane, a ship, a marsh and a nest.",
    ],
    "chinese": ["我想吃一个又甜又红的苹果。", "苹果发布了新手机。"],
    "spanish": ["Se sentaron en los bancos del parque.", "Pidió un préstamo al banco."],
    "hugging-face": ["The crane lifted the steel.", "The crane flew to the nest."],
    "induced": CRANES,
    "induced-word-space": CRANES,
    "induced-revised": CRANES,
    "tuned": ["The bank by the river.", "The bank has money."],
    "pipeline": CRANES,
}
TAUGHT = [
    ("crane", "machine", "The crane lifted steel onto the ship."),
    ("crane", "machine", "A crane lifted the steel container."),
    ("crane", "machine", "Workers used a crane to hoist concrete."),
    ("crane", "bird", "The crane flew to its nest."),
    ("crane", "bird", "A crane flew over the marsh to the nest."),
    ("crane", "bird", "Cranes lay eggs among the reeds."),
]
BANCO = [
    ("banco", "asiento", "Nos sentamos en un banco del parque."),
    ("banco", "asiento", "El anciano se sentó en el banco de la plaza."),
    ("banco", "entidad", "El banco me concedió un préstamo."),
    ("banco", "entidad", "Los bancos subieron los intereses del préstamo."),
]
THESAURUS = {
    "building": "steel concrete girder container beam hoist ship cargo truck worker",
    "wildlife": "nest marsh reed egg heron flock wing feather frog wetland",
}


def answers(tagger, name):
    """All that a user sees of a model, as JSON would hold it."""
    words = []
    for text in TEXTS[name]:
        start = text.find("bank")
        targets = [polyseme.Target(start, start + 4, "bank", "n")] if name == "tuned" else None
        for word in tagger.tag(text, targets, explain=True):
            votes = {vote.method: vote.probability for vote in word.votes}
            words.append([word.text, word.sense, word.confidence, votes])
    feedback = [
        [f.word, f.senses, f.examples, f.unlabelled] for f in getattr(tagger, "feedback", [])
    ]
    clusters = [[each.name, each.occurrences] for each in getattr(tagger, "clusters", [])]
    return {"words": words, "feedback": feedback, "clusters": clusters}


def open_stored(name):
    """From the folder that holds them all, where the Hugging Face encoder is found too."""
    if name != "pipeline":
        return polyseme.load(name)
    import spacy

    return spacy.load(name).get_pipe("polyseme").tagger


def _learn():
    corpus = (EXAMPLES / "cranes.txt").read_text().splitlines()
    rows = (f"{word},{name}\n" for name, words in THESAURUS.items() for word in words.split())
    (table := Path("thesaurus.csv")).write_text("word,category\n" + "".join(rows))
    polyseme.learn(TAUGHT, method="semantic-space", thesaurus=table, corpus=corpus).save(
        "thesaurus"
    )
    table.unlink()
    if not Path("learned").exists():
        polyseme.learn(EXAMPLES / "examples.csv").save("learned")
    polyseme.learn(TAUGHT, corpus=corpus * 3).save("corpus")
    polyseme.learn(EXAMPLES / "examples-zh.csv", language="zh").save("chinese")
    polyseme.learn(BANCO, language="es").save("spanish")
    polyseme.induce("crane", corpus).save("induced")
    polyseme.induce("crane", corpus, method="word-space", senses=2).save("induced-word-space")
    polyseme.induce("crane", corpus, senses=3).save("induced-revised")
    for change in ["merge", "crane_2", "crane_3"], ["rename", "crane_1", "the commonest"]:
        command = ["-m", "polyseme", "clusters", change[0], "induced-revised", *change[1:]]
        subprocess.run([sys.executable, *command], check=True)


def _hugging_face():
    import torch
    import transformers

    words = "[PAD] [UNK] [CLS] [SEP] [MASK] the a to crane lifted steel flew nest".split()
    vocabulary = {word: i for i, word in enumerate(words)}
    transformers.BertTokenizer(vocabulary).save_pretrained("tiny-bert")
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        max_position_embeddings=32,
        initializer_range=0.3,
    )
    transformers.BertModel(config).save_pretrained("tiny-bert")
    # As a setting, since `encoder=` would store the folder's absolute path.
    settings = {"encoder.model": "tiny-bert"}
    polyseme.learn(TAUGHT, method="encoder", settings=settings).save("hugging-face")


def _tuned():
    """Laid out as the training recipe's, with a toy graph that knows only "river" and "money"."""
    from onnx import TensorProto, helper, numpy_helper
    from tokenizers import Tokenizer

    from polyseme.inventory import open_wordnet
    from polyseme.store import write_folder

    wordnet = open_wordnet()
    pieces = Tokenizer.from_file(str(EMBEDDED / "encoder/tokenizer.json"))
    table = np.zeros((pieces.get_vocab_size(), 3), np.float32)
    table[:, 0] = 0.05
    # Each synset has one row, but for the two that have a second. Small rows keep the file small.
    vectors = np.zeros((len(wordnet.synset_lexname) + 2, 128), np.int8)
    vectors[:, 0] = 100
    leaning_rows = np.zeros(len(wordnet.synset_lexname), np.int32)
    for axis, (word, key) in enumerate({"river": SLOPE, "money": FIRM}.items(), 1):
        table[pieces.token_to_id(word), axis] = 0.3
        vectors[-axis, axis] = 100
        leaning_rows[wordnet.sense_synset[list(wordnet.keys).index(key)]] = len(vectors) - axis
    constants = {"table": table, "axis": np.array(1), "widen": np.eye(3, 134, dtype=np.float32)}
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["table", "ids"], ["pieces"]),
            helper.make_node("CumSum", ["pieces", "axis"], ["context"], reverse=1),
            helper.make_node("MatMul", ["context", "widen"], ["heads"]),
        ],
        "toy",
        [
            helper.make_tensor_value_info(n, TensorProto.INT64, [1, "n"])
            for n in ("ids", "capitals")
        ],
        [helper.make_tensor_value_info("heads", TensorProto.FLOAT, [1, "n", 134])],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    arrays = {
        "vectors": vectors,
        "lengths": np.linalg.norm(vectors, axis=1).astype(np.float32),
        "leaning_rows": leaning_rows,
        "graph": np.frombuffer(model.SerializeToString(), np.uint8),
    }
    write_folder(Path("tuned"), {"vote": {"encoder": [12.0, 0.0]}}, arrays)


def _spacy():
    import spacy

    polyseme.learn(TAUGHT, method="collocations").save(folder := Path("gone"))
    nlp = spacy.blank("xx")
    nlp.add_pipe("polyseme", config={"model": folder.name})
    nlp.to_disk("pipeline")
    for file in folder.iterdir():
        file.unlink()
    folder.rmdir()


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(exist_ok=True)
    with chdir(sys.argv[1]):
        for make in _learn, _hugging_face, _tuned, _spacy:
            make()
        recorded = {name: answers(open_stored(name), name) for name in TEXTS}
        Path("answers.json").write_text(json.dumps(recorded, ensure_ascii=False, indent=1), "utf-8")
