"""Draws a label on the picture itself."""

from functools import lru_cache

import av
import numpy as np

from cutdown.arrays import Array


def burn(picture: av.VideoFrame, text: str) -> None:
    """White text on a dark plate, at the lower left of a 4:2:0 frame."""
    picture.make_writable()
    margin = picture.height // 40 * 2
    mask = _lettering(text, max(10, picture.height // 16))
    mask = mask[: (picture.height - margin) // 2 * 2, : (picture.width - margin) // 2 * 2]
    deep = picture.format.components[0].bits > 8
    for number, plane in enumerate(picture.planes):
        step = 2 if number else 1
        rows = np.frombuffer(memoryview(plane), np.uint16 if deep else np.uint8).reshape(
            plane.height, -1
        )
        top, left = (picture.height - margin - len(mask)) // step, margin // step
        plate = rows[top:, left:][: len(mask) // step, : mask.shape[1] // step]
        # In HDR, 75% of the signal is paper white.
        white = 180 if deep else 235
        plate[:] = (128 if number else 28 + mask * (white - 28)) * (4 if deep else 1)


@lru_cache(maxsize=64)
def _lettering(text: str, size: int) -> Array:
    from PIL import Image, ImageDraw, ImageFont

    font, text = ImageFont.load_default(size), text[:200]
    image = Image.new("L", ((int(font.getlength(text)) + size) // 2 * 2, size * 3 // 4 * 2))
    ImageDraw.Draw(image).text((size // 2, image.height // 2), text, 255, font, anchor="lm")
    return np.asarray(np.divide(np.asarray(image), 255))
