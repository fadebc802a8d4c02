"""`auto`'s importance model, fitted to people's scores by kernel ridge regression.

It is linear in a frame's inputs x, with weights that lean on the training videos whose gist g
(their mean features) is like this video's. The kernel is (x·x′)(1 + kinship · cos(g, g′)).
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.linalg import solve
from torch import Tensor, nn

from cutdown.arrays import Array, neighbourhoods, standardize, unit_rows
from cutdown.training.export import model_card, save, to_onnx

_SETTINGS = ((0.0, 0.375), (0.0, 1.5), (3.0, 0.75), (3.0, 1.875))
"""Pairs of kinship and penalty."""
_INNER_FOLDS = 4
_STRIDE = 6
"""Neighbouring frames are alike, so few are fitted."""


class Importance(nn.Module):
    def __init__(self, usual_gist: Array, gists: Array, experts: Array, kinship: float) -> None:
        super().__init__()
        self.kinship = kinship
        self.usual_gist, self.gists, self.experts = (
            nn.Buffer(torch.tensor(array, dtype=torch.float32))
            for array in (usual_gist, gists, experts)
        )

    def forward(self, inputs: Tensor, gist: Tensor) -> Tensor:
        own = nn.functional.normalize(gist - self.usual_gist, dim=0)
        return inputs @ ((1 + self.kinship * self.gists @ own) @ self.experts)

    def predict(self, inputs: Array, gist: Array) -> Array:
        return np.asarray(self(torch.from_numpy(inputs), torch.from_numpy(gist)))


class Fit(NamedTuple):
    model: Importance
    penalty: float
    held_out: list[Array]
    """Each training video's scores, from a fit that did not see it."""


def fit_importance(inputs: Sequence[Array], gists: Array, targets: Sequence[Array]) -> Fit:
    """Videos weigh equally. Settings are chosen by cross-validation over these videos alone."""
    rows = np.concatenate([x[::_STRIDE] for x in inputs])
    wanted = np.concatenate(
        [neighbourhoods(standardize(y), 2).mean(axis=1)[::_STRIDE] for y in targets]
    )
    sizes = np.array([len(x[::_STRIDE]) for x in inputs])
    videos, products = np.repeat(np.arange(len(inputs)), sizes), rows @ rows.T
    usual = gists.mean(axis=0)
    directions = unit_rows(gists - usual)
    folds = np.arange(len(inputs)) % _INNER_FOLDS

    def ridge(kinship: float, penalty: float, without: int = -1) -> Importance:
        used = folds[videos] != without
        own = videos[used]
        kernel = products[used][:, used] * (1 + kinship * directions @ directions.T)[own][:, own]
        kernel[np.diag_indices_from(kernel)] += penalty * sizes[own]
        duals = solve(kernel, wanted[used].astype(np.float32), assume_a="pos")
        experts = ((own == np.arange(len(inputs))[:, None]) * duals) @ rows[used]
        return Importance(usual, directions, experts, kinship)

    trials = []
    for setting in _SETTINGS:
        models = [ridge(*setting, fold) for fold in range(_INNER_FOLDS)]
        scores = [
            models[fold].predict(x, gist)
            for x, gist, fold in zip(inputs, gists, folds, strict=True)
        ]
        smoothed = [standardize(neighbourhoods(own, 6).mean(axis=1)) for own in scores]
        trials.append(
            (
                sum(np.mean(s * standardize(y)) for s, y in zip(smoothed, targets, strict=True)),
                setting,
                scores,
            )
        )
    _, setting, held_out = max(trials, key=lambda trial: trial[0])
    return Fit(ridge(*setting), setting[1], held_out)


def save_importance(fit: Fit, path: Path, features: str, provenance: dict[str, Any]) -> None:
    model = fit.model
    card = model_card(
        "importance", features, provenance | {"kinship": model.kinship, "penalty": fit.penalty}
    )
    examples = {
        "inputs": torch.zeros(3, model.experts.shape[1]),
        "gist": torch.ones_like(model.usual_gist),
    }
    save(to_onnx(model, examples, {"inputs": (0,)}, card), path)
