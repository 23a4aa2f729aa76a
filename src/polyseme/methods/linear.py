"""Softmax regression that stays near given weights unless the examples insist."""

import numpy as np

from polyseme.methods.learner import Rows


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    result: np.ndarray = odds / odds.sum(axis=1, keepdims=True)
    return result


def fit_softmax(rows: Rows, targets: np.ndarray, offsets: np.ndarray, penalty: float) -> np.ndarray:
    """Weights of shape (features, senses) to add to the logits `offsets`.

    A row of `targets` is a distribution over senses, times the weight of that row.
    """
    from scipy.optimize import minimize

    shape = rows.shape[1], targets.shape[1]
    weights, columns = targets.sum(axis=1, keepdims=True), rows.T

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        probabilities = softmax(offsets + rows @ flat.reshape(shape))
        value = -(targets * np.log(probabilities + 1e-30)).sum() + penalty / 2 * flat @ flat
        return value, (columns @ (weights * probabilities - targets)).ravel() + penalty * flat

    options = {"maxiter": 40, "ftol": 1e-4}
    found = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    result: np.ndarray = found.x.reshape(shape).astype(np.float32)
    return result
