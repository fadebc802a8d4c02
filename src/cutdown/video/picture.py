"""Decoded frames as people see them: upright, in the right shape, in sRGB."""

import math
import threading
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

import av
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter

from cutdown.arrays import Array
from cutdown.video.source import Source, colour_of
from cutdown.video.tonemap import tone_map

if TYPE_CHECKING:
    from PIL.Image import Image

# Many frames wait to be cropped at once, and no crop is larger than 256 pixels, so frames that
# are much larger than this are shrunk first.
_CROPPED_PIXELS = 1920 * 1080
# A run needs a handful of sizes. More are left over from earlier videos.
_MOST_SCALERS = 16


class _Scalers(threading.local):
    """Setting a scaler up costs more than using it, so each thread keeps one for each output."""

    def __init__(self) -> None:
        self.by_output = defaultdict[object, VideoReformatter](VideoReformatter)


_scalers = _Scalers()


def _convert(
    frame: av.VideoFrame, size: tuple[int, int], pixel_format: str, *, quick: bool
) -> av.VideoFrame:
    if len(_scalers.by_output) > _MOST_SCALERS:
        _scalers.by_output.clear()
    scaler = _scalers.by_output[size, pixel_format, quick]
    if not frame.format.is_rgb:
        frame.colorspace = colour_of(frame).matrix
    method = Interpolation.FAST_BILINEAR if quick else Interpolation.AREA
    return scaler.reformat(frame, *size, pixel_format, interpolation=method, threads=1)


def _upright(
    frame: av.VideoFrame, source: Source, size: tuple[int, int], pixel_format: str, *, quick: bool
) -> Array:
    transpose, flip_x, flip_y = source.orientation
    stored_size = (size[1], size[0]) if transpose else size
    pixels: Array = _convert(frame, stored_size, pixel_format, quick=quick).to_ndarray()
    if transpose:
        pixels = pixels.swapaxes(0, 1)
    if flip_x:
        pixels = np.fliplr(pixels)
    if flip_y:
        pixels = np.flipud(pixels)
    return np.ascontiguousarray(pixels)


def to_rgb(
    frame: av.VideoFrame, source: Source, size: tuple[int, int], *, quick: bool = False
) -> Array:
    """The whole picture, as height × width × 3 bytes.

    Args:
        frame: As decoded.
        source: Where it came from, which says how to turn it and whether it is HDR.
        size: The result's width and height.
        quick: Scale roughly, where fine detail does not matter.
    """
    pixels = _upright(frame, source, size, "rgb24", quick=quick)
    return tone_map(pixels, source.colour.transfer) if source.colour.is_hdr else pixels


def to_grey(frame: av.VideoFrame, source: Source, size: tuple[int, int]) -> Array:
    """As a quick `to_rgb`, but height × width bytes of brightness."""
    return _upright(frame, source, size, "gray", quick=True)


def fit(size: tuple[int, int], box: tuple[int, int]) -> tuple[int, int]:
    """The largest size of the same shape inside `box`."""
    scale = min(box[0] / size[0], box[1] / size[1])
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


class Cropper:
    """Cuts turned squares out of one frame. Places are in pixels of the picture as shown."""

    def __init__(self, frame: av.VideoFrame, source: Source) -> None:
        shrink = round(math.sqrt(frame.width * frame.height / _CROPPED_PIXELS))
        if shrink > 1:
            size = max(2, frame.width // shrink), max(2, frame.height // shrink)
            frame = _convert(frame, size, frame.format.name, quick=True)
        self._frame, self._source = frame, source

    @cached_property
    def _stored(self) -> "Image":
        from PIL import Image

        size = (self._frame.width, self._frame.height)
        plane = _convert(self._frame, size, "rgb0", quick=True).planes[0]
        data = memoryview(plane)
        return Image.frombuffer("RGBX", size, data, "raw", "RGBX", plane.line_size, 1)  # type: ignore[arg-type]

    def release(self) -> None:
        """Forget the full-size colour picture, which is large."""
        vars(self).pop("_stored", None)

    def square(self, x: float, y: float, side: float, angle: float, pixels: int) -> Array:
        """A crop, as `pixels` × `pixels` × 3 bytes.

        Args:
            x: Its centre, from the left.
            y: Its centre, from the top.
            side: Its width in the picture.
            angle: How far it is turned, clockwise, in radians.
            pixels: Its width in the result.
        """
        from PIL import Image

        # Each matrix takes (column, row, 1) of the crop to a place in the picture.
        cos, sin = side / pixels * math.cos(angle), side / pixels * math.sin(angle)
        half = pixels / 2
        to_shown = np.array(
            [[cos, -sin, x - half * (cos - sin)], [sin, cos, y - half * (sin + cos)]]
        )
        to_shares = to_shown / np.array(self._source.size)[:, None]
        transpose, flip_x, flip_y = self._source.orientation
        for axis in np.flatnonzero([flip_x, flip_y]):
            to_shares[axis] = np.array([0, 0, 1]) - to_shares[axis]
        if transpose:
            to_shares = to_shares[::-1]
        to_stored = to_shares * np.array(self._stored.size)[:, None]
        crop = self._stored.transform(
            (pixels, pixels),
            Image.Transform.AFFINE,
            to_stored.ravel().tolist(),
            Image.Resampling.BILINEAR,
        )
        rgb = np.asarray(crop.convert("RGB"))
        return tone_map(rgb, self._source.colour.transfer) if self._source.colour.is_hdr else rgb
