"""When a source's frames begin, in few numbers, so that the page counts as the renderer does."""

import numpy as np

from cutdown.core.arrays import Array
from cutdown.video.opening import Video

# Matroska rounds times to milliseconds. The renderer takes times this close for the same frame's.
_MOST_ERROR_SECONDS = 0.00051

FrameMark = tuple[int, float]
"""A frame's number and its time. The frames between two marks are evenly spaced."""


def frame_marks(video: Video) -> list[FrameMark]:
    """From the first frame to the end of the last."""
    edges = video.index.edges
    steady = edges[0] + np.arange(len(edges)) / float(video.frame_rate)
    is_steady = np.abs(steady - edges) < _MOST_ERROR_SECONDS
    if is_steady[:-1].all():
        edges = np.where(is_steady, steady, edges)
    return [(number, round(float(edges[number]), 6)) for number in _corners(edges).tolist()]


def _corners(edges: Array) -> Array:
    """Where the step changes at once; and then the middle of any stretch that drifts."""
    numbers = np.arange(len(edges))
    sudden = np.flatnonzero(np.abs(np.diff(edges, 2)) > 4 * _MOST_ERROR_SECONDS) + 1
    corners = np.union1d(sudden, numbers[[0, -1]])
    while True:
        errors = np.abs(np.interp(numbers, corners, edges[corners]) - edges)
        drifting = np.unique(corners.searchsorted(numbers[errors > _MOST_ERROR_SECONDS]))
        if not len(drifting):
            return corners
        corners = np.union1d(corners, (corners[drifting - 1] + corners[drifting]) // 2)
