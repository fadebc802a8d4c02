"""Photos and videos on one clock. A photo is dated by the local time, and a video by UTC."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from cutdown.core.arrays import Array, nearest
from cutdown.photos.dates import ZONE_STEP_SECONDS, ZONES_SECONDS, Stamp, stamp_of
from cutdown.photos.settings import PHOTOS
from cutdown.video.collection import natural_order
from cutdown.video.opening import Video

_COUNTER = re.compile(r"(?<!\d)\d{1,5}$")

Times = Mapping[Video, float]


def in_order_taken(files: Sequence[Video]) -> dict[Path, float]:
    """When each began, in seconds, the earliest first. An undated file goes by its name."""
    by_name = sorted(files, key=lambda file: natural_order(file.source.path))
    times = _on_one_clock({file: stamp for file in by_name if (stamp := stamp_of(file))})
    starts, clock = {}, next(iter(times.values()), 0.0)
    for file in by_name:
        clock = starts[file.source.path] = times.get(file, clock)
        if not times:
            clock += PHOTOS.shown_seconds if file.source.is_photo else file.index.duration_seconds
    return dict(sorted(starts.items(), key=lambda start: start[1]))


def _on_one_clock(stamps: Mapping[Video, Stamp]) -> dict[Video, float]:
    """A local time takes the zone of the nearest file that states one."""
    zoned = [
        (own.seconds, own.zone_seconds) for own in stamps.values() if own.zone_seconds is not None
    ]
    zoned_seconds, zones = np.array(sorted(zoned) or [(0.0, 0.0)]).T

    def zone_of(stamp: Stamp) -> float:
        if stamp.zone_seconds is not None:
            return stamp.zone_seconds
        return float(zones[nearest(zoned_seconds, np.array([stamp.seconds]))[0]])

    local = {file: own.seconds - zone_of(own) for file, own in stamps.items() if not own.claims_utc}
    claimed = {file: own.seconds for file, own in stamps.items() if own.claims_utc}
    shift = 0.0
    if local and claimed:
        # With the zone known, the only doubt is whether the videos' camera knew it too.
        shifts = [0.0, *np.unique(-zones[zones != 0]).tolist()] if zoned else ZONES_SECONDS
        shift = _likeliest_shift(local, claimed, sorted(shifts, key=abs))
    return {file: local[file] if file in local else claimed[file] + shift for file in stamps}


def _likeliest_shift(local: Times, claimed: Times, shifts: Sequence[float]) -> float:
    """What to add to the videos' dates: the least, unless another is clearly right."""
    shifts = _true_to_counter(local, claimed, shifts) or shifts
    photo_seconds, video_seconds = np.sort(list(local.values())), np.array(list(claimed.values()))
    gaps = {shift: _gaps(photo_seconds, video_seconds + shift) for shift in shifts}
    near = {shift: int((own < PHOTOS.near_seconds).sum()) for shift, own in gaps.items()}
    best = min(shifts, key=lambda shift: (-near[shift], np.median(gaps[shift])))
    # A stop lasts a while, so the zones next to the right one fit it too.
    rivals = [near[shift] for shift in shifts if abs(shift - best) > 2 * ZONE_STEP_SECONDS]
    least = max(PHOTOS.least_near_videos, PHOTOS.decisive_ratio * max(rivals, default=0))
    return best if near[best] >= least else shifts[0]


def _gaps(photo_seconds: Array, video_seconds: Array) -> Array:
    return np.asarray(np.abs(photo_seconds[nearest(photo_seconds, video_seconds)] - video_seconds))


def _true_to_counter(local: Times, claimed: Times, shifts: Sequence[float]) -> list[float]:
    """Those that keep the order of the names, where one camera numbered both kinds of file."""
    numbered = {}
    for file in [*local, *claimed]:
        found = _COUNTER.search(file.source.path.stem)
        if not found or int(found[0]) in numbered:
            return []
        numbered[int(found[0])] = file
    neighbours = list(pairwise(numbered[number] for number in sorted(numbered)))
    # A video is no earlier than the photo before it, and no later than the one after it.
    lows = [local[a] - claimed[b] for a, b in neighbours if a in local and b in claimed]
    highs = [local[b] - claimed[a] for a, b in neighbours if a in claimed and b in local]
    if not (lows and highs):
        return []
    low, high = max(lows), min(highs)
    return [shift for shift in shifts if low <= shift <= high]
