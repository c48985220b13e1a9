"""Logistic regression and the linear SVM, on blocks of features that are never copied.

scikit-learn's SVM would need 16 GB more at 160,000 x 4,096, and so would joining the embeddings
to the sparse n-grams. The objective is the same as its own.
"""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

Floats = NDArray[np.float32]


def linear_logits(blocks: Sequence[Any], weights: Floats) -> Floats:
    """`weights` holds one weight per column of each block in turn, then the bias."""
    parts = np.split(weights, np.cumsum([block.shape[1] for block in blocks]))
    return np.asarray(sum(b @ w for b, w in zip(blocks, parts[:-1], strict=True)) + parts[-1])


def fit_linear(
    blocks: Sequence[Any], is_llm: NDArray[np.bool_], loss: Literal["logistic", "svm"], c: float
) -> Floats:
    """Minimise |w|²/2 + c * (the sum of the log losses, or of the squared hinges)."""
    sign = np.where(is_llm, 1.0, -1.0)

    def objective(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        margin = sign * linear_logits(blocks, weights.astype(np.float32))
        if loss == "logistic":
            losses, slope = np.logaddexp(0, -margin), expit(-margin)
        else:
            gap = np.maximum(1 - margin, 0)
            losses, slope = gap**2, 2 * gap
        pull = (-sign * slope).astype(np.float32)
        gradient = np.concatenate([*(pull @ block for block in blocks), [pull.sum()]])
        penalised = np.append(weights[:-1], 0)
        return losses.sum() + penalised @ penalised / (2 * c), gradient + penalised / c

    start = np.zeros(sum(block.shape[1] for block in blocks) + 1)
    options = {"maxiter": 300, "ftol": 1e-5}
    fitted = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
    return np.asarray(fitted.x, np.float32)
