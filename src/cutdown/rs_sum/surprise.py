"""Surprise: how badly the reconstructor restores a frame from the frames before and after it.

Algorithm 1 favours frames that stand for many others. TVSum's raters favour the opposite, so this
is the score that `--method rs-sum` uses. The encoder knows no positions, so it is shown only the
neighbours.
"""

import math
from collections.abc import Callable

import numpy as np

from cutdown.arrays import Array, smooth, unit_rows
from cutdown.models.runtime import Model
from cutdown.rs_sum.restorative import MASKED
from cutdown.threads import map_threads

Restorer = Callable[[Array, Array, Array], Array]
"""One restoration for each window, from frames, each window's neighbours, and which exist."""

_WINDOW_FRAMES = 4
"""So many frames are hidden together, and restored from as many on each side."""
_WINDOWS_AT_ONCE = 64
_SMOOTHING_SECONDS = 3.0


def surprise_scores(model: Model, seconds: Array, features: Array) -> Array:
    """Each frame's loss by Eq. 1 when it is restored from its neighbours, smoothed over time."""

    def restore(frames: Array, neighbours: Array, exist: Array) -> Array:
        slots = np.column_stack([neighbours, np.full(len(neighbours), MASKED)])
        counts = np.column_stack([exist, np.full(len(neighbours), _WINDOW_FRAMES)])
        (restored,) = model.run(frames=frames, slots=slots, counts=counts.astype(np.float32))
        return restored[:, -1]

    return surprise_by(restore, seconds, features)


def surprise_by(restore: Restorer, seconds: Array, features: Array) -> Array:
    """The same for any way of restoring, so that a baseline can stand in for the network."""
    part_frames = _WINDOWS_AT_ONCE * _WINDOW_FRAMES
    offsets = np.r_[-_WINDOW_FRAMES:0, _WINDOW_FRAMES : 2 * _WINDOW_FRAMES]

    def part_losses(first: int) -> Array:
        lead = min(first, _WINDOW_FRAMES)
        frames = features[first - lead : first + part_frames + _WINDOW_FRAMES].astype(np.float32)
        own = frames[lead : lead + part_frames]
        starts = lead + _WINDOW_FRAMES * np.arange(math.ceil(len(own) / _WINDOW_FRAMES))
        neighbours = starts[:, None] + offsets
        exist = (neighbours >= 0) & (neighbours < len(frames))
        restored = restore(frames, neighbours.clip(0, len(frames) - 1), exist)
        return frame_losses(own, np.repeat(restored, _WINDOW_FRAMES, axis=0)[: len(own)])

    parts = map_threads(part_losses, range(0, len(features), part_frames))
    return smooth(seconds, np.concatenate(list(parts)), _SMOOTHING_SECONDS)


def frame_losses(originals: Array, restored: Array) -> Array:
    """Eq. 1, L_cos + L_L1, for each frame."""
    cosines = np.vecdot(unit_rows(originals), unit_rows(restored))
    return np.asarray(1 - cosines + np.abs(originals - restored).mean(axis=-1))
