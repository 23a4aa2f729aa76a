from pathlib import Path

import numpy as np

from polyseme.embedded import EMBEDDED
from polyseme.encoder import Encoder, Encoding, cosines


def test_onnx_matches_pytorch():
    """`training.build` saves what the checkpoint computes in PyTorch at full precision."""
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


def test_a_span_is_the_mean_of_its_pieces():
    outputs = np.random.default_rng(0).normal(size=(6, 134))
    mean = outputs[2:5, :128].mean(axis=0)  # after [CLS] and a token of one piece
    found = Encoding(outputs, np.array([0, 1, 3, 4])).vectors(np.array([[1, 3]]))
    np.testing.assert_allclose(found[0], mean / np.linalg.norm(mean))
