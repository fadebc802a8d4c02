"""The geometry of a clip's focus: a box that moves evenly from key to key. Pure."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.entries import LEAST_FOCUS_SHARE, FocusKey

SHAPE_TOLERANCE = 0.015
"""Rounding a side to an even number of pixels, or 1080 to 1088, makes no new shape."""
_KEY_DECIMALS = 5
"""A twentieth of a pixel in 8K, and far less than any frame's time."""


class Box(NamedTuple):
    """In shares of the upright picture."""

    left: float
    top: float
    width: float
    height: float

    @property
    def middle(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    def around(self, x: float, y: float) -> "Box":
        """A box of this size, with its middle as near to a place as the picture allows."""
        left = min(max(0.0, x - self.width / 2), 1 - self.width)
        top = min(max(0.0, y - self.height / 2), 1 - self.height)
        return Box(left, top, self.width, self.height)

    def closer(self, share: float, target: tuple[float, float]) -> "Box":
        """A share of this box, in which the target keeps its place on the screen."""
        x = min(max(target[0], self.left), self.left + self.width)
        y = min(max(target[1], self.top), self.top + self.height)
        left, top = x + (self.left - x) * share, y + (self.top - y) * share
        return Box(left, top, self.width * share, self.height * share)

    def pixels(self, size: tuple[int, int]) -> tuple[int, int]:
        """Its width and height in a picture of this size."""
        return max(1, round(size[0] * self.width)), max(1, round(size[1] * self.height))

    def key(self, seconds: float) -> FocusKey:
        time, left, top, width, height = (round(float(n), _KEY_DECIMALS) for n in (seconds, *self))
        return time, left, top, width, height


WHOLE = Box(0.0, 0.0, 1.0, 1.0)


def largest_box(size: tuple[int, int], aspect: Fraction | float) -> Box:
    """The centre crop: as much of a picture of this size as fills a frame of that shape."""
    ratio = float(aspect) * size[1] / size[0]
    if abs(ratio - 1) < SHAPE_TOLERANCE:
        return WHOLE
    width, height = (max(LEAST_FOCUS_SHARE, min(1.0, share)) for share in (ratio, 1 / ratio))
    return Box(0, 0, width, height).around(*WHOLE.middle)


def boxes_at(keys: Sequence[FocusKey] | None, seconds: Array) -> Array:
    """A row of left, top, width and height for each time in the source."""
    times, *sides = np.array(keys or [WHOLE.key(0)], float).T
    boxes = np.column_stack([np.interp(seconds, times, side) for side in sides])
    # Rounding may leave a key a little outside the picture.
    boxes[:, 2:] = np.minimum(boxes[:, 2:], 1)
    boxes[:, :2] = np.minimum(boxes[:, :2], 1 - boxes[:, 2:])
    return boxes


def box_at(keys: Sequence[FocusKey] | None, seconds: float) -> Box:
    """What is shown at a time in the source. Without keys, that is the whole picture."""
    return Box(*boxes_at(keys, np.array([seconds]))[0].tolist())


def keys_within(keys: Sequence[FocusKey] | None, start: float, end: float) -> list[FocusKey]:
    """The same movement from `start` to `end`, with a key at each and none outside."""
    inside = [key for key in keys or () if start < key[0] < end]
    last = [(end, *box_at(keys, end))] if end > start else []
    return [(start, *box_at(keys, start)), *inside, *last]


def is_cropped(keys: Sequence[FocusKey] | None) -> bool:
    """Whether any of the picture is ever left out."""
    return any(min(width, height) < 1 for *_, width, height in keys or ())
