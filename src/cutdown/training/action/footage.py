"""Marked footage as examples: a window at each mark, and the moments between the marks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutdown.action import tennis
from cutdown.action.body import hand_speed, looks_slowed
from cutdown.action.tracks import Track
from cutdown.core.arrays import Array
from cutdown.training.action.training_set import MarkedVideo

_SEEN_WINDOWS = 0.1
"""An action is an example only if the player was found this near to its peak."""
_CLEAR_WINDOWS = 0.33
"""A moment this far from every mark is no action's peak, even if a key was pressed late."""


class Example(NamedTuple):
    track: Track
    peak_seconds: float
    allowed: Array
    """Which labels it may have: one, or all those of a side."""


class Moments:
    """Moments with no action. Quick hands are what gets mistaken for one, so are drawn most."""

    _SPEED_RANGE = (0.15, 1.5)

    def __init__(self, stretches: Sequence[tuple[Track, Array]]) -> None:
        """Each stretch is a track, and which of its rows may be drawn."""
        self._moments: list[tuple[Track, float]] = []
        speeds = [np.zeros(0)]
        for track, usable in stretches:
            self._moments += [(track, seconds) for seconds in track.seconds[usable].tolist()]
            speeds.append(hand_speed(track)[usable])
        self._totals = np.cumsum(np.concatenate(speeds).clip(*self._SPEED_RANGE) ** 2)

    def __len__(self) -> int:
        return len(self._moments)

    def draw(self, random: np.random.Generator) -> tuple[Track, float]:
        row = int(self._totals.searchsorted(random.uniform(0, self._totals[-1])))
        return self._moments[row]


def examples_in(
    videos: Sequence[MarkedVideo], labels: Sequence[str], window_seconds: float
) -> tuple[list[Example], Moments]:
    """Every player is made right-handed, as in the clips."""
    examples, between = [], []
    for video in videos:
        for track in video.tracks:
            marks = [mark for mark in video.marks if mark.player == (track.player or "near")]
            if not marks or track.is_partner or track.duration_seconds < window_seconds / 2:
                continue
            waits = np.abs(track.seconds[:, None] - [mark.seconds for mark in marks])
            in_windows = waits.min(axis=1) < window_seconds / 2
            if track.joints is not None and looks_slowed(hand_speed(track)[in_windows]):
                continue  # its actions do not fit a window, and by how much is not known
            between.append((track, waits.min(axis=1) > _CLEAR_WINDOWS * window_seconds))
            mirror_image = track.mirrored()
            for mark, wait in zip(marks, waits.min(axis=0), strict=True):
                if wait <= _SEEN_WINDOWS * window_seconds:
                    own = mirror_image if mark.left_handed else track
                    examples.append(Example(own, mark.seconds, allowed_by(mark.label, labels)))
    return examples, Moments(between)


def allowed_by(label: str, labels: Sequence[str]) -> Array:
    """Which of a model's labels agree with a mark's."""
    if label in tennis.SIDES and label not in labels:
        return tennis.on_side(label, labels)
    return np.array([known == label for known in labels])
