"""A frame-by-frame look at short stretches: exact shot changes, black frames and shake."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.facts import fact
from cutdown.core.threads import cores, map_with_tool
from cutdown.measure import shake
from cutdown.measure.quality import is_black
from cutdown.measure.shake import shaking
from cutdown.measure.shots import from_frames
from cutdown.measure.shots.from_frames import hard_cuts, transitions
from cutdown.video.index import Index
from cutdown.video.opening import Video
from cutdown.video.picture import to_rgb
from cutdown.video.reader import Frame, Reader

Stretch = tuple[int, int]
"""The first frame, and the one after the last."""

CHEAP_PIXELS = 2.5e8
"""So few pixels decode in a fraction of a second."""

_SIDE, _COARSE_CELL = 96, 3
_HIGHEST_RATE = 60
_LONGEST_LOOK_SECONDS = 20
_SHARED_FRAMES = 4
"""The parts of a long stretch overlap, or a cut on their border would be missed."""


class Findings(NamedTuple):
    """Times, in no order."""

    cuts: Array
    """The first frame of each new shot."""
    transitions: Array
    """Rows of the start and end of each dissolve or fade."""
    black: Array
    shaking: Array


_NOTHING = Findings(np.zeros(0), np.zeros((0, 2)), np.zeros(0), np.zeros(0))


def frames_to_decode(index: Index, stretch: Stretch) -> int:
    """From the keyframe before the stretch to its end."""
    first, stop = stretch
    return int(index.packet_of[max(first, stop - 1)] - index.entry_of[first])


@fact(version=1, depends_on=lambda *_: (from_frames.CUTS, shake.SHAKE))
def inspect(video: Video, stretches: Sequence[Stretch], *, cache: bool) -> Findings:
    parts = [part for stretch in stretches for part in in_parts(video.index, stretch)]
    # A few parts of unequal length would leave cores idle, so they share one threaded decoder.
    readers = video.most_readers if len(parts) > cores() else 1
    found = map_with_tool(lambda: Reader(video, rough=True), _inspect, parts, readers)
    return Findings(*map(np.concatenate, zip(_NOTHING, *found, strict=True)))


def in_parts(index: Index, stretch: Stretch) -> list[Stretch]:
    """Short enough to be held in memory. A single frame has none."""
    first, stop = stretch
    longest = max(2, round(_LONGEST_LOOK_SECONDS / index.frame_seconds))
    starts = range(first, stop - 1, longest)
    return [(start, min(stop, start + longest + _SHARED_FRAMES)) for start in starts]


def frame_step(index: Index) -> int:
    """Of very quick footage, only one frame in so many is looked at."""
    return max(1, math.floor(1 / index.frame_seconds / _HIGHEST_RATE + 0.5))


def _inspect(reader: Reader, stretch: Stretch) -> Findings:
    frames = reader.frames(range(*stretch, frame_step(reader.video.index)))
    return findings_in(reader.video, frames)


def findings_in(video: Video, decoded: Iterable[Frame]) -> Findings:
    """What consecutive frames show, if they are a `frame_step` apart."""
    step = frame_step(video.index)
    frames = [
        (frame.seconds, to_rgb(frame.picture, video.source, (_SIDE, _SIDE), quick=True))
        for frame in decoded
    ]
    if len(frames) < 2:
        return _NOTHING
    seconds, pictures = map(np.array, zip(*frames, strict=True))
    coarse, greens = _shrunk(pictures), pictures[..., 1]
    cuts = hard_cuts(coarse)
    moved = np.abs(np.diff(coarse, axis=0)).mean(axis=(1, 2, 3)) > shake.SHAKE.moved_levels
    shakes = shaking(greens, moved & ~cuts, rate=1 / (video.index.frame_seconds * step))
    return Findings(
        cuts=seconds[1:][cuts & ~shakes],
        transitions=transitions(seconds, greens),
        black=seconds[is_black(coarse)],
        shaking=seconds[1:][shakes],
    )


def _shrunk(pictures: Array) -> Array:
    """The mean of each cell, in which noise and slight movement vanish."""
    cell = _COARSE_CELL
    rows = pictures.reshape(len(pictures), -1, cell, _SIDE, 3).sum(axis=2, dtype=np.int16)
    return np.asarray(sum(rows[:, :, column::cell] for column in range(cell)) // cell**2)
