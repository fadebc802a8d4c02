"""Finds the dead time in a large video from its keyframes, so that it need not be decoded."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cutdown.arrays import Array, nearest, outside
from cutdown.store import cached
from cutdown.timespec import merge
from cutdown.video.opening import Video
from cutdown.video.picture import fit, to_rgb
from cutdown.video.reader import Frame, read_in_parallel

_LARGE_PIXELS = 1e9
_SPACING_SECONDS, _WIDEST_SECONDS = 2.0, 3.1
_VISIBLE_LEVELS, _VISIBLE_PIXELS = 14, 3
_MARGIN_SECONDS = 0.5
_CACHE_VERSION = 1


def lively(video: Video, frames: Array, *, cache: bool = True) -> Array:
    """Those of `frames` that do not lie between two keyframes with the same picture."""
    index = video.index
    if len(index.seconds) * video.pixels_per_frame < _LARGE_PIXELS or len(index.keyframes) < 2:
        return frames
    key_seconds, seconds = index.seconds[index.keyframes], index.seconds[frames]
    targets = np.arange(seconds[0], seconds[-1] + _SPACING_SECONDS, _SPACING_SECONDS)
    keys = index.keyframes[np.unique(nearest(key_seconds, targets))]
    key = ("dead", _CACHE_VERSION, video.source.version, keys.tobytes())
    dead = cached(key, lambda: {"spans": _dead_spans(video, keys)}, read=cache)["spans"]
    inner = dead + np.array([_MARGIN_SECONDS, -_MARGIN_SECONDS])
    return np.asarray(frames[outside(inner, seconds)])


def _dead_spans(video: Video, keys: Array) -> Array:
    size = fit(video.source.size, (192, 192))

    def shrink(batch: Iterator[Frame]) -> list[tuple[float, Array]]:
        return [(frame.seconds, to_rgb(frame.picture, video.source, size)) for frame in batch]

    batches = read_in_parallel(video, keys, shrink, rough=True)
    still = [
        (start, end)
        for (start, before), (end, after) in pairwise(small for batch in batches for small in batch)
        if end - start < _WIDEST_SECONDS
        and (np.abs(after.astype(np.int16) - before).max(axis=2) > _VISIBLE_LEVELS).sum()
        < _VISIBLE_PIXELS
    ]
    return np.array(
        [span for span in merge(still) if span[1] - span[0] > 2 * _MARGIN_SECONDS]
    ).reshape(-1, 2)
