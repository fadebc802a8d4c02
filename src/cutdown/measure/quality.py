"""Plain measurements of one small picture."""

import numpy as np

from cutdown.arrays import Array

THUMBNAIL_SIDE = 32
BLACK_LEVEL = 24
_CAPTION_ROWS = 5
_NOISE_BEND = 2.5
"""What rounding and compression alone leave in a smooth picture."""
_VISIBLE_CHANGE = 10
"""Grey levels by which a thumbnail's cell must change to count: above noise and compression."""


def measure(picture: Array) -> tuple[Array, float]:
    """A grey thumbnail of a square RGB picture, and its sharpness: near 0.4, or 0.1 if blurred."""
    red, green, blue = (picture[..., channel].astype(np.float32) for channel in range(3))
    grey = 0.299 * red + 0.587 * green + 0.114 * blue
    cell = len(grey) // THUMBNAIL_SIDE
    cells = grey[: cell * THUMBNAIL_SIDE, : cell * THUMBNAIL_SIDE]
    cells = cells.reshape(THUMBNAIL_SIDE, cell, -1).sum(axis=1)
    thumbnail = cells.reshape(THUMBNAIL_SIDE, THUMBNAIL_SIDE, cell).sum(axis=2) / cell**2
    # Bending across one pixel over slope across four says how crisp edges are, however few.
    # Borders are left out: a letterbox has crisp edges round any picture.
    inner = grey[len(grey) // 6 : -len(grey) // 6, len(grey) // 6 : -len(grey) // 6]
    bend = [_energy(g[2:] + g[:-2] - 2 * g[1:-1]) for g in (inner, inner.T)]
    slope = [_energy(g[4:] - g[:-4]) for g in (inner, inner.T)]
    sharpness = (max(0, sum(bend) - _NOISE_BEND) / (sum(slope) + 1)) ** 0.5
    return thumbnail.round().astype(np.uint8), sharpness


def changed_share(thumbnails: Array, others: Array) -> Array:
    """The share of cells that visibly differ, once a change of exposure is allowed for."""
    difference = (thumbnails.astype(np.int16) - others).reshape(-1, THUMBNAIL_SIDE**2)
    exposure = np.clip(np.median(difference[:, ::7], axis=1, keepdims=True), -16, 16)
    share: Array = (np.abs(difference - exposure.astype(np.int16)) > _VISIBLE_CHANGE).mean(axis=1)
    return share


def is_black(thumbnails: Array) -> Array:
    """The top and the bottom do not count, as logos and subtitles stay there over black."""
    middles = thumbnails[:, _CAPTION_ROWS:-_CAPTION_ROWS].reshape(len(thumbnails), -1)
    return np.asarray(middles.max(axis=1) < BLACK_LEVEL)


def _energy(values: Array) -> float:
    return float(np.square(values).mean())
