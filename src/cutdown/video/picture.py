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

_CROPPED_PIXELS = 1920 * 1080


class _PerThread(threading.local):
    """Setting a scaler up costs more than using it, so each thread keeps one for each output."""

    def __init__(self) -> None:
        self.scalers = defaultdict[object, VideoReformatter](VideoReformatter)


_mine = _PerThread()


def _convert(
    frame: av.VideoFrame, size: tuple[int, int], pixel_format: str, quick: bool = False
) -> av.VideoFrame:
    scalers = _mine.scalers
    if len(scalers) > 16:
        scalers.clear()
    scaler = scalers[size, pixel_format, quick]
    if not frame.format.is_rgb:
        frame.colorspace = colour_of(frame).matrix
    method = Interpolation.FAST_BILINEAR if quick else Interpolation.AREA
    return scaler.reformat(frame, *size, pixel_format, interpolation=method, threads=1)


def _upright(
    frame: av.VideoFrame, source: Source, size: tuple[int, int], kind: str, quick: bool
) -> Array:
    transpose, flip_x, flip_y = source.orientation
    pixels = _convert(frame, (size[1], size[0]) if transpose else size, kind, quick).to_ndarray()
    pixels = pixels.swapaxes(0, 1) if transpose else pixels
    return np.ascontiguousarray(pixels[:: -1 if flip_y else 1, :: -1 if flip_x else 1])


def to_rgb(
    frame: av.VideoFrame, source: Source, size: tuple[int, int], *, quick: bool = False
) -> Array:
    """The whole picture at `size` (width, height), as height × width × 3 bytes."""
    pixels = _upright(frame, source, size, "rgb24", quick)
    return tone_map(pixels, source.colour.transfer) if source.colour.is_hdr else pixels


def to_grey(frame: av.VideoFrame, source: Source, size: tuple[int, int]) -> Array:
    return _upright(frame, source, size, "gray", quick=True)


def fit(size: tuple[int, int], box: tuple[int, int]) -> tuple[int, int]:
    """The largest size of the same shape inside `box`."""
    scale = min(box[0] / size[0], box[1] / size[1])
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


class Cropper:
    """Cuts turned squares out of one frame. Places are in pixels of the picture as shown."""

    def __init__(self, frame: av.VideoFrame, source: Source) -> None:
        # Many of these wait in memory at once, and no crop is larger than 256 pixels.
        shrink = round((frame.width * frame.height / _CROPPED_PIXELS) ** 0.5)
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
        from PIL import Image

        cos, sin = (side / pixels * turn(angle) for turn in (math.cos, math.sin))
        half = pixels / 2
        shown = np.array([[cos, -sin, x - half * (cos - sin)], [sin, cos, y - half * (sin + cos)]])
        shares = shown / np.array(self._source.size)[:, None]
        transpose, *flips = self._source.orientation
        for axis in np.flatnonzero(flips):
            shares[axis] = np.array([0, 0, 1]) - shares[axis]
        stored = (shares[::-1] if transpose else shares) * np.array(self._stored.size)[:, None]
        crop = self._stored.transform(
            (pixels, pixels),
            Image.Transform.AFFINE,
            stored.ravel().tolist(),
            Image.Resampling.BILINEAR,
        )
        rgb = np.asarray(crop.convert("RGB"))
        return tone_map(rgb, self._source.colour.transfer) if self._source.colour.is_hdr else rgb
