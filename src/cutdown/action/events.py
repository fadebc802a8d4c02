"""From a model's windows along a track to events: one for each action."""

from bisect import bisect, insort
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cutdown.action.body import hand_speed
from cutdown.action.recognizer import Recognizer, Scan
from cutdown.action.tracks import Track
from cutdown.arrays import Array, neighbourhoods, sigmoid
from cutdown.cut import Event

LEAST_PRESENCE = 0.6
_LEAST_SLOWED_PRESENCE = 0.85
_APART_SPANS = 0.7
"""Two peaks nearer than this share of a window are one action."""
_FASTEST_HAND = 12.0
"""Metres a second, as measured here. Footage that would exceed it, sped up, was not slowed."""


def find_events(
    recognizer: Recognizer, track: Track, source: Path, left_handed: bool
) -> list[Event]:
    assert recognizer.window_seconds
    if track.duration < 0.6 * recognizer.window_seconds:
        return []
    speed = hand_speed(track) if recognizer.senses.pose else np.zeros(len(track.seconds))
    peaks = []
    for scan in recognizer.slide(track, left_handed):
        slowdown = scan.span / recognizer.window_seconds
        for presence, peak, logits in _peaks(
            scan, _LEAST_SLOWED_PRESENCE if slowdown > 1 else LEAST_PRESENCE
        ):
            within = speed[np.abs(track.seconds - peak) <= scan.span / 2]
            if slowdown == 1 or slowdown * within.max(initial=0) < _FASTEST_HAND:
                peaks.append((slowdown, -presence, peak, scan.span, logits))
    events: list[Event] = []
    # Normal speed has the first say, and then the surest.
    for _, doubt, peak, span, logits in sorted(peaks, key=lambda found: found[:3]):
        at = bisect(events, peak, key=lambda event: event.peak_seconds)
        if all(
            abs(e.peak_seconds - peak) > _APART_SPANS * span
            for e in events[max(0, at - 1) : at + 1]
        ):
            confidences = recognizer.confidences(logits)
            label, confidence = (
                recognizer.labels[confidences.argmax()],
                -doubt * float(confidences.max()),
            )
            start, end = (
                max(track.seconds[0], peak - 0.7 * span),
                min(track.seconds[-1], peak + 0.55 * span),
            )
            times = (round(float(time), 3) for time in (peak, start, end))
            insort(
                events,
                Event(source, label, round(confidence, 3), *times),
                key=lambda event: event.peak_seconds,
            )
    return events


def _peaks(scan: Scan, least: float) -> Iterator[tuple[float, float, Array]]:
    """Each local best's presence, time and label logits, taken over the windows beside it."""
    own = sigmoid(scan.presence)
    presence = np.convolve(np.pad(own, 1), [0.3, 0.4, 0.3], "valid")
    tops = (presence >= least) & (presence == neighbourhoods(presence, 2).max(axis=1))
    for top in np.flatnonzero(tops):
        near = slice(max(0, top - 3), top + 4)
        weights = own[near] / own[near].sum()
        yield float(presence[top]), float(weights @ scan.centres[near]), weights @ scan.labels[near]
