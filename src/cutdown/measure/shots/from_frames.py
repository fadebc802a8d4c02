"""Shot changes seen in consecutive frames: hard cuts, dissolves and fades."""

import numpy as np

from cutdown.arrays import Array, neighbourhoods, runs
from cutdown.measure.quality import BLACK_LEVEL

# A change is the mean absolute difference between two small pictures, in grey levels.
_NEIGHBOURS = 4
_SUDDEN_RATIO, _SUDDEN_LEVELS = 3, 1.2
"""A cut changes the picture this many times more than the frames near it do, and this much more."""
_LARGE_LEVELS, _LARGE_RATIO = 25, 1.8
"""A change this large need stand out only this much."""
_VISIBLE_LEVELS = 6
_MOST_OF_PICTURE = 0.5
_STILL_LEVELS = 0.5
_SPARSE_LEVELS, _SPARSE_RATIO = 22, 2.2
"""The same for frames a tenth of a second apart, between which everything moves more."""

_BLEND_RADIUS_SECONDS = 0.2
_LEAST_BLEND_LEVELS = 5
_LEAST_BLEND_SLOPES = 1.0
"""A change smaller than the picture's own slope across this many pixels could be a slow pan."""
_MOST_BLEND_BEND = 0.22
"""How far a frame may lie from the mean of its neighbours, as a share of their difference."""
_LEAST_BLEND_RATE = 5


def hard_cuts(pictures: Array) -> Array:
    """For each of some small RGB pictures but the first, whether a new shot begins with it."""
    differences = np.abs(np.diff(pictures.astype(np.int16), axis=0))
    changes = differences.mean(axis=(1, 2, 3))
    lit_pixels = max(1, (pictures.max(axis=(0, 3)) > BLACK_LEVEL).sum())  # not the black bars
    changed_shares = (differences.max(axis=3) > _VISIBLE_LEVELS).sum(axis=(1, 2)) / lit_pixels
    around = neighbourhoods(np.pad(changes, _NEIGHBOURS), _NEIGHBOURS)[_NEIGHBOURS:-_NEIGHBOURS]
    others = np.delete(around, _NEIGHBOURS, axis=1)
    usual = np.sort(others, axis=1)[:, -2]  # the largest may be another cut
    sudden = changes > _SUDDEN_RATIO * usual + _SUDDEN_LEVELS
    large = (changes > _LARGE_LEVELS) & (changes > _LARGE_RATIO * usual)
    # A new slide changes little of the picture, but the picture was still.
    widespread = (changed_shares > _MOST_OF_PICTURE) | (usual < _STILL_LEVELS)
    return np.asarray((sudden | large) & widespread)


def is_sparse_cut(change: float, previous_change: float) -> bool:
    """Whether a cut lies between two frames of a thinned stream, with no look ahead."""
    return change > max(_SPARSE_LEVELS, _SPARSE_RATIO * previous_change)


def transitions(seconds: Array, greys: Array) -> Array:
    """Rows of the start and end of each dissolve or fade.

    In one, every pixel moves steadily from one value to another, so a frame is the mean of those
    just before and after it. Movement that changes the picture as much is never so straight.
    """
    rate = (len(seconds) - 1) / max(seconds[-1] - seconds[0], 1e-3)
    radius = max(1, min(round(_BLEND_RADIUS_SECONDS * rate), (len(seconds) - 1) // 2))
    if rate < _LEAST_BLEND_RATE or len(seconds) <= 2 * radius:
        return np.zeros((0, 2))
    levels = greys.astype(np.int16)
    before, own, after = levels[: -2 * radius], levels[radius:-radius], levels[2 * radius :]
    change = np.abs(after - before).mean(axis=(1, 2))
    bend = np.abs(before + after - 2 * own).mean(axis=(1, 2)) / 2
    slope = np.maximum(*(np.abs(np.diff(own, axis=axis)).mean(axis=(1, 2)) for axis in (1, 2)))
    blending = (
        (change > _LEAST_BLEND_LEVELS)
        & (change > _LEAST_BLEND_SLOPES * slope)
        & (bend < _MOST_BLEND_BEND * change)
    )
    first, stop = runs(blending).T
    return np.column_stack([seconds[first], seconds[stop - 1 + 2 * radius]])
