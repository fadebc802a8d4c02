"""Stays: a visitor who keeps still, between arriving and leaving.

Footage is split into rests, in which nothing changes. A rest is a stay if it shows something that
an earlier rest and a later one both lack, and the outline of that thing is in this rest rather
than in theirs. The outline tells a visitor from the gap between two visits to one perch.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from cutdown.arrays import Array, runs
from cutdown.measure.activity.bands import detail, dilate, log_colours, middle, to_bands
from cutdown.measure.activity.movement import Scene
from cutdown.measure.activity.tolerance import Tolerance

_LONGEST_STAY_SECONDS = 300.0
"""What keeps quite still for longer, such as a parked car, has become part of the scene."""
_LONGEST_OPEN_STAY_SECONDS = 60.0
"""The same, for a stay whose arrival or departure is outside the video."""
_REACH = 4
"""How many rests back and ahead the empty scene is looked for: a visitor may change places."""
_BAND = 1
"""Stays are judged in this band and the coarser ones, where a clock's small print is faint."""
_OUTLINE_FACTOR = 1.15
"""How much clearer the outline must be with the visitor than without."""
_MOST_SHARED_TEXTURE = 0.75
"""A patch whose texture correlates more than this with the empty scene's is only lit otherwise."""


class Stay(NamedTuple):
    start: float
    end: float
    strength: float
    """As for movement: a multiple of what is allowed."""


@dataclass(frozen=True, eq=False)
class Rest:
    start: float
    end: float
    first: Array
    last: Array
    """Its picture at each end, as the light may change slowly in between."""
    tolerances: list[Tolerance]


def find_rests(scene: Scene, moving_seconds: Array) -> list[Rest]:
    """The runs of anchors with neither movement nor a sudden change between them."""
    calm = np.diff(moving_seconds.searchsorted(scene.seconds)) == 0
    for band, tolerance in zip(scene.bands[_BAND:], scene.tolerances[_BAND:], strict=True):
        calm &= tolerance.excess(np.abs(np.diff(band, axis=0))).max(axis=(1, 2), initial=0) < 1
    rests = []
    for first, last in runs(calm).tolist():
        opening = middle(*scene.pictures[np.minimum(first + np.arange(3), last)])
        closing = middle(*scene.pictures[np.maximum(last - np.arange(3), first)])
        start, end = scene.seconds[[first, last]].tolist()
        rests.append(Rest(start, end, opening, closing, scene.tolerances))
    return rests


def find_stays(rests: Iterable[Rest], duration_seconds: float) -> Iterator[Stay]:
    """Only a few rests are held at a time, however long the video."""
    window: deque[Rest | None] = deque([None] * 2 * _REACH, maxlen=2 * _REACH + 1)
    for newest in chain(rests, [None] * _REACH):
        window.append(newest)
        if (rest := window[_REACH]) is None:
            continue
        earlier = [other for other in reversed(list(window)[:_REACH]) if other]
        later = [other for other in list(window)[_REACH + 1 :] if other]
        if strength := _stay_strength(rest, earlier, later, duration_seconds):
            start = (earlier[0].end + rest.start) / 2 if earlier else 0.0
            end = (rest.end + later[0].start) / 2 if later else duration_seconds
            yield Stay(start, end, strength)


def _stay_strength(
    rest: Rest, earlier: list[Rest], later: list[Rest], duration_seconds: float
) -> float:
    """`earlier` and `later` have the nearest rest first."""
    arrived = [_presence(rest.first, other.last, rest.tolerances) for other in earlier]
    left = [_presence(rest.last, other.first, rest.tolerances) for other in later]
    best = 0.0
    for (before, came), (after, went) in product(
        zip(earlier, arrived, strict=True), zip(later, left, strict=True)
    ):
        if came is None or went is None or after.start - before.end > _LONGEST_STAY_SECONDS:
            continue
        both = np.minimum(came, went)
        remains = dilate(_difference(before.last, after.first, rest.tolerances), 2)
        best = max(best, float(np.where(remains < both / 2, both, 0).max()))
    open_ended: list[Array | None] = []
    if not earlier and rest.end < _LONGEST_OPEN_STAY_SECONDS:
        open_ended += left
    if not later and duration_seconds - rest.start < _LONGEST_OPEN_STAY_SECONDS:
        open_ended += arrived
    return max([best, *(float(cells.max()) for cells in open_ended if cells is not None)])


def _difference(picture: Array, other: Array, tolerances: list[Tolerance]) -> Array:
    """As a multiple of what is allowed, in the cells of `_BAND`."""
    bands = to_bands(np.stack([picture, other]))
    greatest = np.zeros(bands[_BAND].shape[-2:], np.float32)
    for number in range(_BAND, len(bands)):
        excess = tolerances[number].excess(np.abs(bands[number][:1] - bands[number][1:]))[0]
        scale = 2 ** (number - _BAND)
        enlarged = excess.repeat(scale, axis=0).repeat(scale, axis=1)
        covered = greatest[: enlarged.shape[0], : enlarged.shape[1]]
        np.maximum(covered, enlarged, out=covered)
    return greatest


def _presence(picture: Array, empty: Array, tolerances: list[Tolerance]) -> Array | None:
    """Where `picture` has a thing that `empty` lacks; None if it has none."""
    difference = _difference(picture, empty, tolerances)
    if difference.max() < 1:
        return None
    scale = 2**_BAND
    near = dilate(difference > max(1, difference.max() / 3)).repeat(scale, 0).repeat(scale, 1)
    levels = log_colours(np.stack([picture, empty]))[..., : near.shape[0], : near.shape[1]]
    change = levels[0] - levels[1]
    size = np.abs(change - np.median(change, axis=(1, 2), keepdims=True)).sum(axis=0)
    thing = near & (size > np.quantile(size[near], 0.98) / 3)
    with_it, without_it = _outline_contrast(levels, thing)
    if with_it < _OUTLINE_FACTOR * without_it or _shares_texture(levels, thing):
        return None
    return difference


def _outline_contrast(levels: Array, thing: Array) -> Array:
    """How sharply each picture changes across the border of a patch."""
    down = np.abs(np.diff(levels, axis=2))[..., thing[1:] != thing[:-1]]
    across = np.abs(np.diff(levels, axis=3))[..., thing[:, 1:] != thing[:, :-1]]
    contrast: Array = down.sum(axis=(1, 2)) + across.sum(axis=(1, 2))
    return contrast


def _shares_texture(levels: Array, thing: Array) -> bool:
    inside = ~dilate(~thing, 2)
    first, second = detail(levels[:, 0])[:, inside]
    return bool(
        first @ second > _MOST_SHARED_TEXTURE * np.sqrt((first @ first) * (second @ second))
    )
