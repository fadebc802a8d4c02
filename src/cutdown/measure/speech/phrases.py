"""Where someone is in mid-sentence, judged without recognising any words."""

import numpy as np

from cutdown.arrays import Array, runs, smooth
from cutdown.measure.loudness import STEP_SECONDS, decibels

_SYLLABLE_RADIUS_SECONDS = 0.085
_SURROUNDINGS_RADIUS_SECONDS = 2.5
_PAUSE_DECIBELS = 15
"""How far a pause lies below the sound around it."""
_SILENT_DECIBELS = -55
_LONGEST_PHRASE_SECONDS = 30
"""Sound that goes on for longer without a pause is music, wind or traffic."""


def find_phrases(power: Array) -> Array:
    """Rows of start and end, between which a cut would interrupt the sound."""
    if not len(power):
        return np.zeros((0, 2))
    seconds = np.arange(len(power)) * STEP_SECONDS
    level = decibels(smooth(seconds, power, _SYLLABLE_RADIUS_SECONDS))
    surroundings = decibels(smooth(seconds, power, _SURROUNDINGS_RADIUS_SECONDS))
    sounding = (level > surroundings - _PAUSE_DECIBELS) & (level > _SILENT_DECIBELS)
    if sounding.all():
        return np.zeros((0, 2))
    spans = runs(sounding) * STEP_SECONDS
    return np.asarray(spans[spans[:, 1] - spans[:, 0] < _LONGEST_PHRASE_SECONDS])
