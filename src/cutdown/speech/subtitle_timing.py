"""Puts right subtitles that are early, late or drifting, by when the voice is heard."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array
from cutdown.measure.voice import Voice
from cutdown.models.voice import FRAME_SECONDS
from cutdown.speech.subtitle_words import Speech, has_rounded_times

_MOST_DELAY_SECONDS = 30.0
_FILM_RATES = (24_000 / 1001, 24, 25)
"""One film is released at each of these, and its subtitles are often those of another release."""
_HARMLESS_SECONDS = 0.6
"""Each sentence's ends move to the nearest pause anyway, which mends a delay this short."""
_EDGE_FRAMES = 22
"""The voice is compared over this long, 0.7 s, on either side of a cue's start or end."""
_LEAST_CUES = 5
_LEAST_DRIFTING_CUES = 20
"""With fewer cues than this, some pair of a rate and a delay may fit them by chance."""
_LEAST_DEVIATIONS = 4.0
"""How far the best delay must stand above all that are tried, or it may fit by chance."""
_LEAST_LEAD = 1.5
"""It must also fit this many times better than any other peak, and than the times as they are."""

_MOST_LAG = round(_MOST_DELAY_SECONDS / FRAME_SECONDS)
_LAGS = np.arange(-_MOST_LAG, _MOST_LAG + 1)


class Timing(NamedTuple):
    """A time in the subtitles is spoken at `stretch` times that, less the delay."""

    delay_seconds: float = 0.0
    stretch: float = 1.0

    def spoken_at(self, seconds: float) -> float:
        return self.stretch * seconds - self.delay_seconds


def find_timing(speeches: Sequence[Speech], voice: Voice) -> Timing:
    """It changes nothing unless the sound leaves no doubt."""
    if len(speeches) < _LEAST_CUES or not voice.speaking.any():
        return Timing()
    spans = np.array([(own.start_seconds, own.end_seconds) for own in speeches])
    rises, delays = _rises(voice), _LAGS * FRAME_SECONDS
    unstretched = _fits(spans, rises)
    as_they_are = unstretched[np.abs(delays) <= _HARMLESS_SECONDS].max()

    stretches = [own / other for own, other in permutations(_FILM_RATES, 2)]
    stretched = {stretch: _fits(stretch * spans, rises) for stretch in stretches}
    stretch, fits = max(stretched.items(), key=lambda item: item[1].max())
    if len(speeches) < _LEAST_DRIFTING_CUES or fits.max() <= _LEAST_LEAD * unstretched.max():
        stretch, fits = 1.0, unstretched

    best = int(fits.argmax())
    other_peaks = fits[np.abs(_LAGS - _LAGS[best]) > 2 * _EDGE_FRAMES]
    rival = max(as_they_are, other_peaks.max())
    if fits[best] <= max(_LEAST_DEVIATIONS * fits.std(), _LEAST_LEAD * rival):
        return Timing()
    delay = float(delays[best])
    return Timing(round(delay) if has_rounded_times(speeches) else delay, stretch)


def latest_written(duration_seconds: float) -> float:
    """The last time in any subtitles that a `Timing` could bring within the video."""
    return (duration_seconds + _MOST_DELAY_SECONDS) * max(_FILM_RATES) / min(_FILM_RATES)


def retimed(speeches: Sequence[Speech], timing: Timing, duration_seconds: float) -> list[Speech]:
    """Those that then fall outside the video are left out."""
    moved = []
    for speech in speeches:
        own = speech.moved(timing.spoken_at)
        # An early cue could not be written any earlier.
        if own.start_seconds < 0 or speech.start_seconds == 0:
            own = replace(own, start_seconds=0.0)
        if own.end_seconds > 0 and own.start_seconds < duration_seconds:
            moved.append(own)
    return moved


def _rises(voice: Voice) -> Array:
    """For each frame, how much more speech follows it than comes before. It is 0 at both ends."""
    step = np.repeat([-1.0, 1.0], _EDGE_FRAMES)
    rises = np.correlate(np.pad(voice.speaking, _EDGE_FRAMES).astype(float), step, "valid")
    return np.concatenate([[0], rises[1:-1], [0]])


def _fits(spans: Array, rises: Array) -> Array:
    """For each of `_LAGS`, how much the voice begins where cues begin, and stops where they stop.

    Where one cue runs into the next, the start and the end would cancel, so only the start counts.
    """
    starts, ends = (spans / FRAME_SECONDS).round().astype(int).T
    ends = ends[np.append(starts[1:] - ends[:-1] > _EDGE_FRAMES, True)]

    def total_rise(frames: Array) -> float:
        return float(rises.take(frames, mode="clip").sum())

    return np.array([total_rise(starts - lag) - total_rise(ends - lag) for lag in _LAGS])
