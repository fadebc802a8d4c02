"""How much the camera moves through a video, and how much moves before it."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array, nearest
from cutdown.core.facts import fact
from cutdown.core.progress import stage
from cutdown.measure import alignment
from cutdown.measure.alignment import BLOCK, movement_between
from cutdown.measure.sampling import frames_every, is_large
from cutdown.video.kept_frames import keep_small_copy, take_small_copies
from cutdown.video.opening import Video
from cutdown.video.picture import fit, to_grey
from cutdown.video.reader import Frame, Reader, map_batches

_SIDE = 256
_COSTLY_PIXELS = 1280 * 720
"""A picture of this size takes far longer to decode than to shrink."""


@dataclass(frozen=True)
class MotionSettings:
    dense_seconds: float = 0.2
    """Between the frames that are compared, where decoding them all is cheap."""
    sparse_seconds: float = 1.0
    """And in large or long footage."""
    widest_keyframe_seconds: float = 2.1
    """An action can pass unseen between keyframes that are further apart."""
    most_dense_frames: int = 6000
    """A longer video's are spread out, so that its time stays bounded."""
    least_bridged_share: float = 0.9
    """Of the time. Keyframes alone will do if they are so near together for this much of it."""


MOTION = MotionSettings()


class Motion(NamedTuple):
    """A value for each pair of frames that were compared."""

    seconds: Array
    """Half-way between the two."""
    camera: Array
    """The picture's speed, in longer sides a second."""
    subject: Array


def motion_frames(video: Video, footage_pixels: float) -> Array:
    """Five frames a second; in large footage keyframes alone, if they are near enough together."""
    index = video.index
    key_seconds = index.seconds[index.keyframes]
    gaps = np.diff(key_seconds, append=index.duration_seconds)
    near_seconds = gaps[gaps <= MOTION.widest_keyframe_seconds].sum()
    bridged = near_seconds > MOTION.least_bridged_share * gaps.sum()
    if is_large(footage_pixels) and bridged:
        targets = np.arange(0, index.duration_seconds, MOTION.sparse_seconds)
        return np.asarray(index.keyframes[np.unique(nearest(key_seconds, targets))])
    spacing = max(index.duration_seconds / MOTION.most_dense_frames, MOTION.dense_seconds)
    return frames_every(index, min(spacing, MOTION.sparse_seconds))


@fact(version=1, depends_on=lambda *_: alignment.ALIGNMENT)
def measure_motion(video: Video, frames: Array, *, cache: bool) -> Motion:
    def compare(reader: Reader, batch: Array) -> tuple[list[_Picture], list[_Row]]:
        ends: list[_Picture] = []
        rows = []
        for picture in _pictures(reader, batch.tolist()):
            rows += [_compared(ends[-1], picture)] if ends else []
            ends = [*ends[:1], picture]
        return ends, rows

    rows: list[_Row] = []
    last: list[_Picture] = []
    with stage(f"Following the motion in {video.source.path.name}", len(frames)) as advance:
        for ends, own_rows in map_batches(video, frames, compare, rough=True):
            rows += [_compared(*pair) for pair in pairwise([*last, *ends[:1]])] + own_rows
            last = ends[-1:] or last
            advance(len(own_rows) + 1)
    return Motion(*np.array(rows or [(0.0, 0.0, 0.0)]).T)


class _Picture(NamedTuple):
    seconds: float
    grey: Array


_Row = tuple[float, float, float]


def keep_for_motion(frame: Frame, video: Video) -> None:
    """Called with a frame that was decoded for another end, so that it need not be again."""
    if video.pixels_per_frame >= _COSTLY_PIXELS:
        keep_small_copy(video, frame.number, lambda: smooth_grey(frame, video))


def _pictures(reader: Reader, numbers: list[int]) -> Iterator[_Picture]:
    video = reader.video
    greys = take_small_copies(video, numbers)
    kept = [_Picture(float(video.index.seconds[number]), grey) for number, grey in greys.items()]
    missing = reader.frames(number for number in numbers if number not in greys)
    decoded = (_Picture(frame.seconds, smooth_grey(frame, video)) for frame in missing)
    return heapq.merge(kept, decoded, key=attrgetter("seconds"))


def smooth_grey(frame: Frame, video: Video) -> Array:
    """Shrunk in two steps. One quick step would alias, and fine texture would seem to move."""
    unit = 2 * BLOCK
    sides = fit(video.source.size, (_SIDE, _SIDE))
    width, height = (max(2, round(side / unit)) * unit for side in sides)
    large = to_grey(frame.picture, video.source, (2 * width, 2 * height))
    rows = large[::2].astype(np.uint16) + large[1::2]
    return np.asarray((rows[:, ::2] + rows[:, 1::2]) // 4, np.uint8)


def _compared(earlier: _Picture, later: _Picture) -> _Row:
    camera, subject = movement_between(earlier.grey, later.grey)
    apart_seconds = max(later.seconds - earlier.seconds, 1e-3)
    return (earlier.seconds + later.seconds) / 2, camera / apart_seconds, subject
