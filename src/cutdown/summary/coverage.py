"""How much of the footage the chosen clips can restore, and whether a clip only repeats them.

Each sample is restored by the chosen sample most like it, so coverage is a facility-location
objective: the greedy choice is near the best, and gains only shrink.
"""

import numpy as np

from cutdown.arrays import Array, spread, unit_rows
from cutdown.measure.quality import changed_share
from cutdown.rs_sum.embedding import embed, shot_starts
from cutdown.rs_sum.kts import segment_ids
from cutdown.summary.footage import Footage
from cutdown.summary.still_camera import SAME_PICTURE

_LANDMARKS = 1024


class Likeness:
    """All samples of all the footage, in one space."""

    def __init__(self, footage: list[Footage]) -> None:
        counts = [len(f.weights) for f in footage]
        self.first_row = dict(zip(footage, np.cumsum([0, *counts]).tolist(), strict=False))
        embedded = embed(_joined([f.samples.features for f in footage]))
        self.points = unit_rows(embedded)
        self.shots = segment_ids(shot_starts(embedded)[1:], len(embedded))
        self.thumbnails = _joined([f.samples.thumbnails for f in footage])
        # Features hardly tell two slides apart, or two passers-by; thumbnails do.
        self.by_thumbnail = _joined([f.stillness.fixed | f.stillness.still for f in footage])
        # Before a fixed camera, the same thing happening again is still something happening.
        self.eventful = _joined([f.stillness.activity > 0.3 for f in footage])
        marks = spread(len(embedded), _LANDMARKS)
        # An empty scene need not be restored.
        weights = _joined([np.where(f.stillness.idle, 0.05, 1) for f in footage])[marks]
        self.landmark_weights = weights / weights.sum()
        # With e scaled to a mean square length of ½, likeness is 1 − |e − e′|²: one dot product.
        scaled = embedded / np.sqrt(2 * np.square(embedded).sum(axis=1).mean() + 1e-9)
        squares, ones = np.square(scaled).sum(axis=1), np.ones(len(scaled), np.float32)
        self.probes = np.column_stack([2 * scaled, 1 - squares, ones])
        self.landmarks = np.column_stack([scaled, ones, -squares])[marks].T

    def rows(self, footage: Footage, start: float, end: float) -> slice:
        rows, first = footage.rows(start, end), self.first_row[footage]
        return slice(first + rows.start, first + rows.stop)


class Coverage:
    def __init__(self, likeness: Likeness) -> None:
        self._likeness = likeness
        self._covered = np.zeros(len(likeness.landmark_weights), np.float32)
        self._closest = np.full(len(likeness.points), -1, np.float32)
        self._closest_row = np.zeros(len(likeness.points), int)

    @property
    def total(self) -> float:
        return float(self._covered @ self._likeness.landmark_weights)

    def gain(self, rows: slice) -> float:
        better = np.maximum(self._restored(rows) - self._covered, 0)
        return float(better @ self._likeness.landmark_weights)

    def add(self, rows: slice) -> None:
        self._covered = np.maximum(self._covered, self._restored(rows))
        points = self._likeness.points
        for row in range(rows.start, rows.stop):
            similarity = points @ points[row]
            closer = similarity > self._closest
            self._closest[closer], self._closest_row[closer] = similarity[closer], row

    def novelty(self, rows: slice) -> float:
        """1 for a new sight, less for more of the same shot, and 0 for a repeat."""
        likeness, closest, shown = self._likeness, self._closest[rows], self._closest_row[rows]
        if closest.max() < -0.99:
            return 1.0
        changed = changed_share(likeness.thumbnails[rows], likeness.thumbnails[shown])
        again = (likeness.shots[rows] != likeness.shots[shown]) & ~likeness.by_thumbnail[rows]
        repeats = (changed < SAME_PICTURE) | (again & (closest > 0.93))
        if np.mean(repeats & ~likeness.eventful[rows]) >= 0.5:
            return 0.0
        familiar = np.clip((closest - 0.3) / 0.55, 0, 1)
        return float(np.mean(1 - familiar * np.where(again, 0.85, 0.6)))

    def _restored(self, rows: slice) -> Array:
        similarity = (self._likeness.probes[rows] @ self._likeness.landmarks).max(axis=0)
        restored: Array = np.maximum(similarity, 0)
        return restored


def _joined(arrays: list[Array]) -> Array:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
