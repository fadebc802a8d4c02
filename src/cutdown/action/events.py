"""From a model's windows along a track to events: one for each action."""

from bisect import bisect
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutdown.action.body import hand_speed
from cutdown.action.recognizer import Recognizer, Scan, either_hand
from cutdown.action.tracks import Track
from cutdown.arrays import Array, neighbourhoods, sigmoid
from cutdown.cut import Event

LEAST_PRESENCE = 0.7
_LEAST_SLOWED_PRESENCE = 0.85
_APART_SPANS = 0.7
"""Two peaks nearer than this share of a window are one action."""
_SLOW_HAND = 1.4
"""Metres a second. A player whose hands stay slower than this may have been filmed slowed."""


class _Peak(NamedTuple):
    seconds: float
    span: float
    presence: float
    logits: Array


def find_events(
    recognizer: Recognizer, track: Track, source: Path, left_handed: bool
) -> list[Event]:
    peaks: list[_Peak] = []
    for peak in _candidates(recognizer, track, left_handed):
        at = bisect(peaks, peak.seconds, key=lambda other: other.seconds)
        beside = peaks[max(0, at - 1) : at + 1]
        if all(
            abs(p.seconds - peak.seconds) > _APART_SPANS * max(p.span, peak.span) for p in beside
        ):
            peaks.insert(at, peak)
    if not peaks:
        return []
    events = []
    readings = recognizer.confidences(either_hand(np.array([peak.logits for peak in peaks])))
    for (seconds, span, presence, _), reading in zip(peaks, readings, strict=True):
        start, end = np.clip([seconds - 0.7 * span, seconds + 0.55 * span], *track.seconds[[0, -1]])
        events.append(
            Event(
                source,
                recognizer.labels[reading.argmax()],
                confidence=round(float(presence * reading.max()), 3),
                peak_seconds=round(seconds, 3),
                start_seconds=round(float(start), 3),
                end_seconds=round(float(end), 3),
            )
        )
    return events


def _candidates(recognizer: Recognizer, track: Track, left_handed: bool) -> list[_Peak]:
    """In the order in which they may claim their time.

    Clear slow motion comes first, the slowest before the rest, as each part of its one swing can
    pass for a swing.
    """
    window = recognizer.window_seconds
    if not window or track.duration < 0.9 * window:  # a glimpse of someone is no action
        return []
    speed = hand_speed(track) if recognizer.senses.pose else None
    ranked = []
    for scan in recognizer.slide(track, left_handed):
        slowdown = round(scan.span / window)
        for peak in _peaks(scan, LEAST_PRESENCE if slowdown == 1 else _LEAST_SLOWED_PRESENCE):
            rank = min(slowdown, 2)
            if slowdown > 2 and speed is not None:
                around = speed[np.abs(track.seconds - peak.seconds) <= peak.span / 2]
                if not len(around) or np.percentile(around, 90) > _SLOW_HAND:
                    continue
                rank = -slowdown
            ranked.append((rank, -peak.presence, peak))
    return [peak for *_, peak in sorted(ranked, key=lambda entry: entry[:2])]


def _peaks(scan: Scan, least: float) -> Iterator[_Peak]:
    """Each local best, with its time and logits taken over the windows beside it."""
    own = sigmoid(scan.presence)
    presence = np.convolve(np.pad(own, 1), [0.3, 0.4, 0.3], "valid")
    tops = (presence >= least) & (presence == neighbourhoods(presence, 2).max(axis=1))
    for top in np.flatnonzero(tops):
        near = slice(max(0, top - 3), top + 4)
        weights = own[near] / own[near].sum()
        logits = np.tensordot(weights, scan.labels[near], 1)
        yield _Peak(float(weights @ scan.centres[near]), scan.span, float(presence[top]), logits)
