"""The signs that pictures are slides or a screen, and not what a camera saw. Pure.

No one sign is enough: a screen is flat, or frozen, or is redrawn without ever being seen to move.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from cutdown.core.arrays import Array, spread
from cutdown.measure.activity.bands import dilate
from cutdown.measure.change import redrawn_shares
from cutdown.measure.quality import BLACK_LEVEL


@dataclass(frozen=True)
class ScreenSettings:
    # Print on a flat ground
    flat_share: float = 0.4
    """A screen has so much that is exactly flat."""
    print_levels: int = 30
    """Of 255. Most of the rest has this much contrast."""

    # A plain ground, as compression leaves it
    ground_levels: int = 4
    """How far a cell of a plain ground may lie from its level."""
    plain_share: float = 0.5
    shaded_levels: int = 6
    fairly_plain_share: float = 0.3
    """Logos and "subscribe" screens have a ground that is shaded or partly covered."""

    # A frozen picture
    frozen_cell_percentile: float = 85
    most_frozen_share: float = 0.5
    """Of the samples. No hand holds a camera so still that most cells never change."""

    # Slides on a patterned ground
    redrawn_share: float = 0.015
    """A slide differs from the last over this share of the picture."""
    most_continued_share: float = 0.02
    """Of that change, no more than this goes on in the next moment."""
    least_slides: float = 3
    least_sudden_share: float = 0.85
    """Of the changes. The others may be caught in a transition."""

    # The moment of a new slide
    least_slide_share: float = 0.02
    """A new slide changes at least this share of the picture; a pointer or typing changes less."""
    slide_ratio: float = 4
    """It changes this many times more than the steps before and after, which a speaker does not."""


SCREENS = ScreenSettings()

_MOST_COMPARED_SAMPLES = 500


def is_print(pictures: Array) -> bool:
    """Whether some RGB pictures are largely flat, and their detail is as strong as print."""
    green = pictures[..., 1].astype(np.int16)
    contrast = dilate(green) + dilate(-green)
    flat = contrast <= 1
    if flat.all():
        return True
    is_largely_flat = flat.mean() > SCREENS.flat_share
    return bool(is_largely_flat and np.median(contrast[~flat]) > SCREENS.print_levels)


def is_plain(thumbnails: Array) -> Array:
    """Whether half of each picture is one level of grey."""
    return _has_ground(thumbnails, SCREENS.ground_levels, SCREENS.plain_share)


def is_fairly_plain(thumbnails: Array) -> Array:
    return _has_ground(thumbnails, SCREENS.shaded_levels, SCREENS.fairly_plain_share)


def _has_ground(thumbnails: Array, levels: int, least_share: float) -> Array:
    lit = thumbnails.max(axis=0) > BLACK_LEVEL  # black bars are no ground
    cells = thumbnails[:, lit] if lit.any() else thumbnails.reshape(len(thumbnails), -1)
    ordered = np.sort(cells, axis=1, kind="stable")  # a radix sort, for bytes
    count = int(least_share * (ordered.shape[1] - 1))
    ranges = ordered[:, count:] - ordered[:, : ordered.shape[1] - count]
    return np.asarray(ranges.min(axis=1) <= 2 * levels)


def is_gaining_print(before: Array, after: Array) -> bool:
    """Whether a slide keeps its ground and all that it had, from one thumbnail to the next."""
    ground = np.median(before)
    gained_ink = np.abs(after - ground) - np.abs(before - ground)
    same_ground = abs(np.median(after) - ground) <= SCREENS.ground_levels
    return bool(same_ground and gained_ink.min() >= -SCREENS.ground_levels)


def is_frozen(thumbnails: Array) -> bool:
    """Whether most cells mostly stay exactly as they were. So do those of a single picture."""
    if len(thumbnails) < 2:
        return True
    rows = spread(len(thumbnails) - 1, _MOST_COMPARED_SAMPLES)
    changes = np.abs(thumbnails[rows + 1].astype(np.int16) - thumbnails[rows])
    frozen = np.percentile(changes, SCREENS.frozen_cell_percentile, axis=(1, 2)) == 0
    return bool(frozen.mean() >= SCREENS.most_frozen_share)


def is_redrawn(
    seen: Mapping[int, Array],
    look_again: Callable[[list[int]], Iterable[tuple[int, Array]]],
    most_looks: int,
) -> bool:
    """Whether the picture keeps changing, yet is never seen to move.

    Args:
        seen: RGB pictures by the numbers of their frames, in order.
        look_again: For some of those numbers, gives each with its picture and the one a moment
            later. It is read only as far as the answer is in doubt.
        most_looks: How many of the numbers it gives, at most.
    """
    pictures = np.array(list(seen.values()))
    shares = dict(zip(list(seen)[1:], redrawn_shares(pictures).tolist(), strict=True))
    # Visitors who keep still also change the picture, but it goes back to the empty scene.
    usual = np.median(pictures, axis=0).astype(np.uint8)
    changed = [
        number
        for number, share in shares.items()
        if share > SCREENS.redrawn_share
        and redrawn_shares(np.stack([usual, seen[number]])) > SCREENS.redrawn_share / 2
    ]
    if len(changed) < SCREENS.least_slides:
        return False
    sudden: list[bool] = []
    for number, pair in look_again(changed):
        sudden.append(bool(redrawn_shares(pair)[0] < SCREENS.most_continued_share * shares[number]))
        if most_looks - sudden.count(False) < SCREENS.least_sudden_share * most_looks:
            return False
    return sum(sudden) >= max(SCREENS.least_slides, SCREENS.least_sudden_share * len(sudden))


def is_new_slide(changed_shares: Array) -> Array:
    """For each step from one picture to the next, from the share of it that changed."""
    padded = np.pad(changed_shares, 1)
    around = np.maximum(padded[:-2], padded[2:])
    least = np.maximum(SCREENS.least_slide_share, SCREENS.slide_ratio * around)
    return np.asarray(changed_shares > least)
