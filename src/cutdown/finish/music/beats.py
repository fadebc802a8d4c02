"""Where the beats of a track fall, after Ellis, "Beat tracking by dynamic programming" (2007).

The tempo is the lag at which onsets best repeat. The beats are then the times b that maximise

    sum of onsets(b[i]) - steadiness * log((b[i] - b[i - 1]) / period) ** 2
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cutdown.core.arrays import Array, ranks, smooth, standardize
from cutdown.finish.music.spectrum import STEP_SECONDS


@dataclass(frozen=True)
class BeatSettings:
    range_decibels: float = 70
    """What lies further below the loudest band is not heard."""
    rise_steps: int = 2
    """An onset is a rise in level over this many steps."""
    last_steps: int = 10
    """A track that stops short ends in a click, which is no beat."""
    onset_lead_seconds: float = 0.02
    """The rise peaks this long before a note is heard, as the window reaches ahead."""
    background_radius_seconds: float = 0.5
    """Only what stands above the onsets within this counts, so a swell is no beat."""
    window_seconds: float = 8.0
    """Onsets are compared with themselves within this."""
    tempo_radius_seconds: float = 45.0
    """The tempo at a time is that of the windows within this, so a medley may change it."""
    period_range_seconds: tuple[float, float] = (0.3, 1.5)
    usual_period_seconds: float = 0.52
    usual_octaves: float = 0.9
    """Of a beat and its half, people tap the one nearer to the usual period, within about this."""
    steadiness: float = 70
    """What a beat loses by being early or late, where an onset of one deviation gains 1."""
    chance_clarity: float = 0.5
    """In a second with no beat, onsets may correlate this well with those a beat later. In a longer
    time that falls with its square root."""
    least_rise_decibels: float = 0.1
    """Where onsets vary less than this, there is only a drone."""


BEATS = BeatSettings()


def levels_of(powers: Array) -> Array:
    """Band powers in decibels."""
    quietest = max(float(powers.max()), 1e-10) * 10 ** (-BEATS.range_decibels / 10)
    return np.asarray(10 * np.log10(np.maximum(powers, quietest)))


def find_beats(levels: Array) -> Array:
    """Rows of a time and an accent, which is its onset's rank from 0 to 1. There may be none."""
    seconds, none = len(levels) * STEP_SECONDS, np.zeros((0, 2))
    if seconds <= 2 * BEATS.period_range_seconds[1]:
        return none
    rises, end_steps = _rises(levels), round(BEATS.background_radius_seconds / STEP_SECONDS)
    if rises[end_steps:-end_steps].std() < BEATS.least_rise_decibels:
        return none
    onsets = standardize(rises)
    periods, clarity = _periods(onsets)
    if clarity < BEATS.chance_clarity / min(seconds, BEATS.tempo_radius_seconds) ** 0.5:
        return none
    steps = _steadiest_path(onsets, periods)
    steps = steps[steps < len(onsets) - BEATS.last_steps]
    return np.column_stack([steps * STEP_SECONDS + BEATS.onset_lead_seconds, ranks(onsets[steps])])


def _rises(levels: Array) -> Array:
    rises = np.maximum(0, levels[BEATS.rise_steps :] - levels[: -BEATS.rise_steps]).mean(axis=1)
    rises = np.pad(rises, (BEATS.rise_steps, 0))
    seconds = np.arange(len(rises)) * STEP_SECONDS
    return np.asarray(rises - smooth(seconds, rises, BEATS.background_radius_seconds))


def _periods(onsets: Array) -> tuple[Array, float]:
    """The beat's length in steps at each step; and how well the onsets repeat at it, up to 1."""
    length = min(len(onsets), round(BEATS.window_seconds / STEP_SECONDS))
    hop = length // 4
    windows = sliding_window_view(onsets, length)[::hop]
    likeness = np.fft.irfft(np.square(np.abs(np.fft.rfft(windows, 2 * length))))[:, :length]
    likeness /= np.maximum(likeness[:, :1], 1e-9)
    middles = np.arange(len(windows)) * hop + length / 2
    likeness = smooth(middles * STEP_SECONDS, likeness, BEATS.tempo_radius_seconds)

    shortest, longest = (round(seconds / STEP_SECONDS) for seconds in BEATS.period_range_seconds)
    lags = np.arange(shortest, longest)
    octaves_off = np.log2(lags * STEP_SECONDS / BEATS.usual_period_seconds)
    liking = np.exp(-0.5 * np.square(octaves_off / BEATS.usual_octaves))
    # A true beat repeats at twice its length too, and a syncopation does not.
    repeats = (likeness[:, lags] + likeness[:, 2 * lags]) / 2
    best = np.argmax(repeats * liking, axis=1)
    clarity = float(np.median(repeats[np.arange(len(best)), best]))
    nearest_window = np.clip((np.arange(len(onsets)) - length // 2) // hop, 0, len(best) - 1)
    return lags[best][nearest_window], clarity


def _steadiest_path(onsets: Array, periods: Array) -> Array:
    scores, previous = onsets.copy(), np.full(len(onsets), -1)
    first = 0
    while first < len(onsets):
        # No beat follows within half a period, so that many steps can be scored at once.
        period = int(periods[first])
        steps = np.arange(first, min(len(onsets), first + period // 2))
        gaps = np.arange(period // 2, 2 * period)
        before = steps[:, None] - gaps
        earned = np.where(before < 0, 0, scores[before.clip(0)])
        earned = earned - BEATS.steadiness * np.square(np.log(gaps / period))
        previous[steps] = steps - gaps[earned.argmax(axis=1)]
        scores[steps] += earned.max(axis=1)
        first += len(steps)
    last_period = len(onsets) - int(periods[-1])
    path = [last_period + int(scores[last_period:].argmax())]
    while previous[path[-1]] >= 0:
        path.append(int(previous[path[-1]]))
    return np.array(path[::-1])
