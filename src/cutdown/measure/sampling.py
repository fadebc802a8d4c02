"""Which frames to look at: keyframes wherever they are dense enough, as they decode alone."""

import numpy as np

from cutdown.arrays import Array, nearest
from cutdown.video.index import Index
from cutdown.video.opening import Video

_CHEAP_PIXELS = 1.2e9
"""A video this small decodes whole in about a second, so nothing is gained by looking less."""


def sample_frames(video: Video, footage_seconds: float | None = None) -> Array:
    """Frames 0.5 to 2 s apart; up to 5 s apart in large video, where that saves decoding.

    `footage_seconds` is the length of all the footage, if this video is only a part of it.
    """
    index = video.index
    total = footage_seconds or index.duration_seconds
    spacing = float(np.clip(total / 300, 0.5, 2))
    pixels = total / index.frame_seconds * video.pixels_per_frame
    widest = 1.1 * spacing if pixels < _CHEAP_PIXELS / 8 else max(1.1, 1.1 * spacing)
    if pixels > _CHEAP_PIXELS:
        spacing = max(spacing, min(total / 30, 2))
        widest = float(np.clip(total / 14, 1.1, 5.1))
    keys = np.union1d(index.keyframes, [0]).tolist()
    key_seconds = [*index.seconds[keys].tolist(), index.duration_seconds]
    chosen, last = [], -np.inf
    for key, start, end in zip(keys, key_seconds, key_seconds[1:], strict=False):
        if end - last > 1.05 * spacing:
            chosen.append(key)
            last = start
        if end - last > widest:  # decode on, but only as far as it takes to close the gap
            step = max(spacing, widest / 2 - 0.05)
            targets = np.arange(last + step, end - widest + step, step)
            chosen += [index.frame_at(target) for target in targets.tolist()]
            last = targets[-1]
    return np.unique(chosen)


def frames_every(index: Index, seconds: float) -> Array:
    return np.unique(nearest(index.seconds, np.arange(0, index.seconds[-1] + 1e-3, seconds)))


def standard_picks(index: Index) -> Array:
    """Every 15th frame, as in the field's feature files; two a second at unusual rates."""
    rate = 1 / index.frame_seconds
    return np.arange(0, len(index.seconds), 15 if 20 < rate < 32 else max(1, round(rate / 2)))
