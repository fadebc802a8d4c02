"""Likely shot changes, read off the packet index without decoding anything.

An encoder answers a new shot with a keyframe out of rhythm, or with a group of frames far larger
than its neighbours. A group is a predicted frame and the B-frames shown before it.
"""

from dataclasses import dataclass

import numpy as np

from cutdown.core.arrays import Array, neighbourhoods
from cutdown.video.index import Index


@dataclass(frozen=True)
class HintSettings:
    early_share: float = 0.9
    """A keyframe is out of rhythm if it comes within this share of the usual spacing."""
    usual_spacing_percentile: float = 80
    """A high one, as cuts only ever shorten the spacing."""
    neighbours: int = 4
    spike_ratio: float = 1.6
    """A group is large if it is this many times the median of so many on each side."""
    least_share_of_keyframe: float = 0.3
    """A new picture costs about what a keyframe does, and never much less."""
    crowd_seconds: float = 1.2
    crowd_spikes: int = 3
    """So many spikes so near together are the encoder refreshing its references, not cuts."""


HINTS = HintSettings()

CODECS_WITHOUT_HINTS = ("av1",)
"""Their packets hold frames that are shown much later, so a large one says nothing of a cut."""


def likely_changes(index: Index) -> Array:
    """Rows of the earliest and the latest time at which a new shot may begin."""
    early = _early_keyframes(index)
    frames = np.concatenate([np.column_stack([early, early]), _large_groups(index)])
    return np.asarray(index.seconds[frames[np.argsort(frames[:, 0])]])


def _early_keyframes(index: Index) -> Array:
    spacing = np.diff(index.keyframes)
    if not len(spacing):
        return np.zeros(0, int)
    usual = np.percentile(spacing, HINTS.usual_spacing_percentile)
    return np.asarray(index.keyframes[1:][spacing < HINTS.early_share * usual])


def _large_groups(index: Index) -> Array:
    """Rows of the first and the last frame of each."""
    keyframes, frame_sizes = index.keyframes, index.sizes[index.packet_of]
    groups = np.column_stack([index.clean_stops[:-1], index.clean_stops[1:] - 1])
    predicted = ~np.isin(groups, keyframes).any(axis=1)
    sizes = np.maximum.reduceat(frame_sizes, groups[:, 0])[predicted]
    groups = groups[predicted]
    if not len(groups) or not len(keyframes):
        return np.zeros((0, 2), int)
    around = neighbourhoods(sizes, HINTS.neighbours)
    before = np.median(around[:, : HINTS.neighbours], axis=1)
    after = np.median(around[:, -HINTS.neighbours :], axis=1)
    next_keyframe = keyframes[np.minimum(keyframes.searchsorted(groups[:, 0]), len(keyframes) - 1)]
    spikes = groups[
        (sizes > HINTS.spike_ratio * np.maximum(before, after))
        & (sizes > HINTS.least_share_of_keyframe * frame_sizes[next_keyframe])
    ]
    times = index.seconds[spikes[:, 1]]
    reach = HINTS.crowd_seconds
    nearby = times.searchsorted(times + reach) - times.searchsorted(times - reach)
    return np.asarray(spikes[nearby < HINTS.crowd_spikes])
