"""Label-free cues to importance. Each is a standardised rank within its own video."""

import numpy as np

from cutdown.arrays import Array, smooth, spread, standardize, unit_rows
from cutdown.measure.quality import changed_share

CUES = ("rarity", "once", "motion", "middle")
_LANDMARKS = 600
_ELSEWHERE_SECONDS = 15


def cues(seconds: Array, features: Array, thumbnails: Array | None = None) -> Array:
    """Samples × `CUES`. Without thumbnails, only distances within the video are used.

    rarity: few frames look like this one. once: nothing like it comes up elsewhere.
    motion: it differs from both 2 s before and 2 s after. middle: it is far from either end.
    """
    marks = spread(len(seconds), _LANDMARKS)
    landmarks = unit_rows(features[marks].astype(np.float32))
    alike = 0.6 + 0.4 * float(np.square(landmarks.mean(axis=0)).sum())
    before, after = neighbours(seconds, 2.0)
    columns = []
    for rows in np.array_split(np.arange(len(seconds)), -(-len(seconds) // 1024)):
        own = unit_rows(features[rows].astype(np.float32))
        similarity = own @ landmarks.T
        elsewhere = np.abs(seconds[rows, None] - seconds[marks]) > _ELSEWHERE_SECONDS
        changes = [
            -np.vecdot(own, unit_rows(features[other[rows]].astype(np.float32)))
            if thumbnails is None
            else changed_share(thumbnails[rows], thumbnails[other[rows]])
            for other in (before, after)
        ]
        rarity, once = -(similarity > alike).mean(axis=1), -(similarity * elsewhere).max(axis=1)
        middle = -np.abs(seconds[rows] - seconds[-1] / 2)
        columns.append(np.column_stack([rarity, once.round(2), np.minimum(*changes), middle]))
    ranked = np.column_stack([ranks(column) for column in np.concatenate(columns).T])
    return smooth(seconds, standardize(ranked), 2.0).astype(np.float32)


def neighbours(seconds: Array, apart_seconds: float) -> tuple[Array, Array]:
    """The samples about that long before and after each. At an end, both lie on the one side."""
    own, last = np.arange(len(seconds)), len(seconds) - 1
    before = np.minimum(seconds.searchsorted(seconds - apart_seconds - 0.05), own - 1)
    after = np.maximum(seconds.searchsorted(seconds + apart_seconds + 0.05) - 1, own + 1)
    before, after = np.where(before < 0, after, before), np.where(after > last, before, after)
    return before.clip(0, last), after.clip(0, last)


def ranks(values: Array) -> Array:
    """From 0 to 1; equal values share their rank."""
    ordered = np.sort(values)
    below, upto = ordered.searchsorted(values), ordered.searchsorted(values, side="right")
    return np.asarray((below + upto) / (2 * len(values)))
