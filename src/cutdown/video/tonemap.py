"""HDR (HLG and PQ, ITU-R BT.2100) to ordinary sRGB, through a small look-up table."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from cutdown.core.arrays import Array
from cutdown.video.source import PQ

if TYPE_CHECKING:
    from PIL.ImageFilter import Color3DLUT

_REFERENCE_WHITE_NITS = 203  # ITU-R BT.2408
_KNEE = 0.6  # of reference white; brighter light rolls off, where it would clip
_POINTS = 33  # along each side of the table, as is usual for one
_BT2020_LUMA = np.array([0.2627, 0.6780, 0.0593])
_BT2020_TO_709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)

# ITU-R BT.2100, table 4.
_PQ_PEAK_NITS = 10_000
_PQ_M1, _PQ_M2 = 0.1593017578125, 78.84375
_PQ_C1, _PQ_C2, _PQ_C3 = 0.8359375, 18.8515625, 18.6875
# ITU-R BT.2100, table 5, for its reference display.
_HLG_PEAK_NITS = 1000
_HLG_GAMMA = 1.2
_HLG_A, _HLG_B, _HLG_C = 0.17883277, 0.28466892, 0.55991073


def tone_map(pixels: Array, transfer: int) -> Array:
    """RGB bytes as sRGB bytes. `transfer` says how they are encoded: `PQ` or `HLG`."""
    from PIL import Image

    return np.asarray(Image.fromarray(pixels).filter(_table(transfer)))


@cache
def _table(transfer: int) -> "Color3DLUT":
    from PIL.ImageFilter import Color3DLUT

    blue, green, red = np.meshgrid(*[np.linspace(0, 1, _POINTS)] * 3, indexing="ij")
    signal = np.stack([red, green, blue], axis=-1)
    nits = _pq_nits(signal) if transfer == PQ else _hlg_nits(signal)
    light = np.maximum(nits @ _BT2020_TO_709.T / _REFERENCE_WHITE_NITS, 1e-9)
    return Color3DLUT(_POINTS, srgb_signal(_roll_off(light)).astype(np.float32))


def _roll_off(light: Array) -> Array:
    """Unchanged up to the knee; from there it approaches 1."""
    headroom = 1 - _KNEE
    excess = np.maximum(light - _KNEE, 0)
    return np.asarray(np.minimum(light, _KNEE) + headroom * excess / (excess + headroom))


def srgb_signal(light: Array) -> Array:
    """The sRGB transfer function of IEC 61966-2-1."""
    return np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def _pq_nits(signal: Array) -> Array:
    power = signal ** (1 / _PQ_M2)
    ratio = np.maximum(power - _PQ_C1, 0) / (_PQ_C2 - _PQ_C3 * power)
    return np.asarray(_PQ_PEAK_NITS * ratio ** (1 / _PQ_M1))


def _hlg_nits(signal: Array) -> Array:
    upper_half = (np.exp((signal - _HLG_C) / _HLG_A) + _HLG_B) / 12
    scene_light = np.where(signal <= 0.5, signal**2 / 3, upper_half)
    luminance = (scene_light @ _BT2020_LUMA)[..., None]
    return np.asarray(_HLG_PEAK_NITS * scene_light * luminance ** (_HLG_GAMMA - 1))
