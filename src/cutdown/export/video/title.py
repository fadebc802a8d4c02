"""Sets the title over the opening: white letters on a soft shadow, which fade away."""

import math

import av
import numpy as np
from PIL import Image, ImageFilter

from cutdown.core.arrays import Array
from cutdown.export.caption_breaks import into_lines
from cutdown.export.lettering import draw_text, line_width
from cutdown.export.playlist import plain
from cutdown.export.shape import Size, even
from cutdown.export.video.cropping import planes_of

FADE_SECONDS = (2.5, 3.2)
"""It is whole until the first, and gone from the second."""
LETTER_SHARE = 1 / 10
"""Of the picture's shorter side."""
_ROOM_SHARE = 0.84
# The blur's radius in letters, and how dark it gets. One outlines the letters; one dims their
# surroundings, so that they can be read on snow or on a slide.
_SHADOWS = ((0.05, 0.6), (0.4, 0.45))
_SHADOW_BOOST = 3
"""Letters are thin, so their blur alone would be faint."""
_SHADOW_REACH_RADII = 3
# 8-bit levels.
_BLACK, _NO_COLOUR = 16, 128


def title_picture(text: str, size: Size) -> Image.Image:
    """Grey with alpha, to be laid on the middle of a picture of this size."""
    pixels = max(1, round(min(size) * LETTER_SHARE))
    room = round(size[0] * _ROOM_SHARE), round(size[1] * _ROOM_SHARE)
    lines = [part for line in text.splitlines() for part in _wrapped(plain(line), pixels, room[0])]
    letters = draw_text("\n".join(lines), pixels, room[0])
    letters.thumbnail(room, Image.Resampling.LANCZOS)

    widest_radius = max(radius for radius, _ in _SHADOWS)
    reach = 2 * math.ceil(_SHADOW_REACH_RADII * pixels * widest_radius)
    width, height = even(
        (min(size[0], letters.width + reach), min(size[1], letters.height + reach))
    )
    sheet = Image.new("L", (width, height))
    sheet.paste(letters, ((width - letters.width) // 2, (height - letters.height) // 2))
    ink = np.asarray(sheet) / 255
    clear = 1 - ink
    for radius, darkness in _SHADOWS:
        blurred = np.asarray(sheet.filter(ImageFilter.GaussianBlur(radius * pixels))) / 255
        clear *= 1 - darkness * np.tanh(_SHADOW_BOOST * blurred)
    alpha = 1 - clear
    grey = ink / np.maximum(alpha, 1 / 255)
    return Image.fromarray(np.uint8(np.dstack([grey, alpha]).clip(0, 1) * 255 + 0.5))


def _wrapped(line: str, pixels: int, most_width: int) -> list[str]:
    if not line:
        return []
    return into_lines(line, math.ceil(line_width(line, pixels) / most_width))


class Title:
    """Draws it on 4:2:0 frames of one size. `white` is an 8-bit level."""

    def __init__(self, text: str, size: Size, white: int) -> None:
        grey, alpha = np.asarray(title_picture(text, size), np.float32).transpose(2, 0, 1) / 255
        self._alpha, self._luma = alpha, _BLACK + grey * (white - _BLACK)
        rows, columns = alpha.shape
        self._colour_alpha = alpha.reshape(rows // 2, 2, columns // 2, 2).mean(axis=(1, 3))
        # In colour samples, of which there is one for each 2 × 2 pixels.
        self._top, self._left = (size[1] - rows) // 4, (size[0] - columns) // 4

    def draw(self, picture: av.VideoFrame, seconds: float) -> None:
        opacity = float(np.interp(seconds, FADE_SECONDS, (1, 0)))
        if not opacity:
            return
        picture.make_writable()
        extra_bits = picture.format.components[0].bits - 8
        scale = 1 << extra_bits
        brightness, *colours = planes_of(picture)
        top, left = self._top, self._left
        _blend(brightness[2 * top :, 2 * left :], self._luma * scale, self._alpha * opacity)
        for colour in colours:
            _blend(colour[top:, left:], _NO_COLOUR * scale, self._colour_alpha * opacity)


def _blend(plane: Array, levels: Array | int, alpha: Array) -> None:
    """Into the plane's upper left corner."""
    under = plane[: alpha.shape[0], : alpha.shape[1]]
    under[:] = under + alpha * (np.float32(levels) - under) + 0.5
