"""The frame scores of `--method auto`: a linear model over centred features and the cues."""

from collections.abc import Callable

import numpy as np

from cutdown.arrays import Array, smooth, spread, standardize, unit_rows

Predictor = Callable[[Array, Array], Array]
"""From `model_inputs` and `gist_of` to scores."""

_SMOOTHING_SECONDS = 3.0
_CUE_SCALE = 0.08
"""Puts the cues on the features' scale, so that one ridge penalty suits both."""


def model_inputs(features: Array, cues: Array, rows: Array | slice = slice(None)) -> Array:
    """Centring on the video's own mean leaves what sets a frame apart, not what the video is."""
    basis = _softened(features[spread(len(features), 1024)])
    centred = _softened(features[rows]) - basis.mean(axis=0)
    scale = np.sqrt(max(float(basis.var(axis=0).sum()), 1e-3))
    return np.hstack([centred / scale, _CUE_SCALE * cues[rows]], dtype=np.float32)


def _softened(features: Array) -> Array:
    """A square root keeps a few strong features from drowning the rest."""
    values = features.astype(np.float32)
    return unit_rows(np.sign(values) * np.sqrt(np.abs(values)))


def gist_of(features: Array) -> Array:
    """What the video as a whole looks like."""
    return np.asarray(_softened(features[spread(len(features), 1024)]).mean(axis=0))


def learned_scores(predict: Predictor, seconds: Array, features: Array, cues: Array) -> Array:
    blocks = np.array_split(np.arange(len(seconds)), -(-len(seconds) // 4096))
    gist = gist_of(features)
    scores = np.concatenate([predict(model_inputs(features, cues, rows), gist) for rows in blocks])
    return standardize(smooth(seconds, scores, _SMOOTHING_SECONDS))


def label_free_scores(seconds: Array, cues: Array) -> Array:
    return standardize(smooth(seconds, cues.sum(axis=1), _SMOOTHING_SECONDS))
