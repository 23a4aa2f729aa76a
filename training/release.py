"""The last stage: a folder for `tag --model`, which can also become the embedded model."""

import json
import shutil
from pathlib import Path

import numpy as np
import torch

from polyseme.embedded import EMBEDDED
from polyseme.encoder import GRAPHS, WordPieces
from polyseme.sense_vectors import SenseVectors
from polyseme.store import write_folder
from polyseme.text.passages import passages
from training.discovery import build_discovery
from training.network import build_network
from training.recipe import Recipe
from training.semantic_space import build_semantic_space
from training.start import open_start
from training.student import Pieces
from training.vote import build_vote

_REFERENCE = Path(__file__).parent.parent / "tests/data/pytorch_reference.npz"
_REFERENCE_TEXT = (
    "Dr. Okafor crossed the Rhine in May, and didn't look back. The crane lifted unpronounceable "
    "gadgets onto the bank while a bass player took off for New York; NASA was not amused."
)
_OF_THE_STAGE = shutil.ignore_patterns("settings.json", "done")


def assemble(recipe: Recipe, work: Path) -> None:
    encoder = work / "heads/encoder"
    arrays = SenseVectors.open(encoder)._asdict()
    arrays["graph"] = np.fromfile(encoder / GRAPHS["cpu"], np.uint8)
    vote = json.loads((work / "calibrate/vote.json").read_text())
    write_folder(work / "export/model", {"vote": vote}, arrays)
    print(f"Try it with: polyseme tag --model {work / 'export/model'}")


def install(recipe: Recipe, work: Path) -> None:
    """Also rebuilds what `learn` and `induce` take from the package."""
    for stage in "heads", "calibrate":
        shutil.copytree(work / stage, EMBEDDED, ignore=_OF_THE_STAGE, dirs_exist_ok=True)
    _write_reference(work / "distil/student.safetensors")
    if corpora := recipe.export.corpora:
        build_network(Path(corpora))
        build_semantic_space(Path(corpora), EMBEDDED / "semantic_space")
    if recipe.export.masc:
        build_vote(Path(recipe.export.masc))
        build_discovery(Path(recipe.export.masc))


@torch.no_grad()
def _write_reference(student: Path) -> None:
    """What PyTorch computes for one passage, against which the tests check the export."""
    (passage,) = passages(_REFERENCE_TEXT)
    forms, capitals = [token.form for token in passage.tokens], passage.capitals()
    ids, types, bounds = WordPieces(EMBEDDED / "encoder").inputs(forms, capitals)
    pieces = Pieces(
        torch.tensor(ids), torch.tensor(types), torch.ones(1, len(ids), dtype=torch.bool)
    )
    outputs = open_start(str(student))(pieces).numpy()
    np.savez(_REFERENCE, forms=forms, capitals=capitals, bounds=bounds, outputs=outputs)
