"""Fits `auto`'s linear importance model to people's scores, by ridge regression."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.linalg import solve

from cutdown.arrays import Array, standardize
from cutdown.training.export import model_card, save, to_onnx

_PENALTIES = (0.003, 0.01, 0.03, 0.1)
_INNER_FOLDS = 4


class Fit(NamedTuple):
    weights: Array
    penalty: float
    held_out: list[Array]
    """Each training video's scores, from a fit that did not see it."""


def fit_importance(inputs: Sequence[Array], targets: Sequence[Array]) -> Fit:
    """Videos weigh equally. The penalty is chosen by cross-validation over these videos alone."""
    folds = np.arange(len(inputs)) % _INNER_FOLDS
    width = inputs[0].shape[1]
    grams, moments = np.zeros((_INNER_FOLDS, width, width)), np.zeros((_INNER_FOLDS, width))
    for fold, x, y in zip(folds, inputs, targets, strict=True):
        grams[fold] += x.T @ x / len(x)
        moments[fold] += x.T @ standardize(y) / len(x)

    def ridge(penalty: float, without: int = -1) -> Array:
        used = np.arange(_INNER_FOLDS) != without
        prior = penalty * max(1, (folds != without).sum()) * np.eye(width)
        return np.asarray(
            solve(grams[used].sum(0) + prior, moments[used].sum(0), assume_a="pos"), np.float32
        )

    trials = []
    for penalty in _PENALTIES:
        weights = [ridge(penalty, fold) for fold in range(_INNER_FOLDS)]
        scores = [x @ weights[fold] for x, fold in zip(inputs, folds, strict=True)]
        agreement = sum(
            np.mean(standardize(s) * standardize(y)) for s, y in zip(scores, targets, strict=True)
        )
        trials.append((agreement, penalty, scores))
    _, penalty, held_out = max(trials, key=lambda trial: trial[0])
    return Fit(ridge(penalty), penalty, held_out)


def save_importance(fit: Fit, path: Path, features: str, provenance: dict[str, Any]) -> None:
    layer = torch.nn.Linear(len(fit.weights), 1, bias=False)
    layer.weight.data = torch.from_numpy(fit.weights)[None]
    card = model_card("importance", features, provenance | {"penalty": fit.penalty})
    save(to_onnx(layer, {"input": torch.zeros(3, len(fit.weights))}, {"input": (0,)}, card), path)
