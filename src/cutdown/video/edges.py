"""Where a clip may begin and end: on frames, and on clean ones if packets are to be copied."""

import math
from dataclasses import dataclass

import numpy as np

from cutdown.arrays import Array
from cutdown.cut import Clip
from cutdown.video.index import HELD_SECONDS, Index
from cutdown.video.opening import Video
from cutdown.video.source import COPIED_CODECS


@dataclass(frozen=True, eq=False)
class Edges:
    starts: Array
    ends: Array

    def start_before(self, seconds: float) -> float:
        """The last start at or before a time, or else the first."""
        return float(self.starts[max(0, int(self.starts.searchsorted(seconds + 1e-6)) - 1)])

    def end_after(self, seconds: float) -> float:
        """The first end at or after a time, or else the last."""
        return float(
            self.ends[min(len(self.ends) - 1, int(self.ends.searchsorted(seconds - 1e-6)))]
        )


def edges_of(video: Video, *, copy: bool) -> Edges:
    index = video.index
    stops = index.clean_stops[1:] if copy else np.arange(1, len(index.edges))
    ends = np.union1d(index.edges[stops], _inside_held_frames(index, stops))
    if copy:
        return Edges(index.seconds[index.clean_starts], ends)
    return Edges(np.append(index.seconds[0], ends[:-1]), ends)


def can_copy(video: Video) -> bool:
    return video.source.codec in COPIED_CODECS[".mp4"] and len(video.index.clean_starts) > 0


def as_stored(seconds: float) -> float:
    """Rounded down to a microsecond, so that a start keeps its frame and an end leaves it out."""
    return math.floor(seconds * 1e6 + 1e-2) / 1e6


def within_budget(clips: list[Clip], budget: float) -> list[Clip]:
    """Take back the microseconds that rounding can add. No frame is lost by that."""
    if sum(clip.duration_seconds for clip in clips) > budget:
        for clip in clips:
            clip.end_seconds = round(clip.end_seconds - 2e-6, 6)
    return clips


def _inside_held_frames(index: Index, stops: Array) -> Array:
    held = stops[index.edges[stops] - index.edges[stops - 1] > HELD_SECONDS]
    inside = [np.arange(index.edges[s - 1] + 0.1, index.edges[s] - 0.05, 0.1) for s in held]
    return np.concatenate([np.zeros(0), *inside])
