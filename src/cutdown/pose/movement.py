"""Where something moves in a picture, apart from the camera, and whether it is like a person."""

import numpy as np

from cutdown.arrays import Array
from cutdown.measure.motion import shift_between, spectrum

_VISIBLE_LEVELS = 9


def moving_pixels(grey: Array, others: list[Array]) -> Array:
    """For each pixel, the share of `others` that show something else there, camera aside."""
    moving = np.zeros(grey.shape, np.float32)
    own, levels = spectrum(grey), grey.astype(np.int16)
    for other in others:
        down, right = shift_between(spectrum(other), own)
        # A pixel's slack is its neighbours' range, which absorbs a slight zoom or turn.
        padded = np.pad(np.roll(other, (down, right), (0, 1)), 1, mode="edge").astype(np.int16)
        low, high = (_over_neighbours(padded, pick) for pick in (np.minimum, np.maximum))
        differs = (levels < low - _VISIBLE_LEVELS) | (levels > high + _VISIBLE_LEVELS)
        differs[slice(down) if down >= 0 else slice(down, None)] = False
        differs[:, slice(right) if right >= 0 else slice(right, None)] = False
        moving += differs / np.float32(len(others))
    return moving


def upright_blobs(moving: Array, most: int) -> list[tuple[float, float, float]]:
    """Where movement is shaped like a standing person: centre x, y and height, best first."""
    rows, columns = moving.shape
    sums = np.pad(moving.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    options = []
    for height in rows * np.array([0.09, 0.14, 0.22, 0.34, 0.52, 0.8]):
        ys, xs = np.arange(0, rows, height / 6), np.arange(0, columns, height / 8)
        inside, around = (
            _box_sums(sums, ys, xs, height * k, height * w) for k, w in ((1, 0.5), (1.5, 1.2))
        )
        strength = (inside - (around - inside) * 0.6) / height**0.9
        for at in np.argsort(strength, axis=None)[-25:]:
            row, column = divmod(int(at), len(xs))
            if inside[row, column] > max(6, 0.015 * height**2) and strength[row, column] > 0:
                options.append((strength[row, column], xs[column], ys[row], height))
    blobs: list[tuple[float, float, float]] = []
    for _, x, y, height in sorted(options, reverse=True):
        if all(max(abs(x - a) * 2, abs(y - b)) > 0.6 * max(height, h) for a, b, h in blobs):
            blobs.append((float(x), float(y), float(height)))
    return blobs[:most]


def _box_sums(sums: Array, ys: Array, xs: Array, height: float, width: float) -> Array:
    top, bottom = (np.clip(ys + d, 0, len(sums) - 1).astype(int) for d in (-height / 2, height / 2))
    left, right = (np.clip(xs + d, 0, len(sums.T) - 1).astype(int) for d in (-width / 2, width / 2))
    bands = sums[bottom] - sums[top]
    boxes: Array = bands[:, right] - bands[:, left]
    return boxes


def _over_neighbours(padded: Array, pick: np.ufunc) -> Array:
    rows = pick(pick(padded[:-2], padded[1:-1]), padded[2:])
    picked: Array = pick(pick(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
    return picked
