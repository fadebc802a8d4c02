"""Footage from a fixed camera, where what matters is that something happens."""

from typing import NamedTuple

import numpy as np

from cutdown.arrays import Array, spread
from cutdown.measure.appearance import Samples
from cutdown.measure.quality import changed_share
from cutdown.summary.cues import neighbours

SAME_PICTURE = 0.0015
"""The share of a thumbnail that may differ between two views of one unchanged picture."""
_STRETCH_SECONDS = 150


class Stillness(NamedTuple):
    """For each sample."""

    fixed: Array
    still: Array
    activity: Array
    """From 0 to 1, where the camera is fixed."""
    idle: Array
    """The empty scene, in a stretch that has something better."""


def stillness(samples: Samples) -> Stillness:
    seconds, thumbnails = samples.seconds, samples.thumbnails
    before, after = neighbours(seconds, 1.0)
    fixed, idle = np.zeros((2, len(seconds)), bool)
    movement, activity = np.zeros((2, len(seconds)))
    stretches = min(len(seconds), max(1, round(seconds[-1] / _STRETCH_SECONDS)))
    for rows in np.array_split(np.arange(len(seconds)), stretches):
        own = thumbnails[rows]
        changes = [changed_share(own, thumbnails[other[rows]]) for other in (before, after)]
        movement[rows] = np.minimum(*changes)
        background = np.median(own[spread(len(own), 41)], axis=0).astype(np.uint8)
        foreground = changed_share(own, background)
        if np.median(foreground) < 0.15 and np.percentile(foreground, 80) < 0.45:
            fixed[rows] = True
            happening = np.sqrt(movement[rows] * foreground)
            activity[rows] = np.sqrt(happening / max(0.01, np.percentile(happening, 95))).clip(0, 1)
            idle[rows] = (
                (foreground < 0.005) & (activity[rows] < 0.2) & (activity[rows].max() > 0.5)
            )
    return Stillness(fixed, movement < SAME_PICTURE, activity, idle)
