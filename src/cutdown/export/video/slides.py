"""Footage that is nearly all still, as slides are, can be encoded much more quickly."""

from collections.abc import Iterator

import av
import numpy as np
from av.video.frame import PictureType

from cutdown.arrays import Array
from cutdown.export.playlist import Piece

# Footage is still if nine frames in ten take fewer bits a pixel than this. A camera's noise
# alone takes several times as many.
_STILL_BITS_PER_PIXEL = 0.005
_STILL_PERCENTILE = 90

KEYFRAME_SECONDS = 10
"""Keyframes are nearly all of such a file, and the frames between are quick to seek through."""
X264_OPTIONS = {"preset": "ultrafast", "x264-params": "cabac=1:8x8dct=1:deblock=0,0"}
"""No search for motion, but the tools that keep small text sharp and cheap."""
# Some players redraw subtitles, and answer a seek, only when a frame comes.
_MOST_HELD_SECONDS = 0.2


def is_still(pieces: list[Piece]) -> bool:
    """Judged by the sizes of the packets, so nothing is decoded."""
    bits_per_pixel = []
    for piece in pieces:
        index = piece.video.index
        sizes = index.sizes[index.packet_of[piece.first : piece.stop]]
        bits_per_pixel.append(8 * sizes.astype(float) / piece.video.pixels_per_frame)
    usual = np.percentile(np.concatenate(bits_per_pixel), _STILL_PERCENTILE)
    return bool(usual < _STILL_BITS_PER_PIXEL)


def without_repeats(pictures: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """Leave out pictures that equal the one on screen, to the bit. The last is always kept."""
    shown = skipped = None
    keyframe_seconds = 0.0
    for picture in pictures:
        # The encoder counts frames to its next keyframe, and would now get too few.
        if picture.time - keyframe_seconds >= KEYFRAME_SECONDS:
            picture.pict_type = PictureType.I
        if picture.pict_type == PictureType.I:
            keyframe_seconds = picture.time
        elif shown and _is_repeat(picture, shown):
            skipped = picture
            continue
        shown, skipped = picture, None
        yield picture
    if skipped:
        yield skipped


def _is_repeat(picture: av.VideoFrame, shown: av.VideoFrame) -> bool:
    if picture.time - shown.time >= _MOST_HELD_SECONDS:
        return False
    return all(map(np.array_equal, _planes(picture), _planes(shown)))


def _planes(picture: av.VideoFrame) -> Iterator[Array]:
    """Each 8-bit plane, without the padding at the ends of its rows."""
    for plane in picture.planes:
        yield np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
