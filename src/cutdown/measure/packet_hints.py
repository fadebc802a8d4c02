"""Likely shot changes, read off the packet index without decoding anything."""

import numpy as np

from cutdown.arrays import Array, neighbourhoods
from cutdown.video.index import Index

_SPIKE = 1.6


def likely_cuts(index: Index) -> Array:
    """Rows of the earliest and the latest time at which a new shot may begin.

    An encoder answers a new shot with a keyframe out of rhythm, or with a group of frames far
    larger than its neighbours. A group is a predicted frame and the B-frames shown before it.
    """
    keys, spacing = index.keyframes, np.diff(index.keyframes)
    early = keys[1:][spacing < 0.9 * np.percentile(spacing, 80)] if len(spacing) else keys[:0]
    firsts, lasts = index.clean_stops[:-1], index.clean_stops[1:] - 1
    predicted = ~np.isin(firsts, keys) & ~np.isin(lasts, keys)
    sizes = np.maximum.reduceat(index.sizes[index.packet_of], firsts)[predicted]
    spikes = np.zeros(len(sizes), bool)
    if len(sizes) and len(keys):
        around = neighbourhoods(sizes, 4)
        usual = np.maximum(np.median(around[:, :4], axis=1), np.median(around[:, 5:], axis=1))
        next_key = keys[np.minimum(keys.searchsorted(firsts[predicted]), len(keys) - 1)]
        spikes = (sizes > _SPIKE * usual) & (sizes > 0.3 * index.sizes[index.packet_of[next_key]])
    spiking = np.column_stack([firsts, lasts])[predicted][spikes]
    # Spikes in a row are the encoder refreshing its references, not a film's cuts.
    times = index.seconds[spiking[:, 1]]
    spiking = spiking[times.searchsorted(times + 1.2) - times.searchsorted(times - 1.2) < 3]
    frames = np.concatenate([np.column_stack([early, early]), spiking])
    return np.asarray(index.seconds[frames[np.argsort(frames[:, 0])]])
