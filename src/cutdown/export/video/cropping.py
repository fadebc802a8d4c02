"""Cuts each clip's focus out of its frames, as they are stored, to a fraction of a pixel.

FFmpeg's `crop` moves by whole pixels, so a slow move judders. Here only an axis along which the
box glides is resampled. All other scaling is left to FFmpeg, which is many times quicker at it.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorRange, Interpolation
from PIL import Image

from cutdown.core.arrays import Array
from cutdown.core.focus import WHOLE, Box, boxes_at
from cutdown.export.playlist import Piece
from cutdown.export.shape import Size, even, fitted, same_shape
from cutdown.video.photo.sizes import within
from cutdown.video.picture import scaler_for
from cutdown.video.reader import Frame
from cutdown.video.source import Orientation, colour_of

_PLANAR_FORMATS = frozenset(
    f"yuv{range_}{sampling}p{depth}"
    for sampling in (420, 422, 444)
    for range_, depth in (("", ""), ("j", ""), ("", "10le"), ("", "12le"))
)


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
    glides_across, glides_down = _glides(stored)

    views: list[View] = []
    shape = None
    for shown, box in zip(upright.tolist(), stored.tolist(), strict=True):
        pixels = Box(*shown).pixels(source.size)
        if shape is None or not same_shape(pixels, shape):  # or rounding would shake its edges
            shape, size = pixels, fitted(pixels, canvas_size)
            width, height = even(within(size, source.size))
            width, height = (height, width) if source.orientation.transpose else (width, height)
            resampled = (width if glides_across else None, height if glides_down else None)
        views.append(View(Box(*box), size, resampled))
    return views


def _glides(boxes: Array) -> tuple[bool, bool]:
    """Whether the box moves across, and down. A jump is one step alone, and needs no fractions."""
    steps = np.diff(boxes, axis=0) != 0
    left, top, width, height = (steps[1:] & steps[:-1]).any(axis=0).tolist()
    return left or width, top or height


def _as_stored(boxes: Array, orientation: Orientation) -> Array:
    left, top, width, height = boxes.T
    if orientation.flip_x:
        left = 1 - left - width
    if orientation.flip_y:
        top = 1 - top - height
    sides = (top, left, height, width) if orientation.transpose else (left, top, width, height)
    return np.column_stack(sides)


def shrunk_once(frames: Iterator[Frame], views: Iterable[View]) -> Iterator[Frame]:
    """A photo's frames are one picture. Its closest view decides how much detail is needed."""
    needed_width = max(view.size[0] / view.box.width for view in views)
    shrunk = None
    for frame in frames:
        if shrunk is None:
            picture = frame.picture
            scale = min(1, needed_width / picture.width)
            size = even((round(picture.width * scale), round(picture.height * scale)))
            shrunk = _planar(picture, size, "yuv420p")
        yield frame._replace(picture=shrunk)


def cut_out(picture: av.VideoFrame, view: View) -> av.VideoFrame:
    """A new picture of the view's box, in the same colours."""
    if picture.format.name not in _PLANAR_FORMATS:
        is_deep = picture.format.components[0].bits > 8
        size = picture.width, picture.height
        picture = _planar(picture, size, "yuv444p10le" if is_deep else "yuv444p")
    box = view.box
    left, right, width = _stretch(box.left, box.width, picture.width, view.resampled[0])
    top, bottom, height = _stretch(box.top, box.height, picture.height, view.resampled[1])
    part = av.VideoFrame(width, height, picture.format.name)
    colour = colour_of(picture)  # a smaller picture would be guessed to have another matrix
    part.colorspace, part.color_range = colour.matrix, picture.color_range
    part.color_primaries, part.color_trc = colour.primaries, colour.transfer
    for given, made in zip(planes_of(picture), planes_of(part), strict=True):
        across, down = round(width / made.shape[1]), round(height / made.shape[0])
        _resample(
            given, (left / across, top / down, right / across, bottom / down), made, colour.bits
        )
    return part


def _planar(picture: av.VideoFrame, size: Size, pixel_format: str) -> av.VideoFrame:
    matrix = picture.colorspace = colour_of(picture).matrix
    return scaler_for((size, pixel_format)).reformat(
        picture,
        *size,
        pixel_format,
        dst_colorspace=matrix,
        dst_color_range=ColorRange.MPEG,
        interpolation=Interpolation.BICUBIC,
    )


def _stretch(
    start_share: float, share: float, pixels: int, resampled: int | None
) -> tuple[float, float, int]:
    """Along one axis: where the box begins and ends in the picture, and the pixels that it gets."""
    if resampled:
        end_share = start_share + share
        return max(0.0, start_share * pixels), min(pixels, end_share * pixels), resampled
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


def copy_of(picture: av.VideoFrame) -> av.VideoFrame:
    return cut_out(picture, View(WHOLE, (picture.width, picture.height), (None, None)))
