"""Where the beats of a track fall, after Ellis, "Beat tracking by dynamic programming" (2007).

The tempo is the lag at which onsets best repeat. The beats are then the times b that maximise

    sum of onsets(b[i]) - steadiness * log((b[i] - b[i - 1]) / period) ** 2

Much music can be counted in two ways. A beat that both ways share is the safest to cut on.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cutdown.core.arrays import Array, blocks, nearest, ranks, smooth, standardize
from cutdown.finish.music.spectrum import STEP_SECONDS


@dataclass(frozen=True)
class BeatSettings:
    part_seconds: float = 480
    """One tempo serves this long, which holds most songs. A longer track may be a medley."""
    range_decibels: float = 70
    """What lies further below the loudest band is not heard."""
    rise_steps: int = 2
    """An onset is a rise in level over this many steps."""
    onset_lead_seconds: float = 0.02
    """The rise peaks this long before a note is heard, as the window reaches ahead."""
    background_radius_seconds: float = 0.5
    """Only what stands above the onsets within this counts, so a swell is no beat."""
    last_steps: int = 10
    """A track that stops short ends in a click, which is no beat."""

    window_seconds: float = 8.0
    """Onsets are compared with themselves within this."""
    period_range_seconds: tuple[float, float] = (0.3, 1.5)
    usual_period_seconds: float = 0.5
    usual_octaves: float = 1.0
    """Of a beat and its half, people tap the one nearer to the usual period, within about this."""
    steadiness: float = 70
    """What a beat loses by being early or late, where an onset of one deviation gains 1."""
    same_beat_steps: int = 4

    chance_clarity: float = 0.5
    """In a second with no beat, onsets may correlate this well with those a beat later. In a longer
    time that falls with its square root, up to `chance_seconds`."""
    chance_seconds: float = 45
    least_rise_decibels: float = 0.1
    """Where onsets vary less than this, there is only a drone."""


BEATS = BeatSettings()


class _Tempo(NamedTuple):
    period_steps: int
    clarity: float
    """How well the onsets repeat at that period, up to 1."""
    likelihood: float


def levels_of(powers: Array) -> Array:
    """Band powers in decibels."""
    quietest = max(float(powers.max()), 1e-10) * 10 ** (-BEATS.range_decibels / 10)
    return np.asarray(10 * np.log10(np.maximum(powers, quietest)))


def find_beats(levels: Array) -> Array:
    """Rows of a time, and from 0 to 1 how surely a listener feels a beat there. It may be empty."""
    parts = blocks(len(levels), round(BEATS.part_seconds / STEP_SECONDS))
    rows = np.concatenate([_beats_in(levels[part]) + np.array([part[0], 0]) for part in parts])
    return np.column_stack([rows[:, 0] * STEP_SECONDS + BEATS.onset_lead_seconds, rows[:, 1]])


def _beats_in(levels: Array) -> Array:
    """Rows of a step and an accent."""
    seconds, none = len(levels) * STEP_SECONDS, np.zeros((0, 2))
    if seconds <= 2 * BEATS.period_range_seconds[1]:
        return none
    rises, end_steps = _rises(levels), round(BEATS.background_radius_seconds / STEP_SECONDS)
    if rises[end_steps:-end_steps].std() < BEATS.least_rise_decibels:
        return none
    onsets = standardize(rises)
    tempos = _tempos(onsets)
    least_clarity = BEATS.chance_clarity / min(seconds, BEATS.chance_seconds) ** 0.5
    if not tempos or tempos[0].clarity < least_clarity:
        return none
    steps = _steadiest_path(onsets, tempos[0].period_steps)
    steps = steps[steps < len(onsets) - BEATS.last_steps]
    accents = ranks(onsets[steps])
    if len(tempos) > 1:
        rival = tempos[1]
        others = _steadiest_path(onsets, rival.period_steps)
        is_shared = np.abs(others[nearest(others, steps)] - steps) < BEATS.same_beat_steps
        weight = max(0, rival.likelihood / tempos[0].likelihood)
        accents = (accents + weight * is_shared) / (1 + weight)
    return np.column_stack([steps, accents])


def _rises(levels: Array) -> Array:
    rises = np.maximum(0, levels[BEATS.rise_steps :] - levels[: -BEATS.rise_steps]).mean(axis=1)
    rises = np.pad(rises, (BEATS.rise_steps, 0))
    seconds = np.arange(len(rises)) * STEP_SECONDS
    return np.asarray(rises - smooth(seconds, rises, BEATS.background_radius_seconds))


def _tempos(onsets: Array) -> list[_Tempo]:
    """Each period at which the onsets repeat, the likeliest first."""
    length = min(len(onsets), round(BEATS.window_seconds / STEP_SECONDS))
    windows = sliding_window_view(onsets, length)[:: length // 4]
    by_window = np.fft.irfft(np.square(np.abs(np.fft.rfft(windows, 2 * length))))[:, :length]
    likeness = (by_window / np.maximum(by_window[:, :1], 1e-9)).mean(axis=0)

    lags = np.arange(*(round(seconds / STEP_SECONDS) for seconds in BEATS.period_range_seconds))
    lags = lags[likeness[lags] >= np.maximum(likeness[lags - 1], likeness[lags + 1])]
    octaves_off = np.log2(lags * STEP_SECONDS / BEATS.usual_period_seconds)
    likelihoods = likeness[lags] * np.exp(-0.5 * np.square(octaves_off / BEATS.usual_octaves))
    tempos = map(_Tempo, lags.tolist(), likeness[lags].tolist(), likelihoods.tolist())
    return sorted(tempos, key=lambda tempo: -tempo.likelihood)


def _steadiest_path(onsets: Array, period: int) -> Array:
    scores, previous = onsets.copy(), np.full(len(onsets), -1)
    gaps = np.arange(period // 2, 2 * period)
    penalties = BEATS.steadiness * np.square(np.log(gaps / period))
    # No beat follows within half a period, so that many steps can be scored at once.
    for steps in blocks(len(onsets), period // 2):
        before = steps[:, None] - gaps
        earned = np.where(before < 0, 0, scores[before.clip(0)]) - penalties
        previous[steps] = steps - gaps[earned.argmax(axis=1)]
        scores[steps] += earned.max(axis=1)
    last_period = len(onsets) - period
    path = [last_period + int(scores[last_period:].argmax())]
    while previous[path[-1]] >= 0:
        path.append(int(previous[path[-1]]))
    return np.array(path[::-1])
