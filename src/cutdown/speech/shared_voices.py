"""Whether two channels carry the same voice."""

import numpy as np

from cutdown.core.arrays import Array, neighbourhoods
from cutdown.measure.channels import correlation
from cutdown.measure.voice import Voice
from cutdown.models.voice import FRAME_SECONDS

_SYLLABLE_RADIUS_FRAMES = 6
"""What is left of the level, less its mean over this radius, is the rise and fall of syllables."""
_SAME_VOICE_CORRELATION = 0.3
"""Between the syllables of two channels. Those of different voices are unrelated."""
_LEAST_CORRELATION, _CHANCE_DEVIATIONS = 0.1, 4.5
"""Between their samples: that of a voice 20 dB under the rest, and more than chance would give."""
_LEAST_TELLING_FRAMES = round(10 / FRAME_SECONDS)
"""Over less speech, unrelated channels can agree by chance."""


def share_a_voice(first: Voice, second: Voice) -> bool:
    """Whether, while either one speaks, the other follows its syllables or its very samples.

    Microphones at different distances agree only in the first. A voice under loud music agrees
    with its own track only in the second.
    """
    syllables = _syllables(first), _syllables(second)
    times = [own for own in (first.speaking, second.speaking) if own.sum() > _LEAST_TELLING_FRAMES]
    for speaking in times or [first.speaking | second.speaking]:
        least_by_samples = max(_LEAST_CORRELATION, _CHANCE_DEVIATIONS / np.sqrt(speaking.sum()))
        by_samples = abs(correlation(first.samples[speaking], second.samples[speaking]))
        by_syllables = correlation(*(own[speaking] for own in syllables))
        if by_syllables > _SAME_VOICE_CORRELATION or by_samples > least_by_samples:
            return True
    return False


def _syllables(voice: Voice) -> Array:
    usual = neighbourhoods(voice.decibels, _SYLLABLE_RADIUS_FRAMES).mean(axis=1)
    return np.asarray(voice.decibels - usual)
