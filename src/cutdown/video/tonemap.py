"""HDR (HLG and PQ, ITU-R BT.2100) to ordinary sRGB, through a small look-up table."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from cutdown.arrays import Array
from cutdown.video.source import PQ

if TYPE_CHECKING:
    from PIL.ImageFilter import Color3DLUT

_REFERENCE_WHITE_NITS = 203  # ITU-R BT.2408
_KNEE = 0.6
_POINTS = 33
_BT2020_LUMA = np.array([0.2627, 0.6780, 0.0593])
_BT2020_TO_709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)


def tone_map(pixels: Array, transfer: int) -> Array:
    from PIL import Image

    return np.asarray(Image.fromarray(pixels).filter(_table(transfer)))


@cache
def _table(transfer: int) -> "Color3DLUT":
    from PIL.ImageFilter import Color3DLUT

    blue, green, red = np.meshgrid(*[np.linspace(0, 1, _POINTS)] * 3, indexing="ij")
    signal = np.stack([red, green, blue], axis=-1)
    nits = _pq_nits(signal) if transfer == PQ else _hlg_nits(signal)
    light = np.maximum(nits @ _BT2020_TO_709.T / _REFERENCE_WHITE_NITS, 1e-9)
    over = np.maximum(light - _KNEE, 0)  # highlights roll off, where they would clip
    light = np.minimum(light, _KNEE) + (1 - _KNEE) * over / (over + 1 - _KNEE)
    srgb = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return Color3DLUT(_POINTS, srgb.astype(np.float32))


def _pq_nits(signal: Array) -> Array:
    power = signal ** (1 / 78.84375)
    ratio = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
    nits: Array = 10000 * ratio ** (1 / 0.1593017578125)
    return nits


def _hlg_nits(signal: Array) -> Array:
    upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = np.where(signal <= 0.5, signal**2 / 3, upper)
    nits: Array = 1000 * scene * (scene @ _BT2020_LUMA)[..., None] ** 0.2
    return nits
