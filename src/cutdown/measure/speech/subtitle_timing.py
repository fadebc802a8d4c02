"""Puts right subtitles that are all early or all late, by when the voice is heard."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutdown.arrays import Array
from cutdown.measure.speech.subtitle_words import Speech, has_rounded_times
from cutdown.measure.speech.voice import Voice
from cutdown.models.voice import FRAME_SECONDS

MOST_DELAY_SECONDS = 30.0

_HARMLESS_SECONDS = 0.6
"""Each sentence's ends move to the nearest pause anyway, which mends a delay this short."""
_EDGE_SECONDS = 0.7
"""The voice is compared over this long on either side of a cue's start or end."""
_LEAST_CUES = 5
_LEAST_DEVIATIONS = 3.5
"""How far the best delay must stand above all that are tried, or it may fit by chance."""
_LEAST_LEAD = 1.5
"""It must also fit this many times better than any other peak, and than no delay."""


def find_delay(speeches: Sequence[Speech], voice: Voice) -> float:
    """The seconds by which the subtitles are late. It is 0 unless the sound leaves no doubt."""
    if len(speeches) < _LEAST_CUES or not voice.speaking.any():
        return 0.0
    steps = round(MOST_DELAY_SECONDS / FRAME_SECONDS)
    delays = np.arange(-steps, steps + 1) * FRAME_SECONDS
    fits = _fits(speeches, voice, delays)
    best, best_fit = float(delays[fits.argmax()]), fits.max()
    is_rival = (np.abs(delays - best) > 2 * _EDGE_SECONDS) | (np.abs(delays) <= _HARMLESS_SECONDS)
    if best_fit <= max(_LEAST_DEVIATIONS * fits.std(), _LEAST_LEAD * fits[is_rival].max()):
        return 0.0
    return float(round(best)) if has_rounded_times(speeches) else best


def without_delay(
    speeches: Sequence[Speech], delay_seconds: float, duration_seconds: float
) -> list[Speech]:
    """Those that then fall outside the video are left out."""
    moved = []
    for speech in speeches:
        start, end = speech.start_seconds - delay_seconds, speech.end_seconds - delay_seconds
        if start < 0 or speech.start_seconds == 0:  # an early cue could not be written any earlier
            start = 0.0
        moved.append(replace(speech, start_seconds=start, end_seconds=end))
    return [own for own in moved if own.end_seconds > 0 and own.start_seconds < duration_seconds]


def _fits(speeches: Sequence[Speech], voice: Voice, delays: Array) -> Array:
    """For each delay, how much the voice begins where cues begin, and stops where they stop.

    Where one cue runs into the next, the start and the end would cancel, so only the start counts.
    """
    starts, ends = np.array([(own.start_seconds, own.end_seconds) for own in speeches]).T
    ends = ends[np.append(starts[1:] - ends[:-1] > _EDGE_SECONDS, True)]
    heard = np.append(0, np.cumsum(voice.speaking, dtype=float))
    clock = np.arange(len(heard)) * FRAME_SECONDS

    def rise(seconds: Array) -> float:
        before, now, after = (
            np.interp(seconds + shift, clock, heard) for shift in (-_EDGE_SECONDS, 0, _EDGE_SECONDS)
        )
        return float(np.sum((after - now) - (now - before)))

    return np.array([rise(starts - delay) - rise(ends - delay) for delay in delays])
