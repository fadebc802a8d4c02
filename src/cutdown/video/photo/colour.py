"""A photo's numbers as opaque sRGB, whatever they stood for."""

import io
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageCms
from PIL.ImageFilter import Color3DLUT

from cutdown.core.arrays import Array
from cutdown.video.source import HLG, PQ, UNSPECIFIED
from cutdown.video.tonemap import srgb_signal, tone_map

ADOBE_RGB = -1
"""Stands for both primaries and transfer, as ITU-T H.273 has no code for it."""

_BT2020, _DISPLAY_P3 = 9, 12
# The x and y of red, green and blue. All have the white of D65.
_SRGB_PRIMARIES = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_WIDE_PRIMARIES = {
    _BT2020: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    _DISPLAY_P3: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),
    ADOBE_RGB: ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)),
}
_D65 = (0.3127, 0.3290)
_ADOBE_GAMMA = 563 / 256
_TABLE_POINTS = 33
# Drawings with a clear background are nearly all made for a white page.
_BACKDROP = "white"
_MOST_PROFILES = 8


class Coding(NamedTuple):
    """A profile counts before the codes, unless they say HDR. With neither, it is sRGB."""

    icc_profile: bytes = b""
    primaries: int = UNSPECIFIED
    transfer: int = UNSPECIFIED


def in_srgb(image: Image.Image, coding: Coding) -> Image.Image:
    """`image` is in one of the modes that `eight_bit` gives."""
    if image.mode not in ("RGBA", "LA"):
        return _converted(image, coding)
    backdrop = Image.new("RGB", image.size, _BACKDROP)
    colours = _converted(image.convert(image.mode.removesuffix("A")), coding)
    backdrop.paste(colours, mask=image.getchannel("A"))
    return backdrop


def eight_bit(image: Image.Image) -> Image.Image:
    """As grey, RGB or CMYK, with or without alpha: modes that can be scaled smoothly."""
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, and not scale it
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode == "CMYK":
        return image
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    mode += "A" if image.has_transparency_data else ""
    return image if image.mode == mode else image.convert(mode)


def _converted(image: Image.Image, coding: Coding) -> Image.Image:
    if coding.transfer in (PQ, HLG):
        return Image.fromarray(tone_map(np.asarray(image.convert("RGB")), coding.transfer))
    if coding.icc_profile and (transform := _transform(coding.icc_profile, image.mode)):
        return transform.apply(image)
    image = image if image.mode == "RGB" else image.convert("RGB")
    return image.filter(_table(coding.primaries)) if coding.primaries in _WIDE_PRIMARIES else image


@lru_cache(_MOST_PROFILES)
def _transform(icc_profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is damaged or does not suit the picture, which viewers ignore too."""
    with suppress(ImageCms.PyCMSError, OSError):
        srgb = ImageCms.createProfile("sRGB")
        shared_by_threads = ImageCms.Flags.NOCACHE
        return ImageCms.buildTransform(
            io.BytesIO(icc_profile), srgb, mode, "RGB", flags=shared_by_threads
        )
    return None


@cache
def _table(primaries: int) -> Color3DLUT:
    blue, green, red = np.meshgrid(*[np.linspace(0, 1, _TABLE_POINTS)] * 3, indexing="ij")
    signal = np.stack([red, green, blue], axis=-1)
    light = signal**_ADOBE_GAMMA if primaries == ADOBE_RGB else _srgb_light(signal)
    to_srgb = np.linalg.inv(_to_xyz(_SRGB_PRIMARIES)) @ _to_xyz(_WIDE_PRIMARIES[primaries])
    table = srgb_signal(np.clip(light @ to_srgb.T, 0, 1))
    return Color3DLUT(_TABLE_POINTS, table.astype(np.float32))


def _srgb_light(signal: Array) -> Array:
    """The inverse of sRGB's transfer function, which Display P3 shares."""
    return np.where(signal < 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> Array:
    """The matrix from linear RGB, in which each primary is as bright as white needs it to be."""
    directions = np.array([(x, y, 1 - x - y) for x, y in primaries]).T
    white = np.array([*_D65, 1 - sum(_D65)]) / _D65[1]
    return np.asarray(directions * np.linalg.solve(directions, white))
