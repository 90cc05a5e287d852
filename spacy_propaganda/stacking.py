"""The stacker's models. scikit-learn and SciPy fit them, and plain arrays store them."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

Weights = dict[str, NDArray]


def fit_logistic(inputs: NDArray, labels: NDArray, classes: int, strength: float) -> NDArray:
    """Return a logistic regression as a (inputs + 1, classes) matrix for `apply_logistic`."""
    from sklearn.linear_model import LogisticRegression

    # One made-up average row a class gives every class a column, also one that never occurs.
    # With fewer than three, scikit-learn would return another shape.
    padding = np.arange(max(classes, 3))
    average = inputs.sum(axis=0) / max(len(inputs), 1)
    rows = np.vstack([inputs, np.tile(average, (len(padding), 1))])
    model = LogisticRegression(C=1 / strength, max_iter=1000).fit(rows, np.r_[labels, padding])
    return np.vstack([model.coef_.T, model.intercept_])[:, :classes]


def apply_logistic(matrix: NDArray, inputs: NDArray) -> NDArray:
    """Return (rows, classes) log probabilities."""
    return log_softmax(inputs @ matrix[:-1] + matrix[-1], axis=1)


def fit_regression(features: NDArray, labels: NDArray, classes: int) -> Weights:
    """Fit the scaling of the features, and the logistic regression on them alone."""
    logs = np.log1p(features)
    weights = {"mean": logs.mean(axis=0), "spread": logs.std(axis=0).clip(min=0.1)}
    return {**weights, "regression": fit_logistic(_scale(weights, features), labels, classes, 3.0)}


def fit_head(
    weights: Weights, logits: NDArray, features: NDArray, labels: NDArray, strength: float
) -> Weights:
    """Fit the head: one weight each for the two models' opinions, plus a shift by the features.

    A held-out fold is too small for a free weight from every logit to every label.
    """
    from scipy.optimize import minimize

    opinions, scaled = _inputs(weights, logits, features)
    targets = np.eye(logits.shape[1])[labels]
    # Untrained, the head repeats the categorizer. The penalty pulls it back there.
    start = np.r_[1.0, 0.0, np.zeros((scaled.shape[1] + 1) * targets.shape[1])]
    penalty = np.ones_like(start)
    penalty[2 : -targets.shape[1]] = strength

    def unpack(flat: NDArray) -> Weights:
        return {"trust": flat[:2], "shift": flat[2:].reshape(-1, targets.shape[1])}

    def objective(flat: NDArray) -> tuple[float, NDArray]:
        predicted = _combine(unpack(flat), opinions, scaled)
        error = np.exp(predicted) - targets
        gradient = np.r_[
            np.einsum("nk,nko->o", error, opinions), (scaled.T @ error).ravel(), error.sum(axis=0)
        ]
        pull = penalty * (flat - start)
        return pull @ (flat - start) / 2 - (predicted * targets).sum(), gradient + pull

    return unpack(minimize(objective, start, jac=True, method="L-BFGS-B").x)


def apply_head(weights: Weights, logits: NDArray, features: NDArray) -> NDArray:
    """Return (spans, labels) log probabilities."""
    return _combine(weights, *_inputs(weights, logits, features))


def _scale(weights: Weights, features: NDArray) -> NDArray:
    # A book's word counts are far beyond any article's, and must not outvote the categorizer.
    return ((np.log1p(features) - weights["mean"]) / weights["spread"]).clip(-4, 4)


def _inputs(weights: Weights, logits: NDArray, features: NDArray) -> tuple[NDArray, NDArray]:
    scaled = _scale(weights, features)
    opinions = [log_softmax(logits, axis=1), apply_logistic(weights["regression"], scaled)]
    return np.stack(opinions, axis=2), scaled


def _combine(head: Weights, opinions: NDArray, scaled: NDArray) -> NDArray:
    shift = scaled @ head["shift"][:-1] + head["shift"][-1]
    return log_softmax(opinions @ head["trust"] + shift, axis=1)
