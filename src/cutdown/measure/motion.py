"""Movement between small grey pictures: the camera's, and what is left once that is taken out."""

from functools import cache

import numpy as np

from cutdown.arrays import Array


def spectrum(grey: Array) -> Array:
    values = grey.astype(np.float32)
    return np.fft.rfft2((values - values.mean()) * _window(grey.shape))


def shift_between(earlier: Array, later: Array) -> tuple[int, int]:
    """How far the picture moved (down, right) between two spectra, by phase correlation."""
    cross = later * earlier.conj()
    surface = np.fft.irfft2(cross / (np.abs(cross) + 1e-3) ** 0.8)
    height, width = surface.shape
    down, right = divmod(int(surface.argmax()), width)
    return (down + height // 2) % height - height // 2, (right + width // 2) % width - width // 2


@cache
def _window(shape: tuple[int, ...]) -> Array:
    return np.outer(np.hanning(shape[0]), np.hanning(shape[1])).astype(np.float32)
