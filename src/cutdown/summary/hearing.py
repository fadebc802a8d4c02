"""What the sound says about a cut: where speech pauses, and where something loud happens."""

import numpy as np

from cutdown.arrays import Array, smooth
from cutdown.measure.loudness import STEP_SECONDS, decibels

_PAUSE_DECIBELS = 15
_PAUSE_NEAR_SECONDS = 1.5


def mid_phrase(power: Array) -> Array:
    """For each step of `power`, whether a cut there interrupts sound that pauses nearby."""
    if not len(power):
        return np.zeros(1, bool)
    seconds = np.arange(len(power)) * STEP_SECONDS
    level = decibels(smooth(seconds, power, 0.085))
    quiet = level < decibels(smooth(seconds, power, 2.5)) - _PAUSE_DECIBELS
    return ~quiet & (level > -55) & (smooth(seconds, quiet, _PAUSE_NEAR_SECONDS) > 0)


def bursts(power: Array, seconds: Array) -> Array:
    """From 0 to 1 at each time: how far the sound there rises above the minute around it."""
    steps = round(0.5 / STEP_SECONDS)
    if len(power) < 4 * steps:
        return np.zeros(len(seconds))
    halves = power[: len(power) // steps * steps].reshape(-1, steps).mean(axis=1)
    middles = (np.arange(len(halves)) + 0.5) / 2
    level = decibels(smooth(middles, halves, 0.6))
    anchors = np.arange(0, len(level), 10)
    usual = [np.percentile(level[max(0, at - 60) : at + 60], 70) for at in anchors]
    excess = level - np.maximum(np.interp(middles, middles[anchors], usual), -50)
    rise = np.clip((excess - 5) / 7, 0, 1)
    # Each time stands for all that is nearer to it than to any other.
    firsts = middles.searchsorted(np.append(0, (seconds[1:] + seconds[:-1]) / 2))
    return np.asarray(np.maximum.reduceat(rise, np.minimum(firsts, len(rise) - 1)))
