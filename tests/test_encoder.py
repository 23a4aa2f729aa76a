from pathlib import Path

import numpy as np
import pytest
from onnxruntime import get_available_providers

from polyseme.embedded import EMBEDDED
from polyseme.encoder import (
    CLASSES,
    GRAPHS,
    Encoder,
    Encoding,
    WordPieces,
    cosines,
    open_session,
    unit,
)


def test_onnx_matches_pytorch():
    """Training saves what the student computes in PyTorch at full precision."""
    saved = np.load(Path(__file__).parent / "data/pytorch_reference.npz")
    reference = Encoding(saved["outputs"], saved["bounds"])
    exported = Encoder(EMBEDDED / "encoder").encode(
        *(saved[k].tolist() for k in ("forms", "capitals"))
    )
    spans = np.arange(len(saved["forms"]))[:, None] + (0, 1)
    agreement = cosines(exported.vectors(spans), reference.vectors(spans))
    assert agreement.mean() > 0.99
    assert agreement.min() > 0.95
    assert np.abs(np.exp(exported.classes(spans)) - np.exp(reference.classes(spans))).max() < 0.15


def test_the_graph_for_cuda_computes_what_pytorch_does():
    saved = np.load(Path(__file__).parent / "data/pytorch_reference.npz")
    forms, capitals = (saved[k].tolist() for k in ("forms", "capitals"))
    ids, types, _ = WordPieces(EMBEDDED / "encoder").inputs(forms, capitals)
    session = open_session(EMBEDDED / "encoder" / GRAPHS["cuda"])
    (outputs,) = session.run(None, {"ids": ids[None], "capitals": types[None]})
    assert cosines(unit(outputs[0]), unit(saved["outputs"])).min() > 0.99


@pytest.mark.skipif("CUDAExecutionProvider" in get_available_providers(), reason="there is CUDA")
def test_cuda_is_refused_where_there_is_none(run):
    done = run("tag", "--device", "cuda", "--text", "A bank.")
    assert (done.code, done.out) == (1, "")
    assert "install onnxruntime-gpu" in done.err


def test_a_passage_of_function_words_alone_is_encoded():
    encoding = Encoder(EMBEDDED / "encoder").encode(["to", "the", "."], [False] * 3)
    assert CLASSES[encoding.classes(np.array([[1, 2]])).argmax()] == "other"


def test_a_span_is_the_mean_of_its_pieces():
    outputs = np.random.default_rng(0).normal(size=(6, 134))
    mean = outputs[2:5, :128].mean(axis=0)  # after [CLS] and a token of one piece
    found = Encoding(outputs, np.array([0, 1, 3, 4])).vectors(np.array([[1, 3]]))
    np.testing.assert_allclose(found[0], mean / np.linalg.norm(mean))
