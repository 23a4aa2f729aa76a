"""Builds the embedded model: `python -m training.build CHECKPOINT CORPORA SEMCOR MASC`."""

import json
import shutil
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from polyseme.embedded import EMBEDDED
from polyseme.encoder import Encoder
from polyseme.formats.raganato import read_raganato
from polyseme.inventory import open_wordnet
from polyseme.model import open_encoder_method
from polyseme.text.passages import passages
from training.checkpoint import Weights, read_weights, reference_outputs
from training.export import export_encoder, export_senses, export_tokenizer
from training.lexicon import compile_lexicon
from training.network import build_network
from training.semantic_space import build_semantic_space
from training.spotter import train_spotter
from training.vote import build_vote

_ROOT = Path(__file__).parent.parent
_LOGIT_SCALE = 20.0  # the checkpoint was trained by likelihood with logit = 20 x cosine
_REFERENCE_TEXT = (
    "Dr. Okafor crossed the Rhine in May, and didn't look back. The crane lifted unpronounceable "
    "gadgets onto the bank while a bass player took off for New York; NASA was not amused."
)


def build(
    checkpoint: Annotated[Path, typer.Argument(help="Holds student.safetensors.")],
    corpora: Annotated[Path, typer.Argument(help="NLTK's corpora, unzipped.")],
    semcor: Annotated[Path, typer.Argument(help="SemCor in Raganato's format.")],
    masc: Annotated[Path, typer.Argument(help="Holds masc.tar.gz and manual_map.txt.")],
) -> None:
    out, reference = EMBEDDED, _ROOT / "tests/data/pytorch_reference.npz"
    wordnet = corpora / "wordnet"
    synsets = compile_lexicon(wordnet, out / "wordnet")
    shutil.copyfile(wordnet / "LICENSE", out / "wordnet/LICENSE")

    weights, config = read_weights(checkpoint), checkpoint / "config.json"
    (out / "encoder").mkdir(exist_ok=True)
    export_tokenizer(out / "encoder")
    export_encoder(weights, config, out / "encoder")
    export_senses(
        weights, (checkpoint / "synsets.txt").read_text().split(), synsets, out / "encoder"
    )
    _write_reference(weights, config, Encoder(out / "encoder"), reference)

    inventory = open_wordnet(out)
    method = open_encoder_method(inventory, out)
    train_spotter(read_raganato(semcor), inventory, method, out / "spotter")
    (out / "vote.json").write_text(json.dumps({method.name: [_LOGIT_SCALE, 0.0]}))

    build_network(corpora, out / "network")
    build_semantic_space(corpora, out / "semantic_space")
    build_vote(masc)


def _write_reference(weights: Weights, config: Path, encoder: Encoder, path: Path) -> None:
    """What PyTorch computes for one passage, so that the tests can check the export without it."""
    (passage,) = passages(_REFERENCE_TEXT)
    forms = [token.form for token in passage.tokens]
    ids, capitals, bounds = encoder.inputs(forms, passage.capitals())
    outputs = reference_outputs(weights, config, ids, capitals)
    np.savez(path, forms=forms, capitals=passage.capitals(), bounds=bounds, outputs=outputs)


if __name__ == "__main__":
    typer.run(build)
