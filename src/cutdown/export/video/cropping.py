"""Cuts each clip's focus out of its frames, as they are stored, to a fraction of a pixel.

FFmpeg's `crop` moves by whole pixels, so a slow move judders. Here only an axis along which the
box glides is resampled. All other scaling is left to FFmpeg, which is many times quicker at it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import av
import numpy as np
from PIL import Image

from cutdown.core.arrays import Array
from cutdown.core.focus import Box, boxes_at
from cutdown.export.playlist import Piece
from cutdown.export.shape import Size, even, fitted, same_shape
from cutdown.video.picture import fit, scaler_for
from cutdown.video.source import Orientation

_PLANAR_FORMATS = frozenset(
    f"yuv{range_}{sampling}p{depth}"
    for sampling in (420, 422, 444)
    for range_, depth in (("", ""), ("j", ""), ("", "10le"), ("", "12le"))
)
_COLOUR_FIELDS = ("colorspace", "color_range", "color_primaries", "color_trc")


class View(NamedTuple):
    """What is shown of one frame."""

    box: Box
    """In shares of the picture as it is stored."""
    size: Size
    """That it has on the canvas, upright."""
    resampled: tuple[int | None, int | None]
    """The stored width and height that it is given. None where it does not glide that way."""


def views_of(pieces: Sequence[Piece], canvas_size: Size) -> dict[int, View]:
    """By the number of the frame, for pieces of one video that share none."""
    return {
        number: view
        for piece in pieces
        for number, view in enumerate(_piece_views(piece, canvas_size), piece.first)
    }


def _piece_views(piece: Piece, canvas_size: Size) -> list[View]:
    source = piece.video.source
    seconds = np.maximum(piece.video.index.seconds[piece.first : piece.stop], piece.start)
    upright = boxes_at(piece.clip.focus, seconds)
    stored = _as_stored(upright, source.orientation)
    # A jump is one step alone, and needs no fractions.
    steps = np.diff(stored, axis=0) != 0
    glides = (steps[1:] & steps[:-1]).any(axis=0).reshape(2, 2).any(axis=0)

    views: list[View] = []
    shape = None
    for shown, box in zip(upright.tolist(), stored.tolist(), strict=True):
        pixels = Box(*shown).pixels(source.size)
        if shape is None or not same_shape(pixels, shape):  # or rounding would shake its edges
            shape, size = pixels, fitted(pixels, canvas_size)
            width, height = even(min(size, fit(size, source.size)))
            width, height = (height, width) if source.orientation.transpose else (width, height)
            resampled = (width if glides[0] else None, height if glides[1] else None)
        views.append(View(Box(*box), size, resampled))
    return views


def _as_stored(boxes: Array, orientation: Orientation) -> Array:
    left, top, width, height = boxes.T
    if orientation.flip_x:
        left = 1 - left - width
    if orientation.flip_y:
        top = 1 - top - height
    sides = (top, left, height, width) if orientation.transpose else (left, top, width, height)
    return np.column_stack(sides)


def cut_out(picture: av.VideoFrame, view: View) -> av.VideoFrame:
    """A new picture of the view's box, in the same colours."""
    if picture.format.name not in _PLANAR_FORMATS:
        picture = _planar(picture)
    box = view.box
    left, right, width = _stretch(box.left, box.width, picture.width, view.resampled[0])
    top, bottom, height = _stretch(box.top, box.height, picture.height, view.resampled[1])
    part = av.VideoFrame(width, height, picture.format.name)
    for name in _COLOUR_FIELDS:
        setattr(part, name, getattr(picture, name))
    bits = picture.format.components[0].bits
    for given, made in zip(planes_of(picture), planes_of(part), strict=True):
        across, down = round(width / made.shape[1]), round(height / made.shape[0])
        _resample(given, (left / across, top / down, right / across, bottom / down), made, bits)
    return part


def _planar(picture: av.VideoFrame) -> av.VideoFrame:
    name = "yuv444p10le" if picture.format.components[0].bits > 8 else "yuv444p"
    colour = {"dst_colorspace": "ITU709", "dst_color_range": "MPEG"}
    is_rgb = picture.format.is_rgb or picture.format.has_palette
    return scaler_for(name).reformat(picture, format=name, **(colour if is_rgb else {}))  # type: ignore[arg-type]


def _stretch(
    start_share: float, share: float, pixels: int, resampled: int | None
) -> tuple[float, float, int]:
    """Along one axis: where the box begins and ends in the picture, and the pixels that it gets."""
    if resampled:
        return (
            max(0.0, start_share * pixels),
            min(pixels, (start_share + share) * pixels),
            resampled,
        )
    # Colour has a sample for every two pixels.
    count = min(pixels, max(2, 2 * round(share * pixels / 2)))
    start = 2 * min(round(start_share * pixels / 2), (pixels - count) // 2)
    return start, start + count, count


def _resample(
    given: Array, edges: tuple[float, float, float, float], made: Array, bits: int
) -> None:
    rows, columns = made.shape
    left, top, right, bottom = edges
    if left % 1 == top % 1 == 0 and (right - left, bottom - top) == (columns, rows):
        made[:] = given[int(top) : int(top) + rows, int(left) : int(left) + columns]
        return
    image = Image.fromarray(given)
    inside = (left, top, min(right, image.width), min(bottom, image.height))
    levels = np.asarray(image.resize((columns, rows), Image.Resampling.BICUBIC, inside))
    # At a sharp edge the filter overshoots, and sixteen bits have room for that.
    made[:] = np.minimum(levels, 2**bits - 1) if bits > 8 else levels


def planes_of(picture: av.VideoFrame) -> list[Array]:
    """The picture's own memory, as rows and columns of each plane."""
    kind = np.uint16 if picture.format.components[0].bits > 8 else np.uint8
    return [
        np.frombuffer(memoryview(plane), kind).reshape(plane.height, -1)[:, : plane.width]
        for plane in picture.planes
    ]
