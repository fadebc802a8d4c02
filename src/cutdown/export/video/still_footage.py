"""Footage that is nearly all still, as slides are, can be encoded much more quickly."""

from collections.abc import Iterator

import av
import numpy as np
from av.video.frame import PictureType

from cutdown.core.arrays import Array
from cutdown.export.playlist import Piece
from cutdown.export.video.cropping import planes_of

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
# Of 255. An encoder goes on touching up a still picture by this much, and no eye sees it.
_UNSEEN_LEVELS = 4
# A change that falls between the rows compared still shows, when the hold ends.
_ROW_STEP = 4


def is_still(pieces: list[Piece]) -> bool:
    """Judged by the sizes of the packets, so nothing is decoded."""
    if any(piece.is_cropped and len(piece.clip.focus or ()) > 1 for piece in pieces):
        return False  # a moving frame moves all that is in it
    bits_per_pixel = []
    for piece in pieces:
        index = piece.video.index
        sizes = index.sizes[index.packet_of[piece.first : piece.stop]]
        bits_per_pixel.append(8 * sizes.astype(float) / piece.video.pixels_per_frame)
    usual = np.percentile(np.concatenate(bits_per_pixel), _STILL_PERCENTILE)
    return bool(usual < _STILL_BITS_PER_PIXEL)


def without_repeats(pictures: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """Leave out pictures that look the same as the one on screen. The last is always kept."""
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
    if picture.time - shown.time >= _MOST_HELD_SECONDS - 1e-6:
        return False
    new, old = _sampled_luma(picture), _sampled_luma(shown)
    return bool((np.maximum(new, old) - np.minimum(new, old)).max() <= _UNSEEN_LEVELS)


def _sampled_luma(picture: av.VideoFrame) -> Array:
    return planes_of(picture)[0][::_ROW_STEP]
