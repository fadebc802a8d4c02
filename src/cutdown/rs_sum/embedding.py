"""A small space in which one video's samples are compared with each other."""

import numpy as np

from cutdown.arrays import Array, spread, unit_rows
from cutdown.rs_sum.kts import change_points

_DIMENSIONS = 64
_FITTED_ON = 400


def embed(features: Array) -> Array:
    """Unit-length features, centred on the footage's mean and cut to their main components."""
    basis = unit_rows(features[spread(len(features), _FITTED_ON)].astype(np.float32))
    mean = basis.mean(axis=0)
    basis -= mean
    _, mixtures = np.linalg.eigh(basis @ basis.T)
    axes = unit_rows(mixtures[:, -_DIMENSIONS:].T @ basis)
    blocks = np.array_split(features, -(-len(features) // 2048))
    return np.concatenate([(unit_rows(b.astype(np.float32)) - mean) @ axes.T for b in blocks])


def shot_starts(embedded: Array) -> Array:
    """The first sample of each shot, by KTS."""
    return np.append(0, change_points(embedded, penalty=0.5))
