"""A frame-by-frame look at a short stretch: exact shot changes, black frames and shake."""

from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from cutdown import store
from cutdown.arrays import Array, neighbourhoods
from cutdown.measure.motion import shift_between, spectrum
from cutdown.measure.quality import BLACK_LEVEL, is_black
from cutdown.video.opening import Video
from cutdown.video.picture import to_rgb
from cutdown.video.reader import Reader

_SIDE = 96
_SHAKE_SHARE = 0.011
"""Back-and-forth travel per frame at 30 fps, as a share of the picture, that is hard to watch."""
_SHAKE_LEAST_RATE = 9
_LONGEST_SHIFT = 4
_CACHE_VERSION = 1


class Findings(NamedTuple):
    cuts: Array
    """The time of the first frame of each new shot."""
    black: Array
    shaking: Array


class Notebook(dict[tuple[int, int], Findings]):
    """What each stretch of one video's frames showed, kept from run to run."""

    def __init__(self, video: Video, *, cache: bool) -> None:
        self._key = ("findings", _CACHE_VERSION, video.source.version)
        if cache and (stored := store.load(self._key)):
            parts = iter(np.split(stored["seconds"], stored["counts"].cumsum()))
            for first, stop in stored["stretches"].tolist():
                self[first, stop] = Findings(*islice(parts, len(Findings._fields)))
        self._stored = len(self)

    def save(self) -> None:
        if len(self) > self._stored:
            parts = [part for findings in self.values() for part in findings]
            arrays = {"stretches": np.array(list(self)), "counts": np.array([*map(len, parts)])}
            store.save(self._key, arrays | {"seconds": np.concatenate(parts)})


def inspect(reader: Reader, first: int, stop: int) -> Findings:
    video = reader.video
    step = max(1, round(1 / video.index.frame_seconds / 60))
    frames = [
        (frame.seconds, to_rgb(frame.picture, video.source, (_SIDE, _SIDE), quick=True))
        for frame in reader.frames(range(first, stop, step))
    ]
    if len(frames) < 2:
        return Findings(*[np.zeros(0)] * 3)
    seconds, pictures = map(np.array, zip(*frames, strict=True))
    rows = pictures.reshape(len(frames), _SIDE // 3, 3, _SIDE, 3).sum(axis=2, dtype=np.int16)
    coarse = (rows[:, :, 0::3] + rows[:, :, 1::3] + rows[:, :, 2::3]) // 9
    differences = np.abs(np.diff(coarse, axis=0))
    changes = differences.mean(axis=(1, 2, 3))
    lit = max(1, (coarse.max(axis=(0, 3)) > BLACK_LEVEL).sum())  # not counting black bars
    cuts = _stands_out(changes, (differences.max(axis=3) > 6).sum(axis=(1, 2)) / lit)
    rate = 1 / (video.index.frame_seconds * step)
    shaking = _shaking(pictures[..., 1], (changes > 2) & ~cuts, rate)
    black = is_black(coarse)
    return Findings(seconds[1:][cuts & ~shaking], seconds[black], seconds[1:][shaking])


def _stands_out(changes: Array, shares: Array) -> Array:
    """A cut changes most of the picture, or some of one that was still, far more than usual."""
    around = neighbourhoods(np.pad(changes, 4, constant_values=np.nan), 4)[4:-4].copy()
    around[:, 4] = np.nan
    usual = np.sort(np.nan_to_num(around), axis=1)[:, -2]  # the largest may be another cut
    cuts: Array = (changes > 3 * usual + 1.2) | ((changes > 25) & (changes > 1.8 * usual))
    return cuts & ((shares > 0.5) | (usual < 0.5))


def _moves_as_one(before: Array, after: Array, shift: tuple[int, int]) -> bool:
    """Whether a shift explains the change all over the picture, as the camera's own does."""
    left, was = (
        np.abs(grey.astype(np.int16) - after)[12:-12, 12:-12]
        .reshape(4, 18, 4, 18)
        .mean(axis=(1, 3))
        for grey in (np.roll(before, shift, (0, 1)), before)
    )
    better, worse = (left < 0.8 * was - 0.3).sum(), (left > 1.5 * was + 2).sum()
    return bool(better >= 11 or (better >= 6 and not worse))


def _shaking(greys: Array, moved: Array, rate: float) -> Array:
    """A pan travels; a shake comes back. So compare the path's length with its net distance."""
    if rate < _SHAKE_LEAST_RATE or moved.sum() < 3:
        return np.zeros(len(moved), bool)
    shifts = np.zeros((len(moved), 2))
    for at, (earlier, later) in enumerate(pairwise(map(spectrum, greys))):
        if moved[at] and any(shift := shift_between(earlier, later)):
            shifts[at] = shift if _moves_as_one(greys[at], greys[at + 1], shift) else 0
    # One wild estimate, as a repeating pattern can give, must not pass for a shake.
    shifts /= np.maximum(1, np.hypot(*shifts.T) / _LONGEST_SHIFT)[:, None]
    width = min(len(shifts), round(0.4 * rate))
    path, down, right = (
        np.convolve(values, np.ones(width), "valid") for values in (np.hypot(*shifts.T), *shifts.T)
    )
    wobble = (path - np.hypot(down, right)) / width / _SIDE * min(2, rate / 30)
    return np.convolve(wobble > _SHAKE_SHARE, np.ones(width)) > 0
