"""A clip's focus as editors state it: the whole picture, scaled and moved behind the frame."""

from typing import NamedTuple

from cutdown.core.focus import WHOLE, box_at
from cutdown.export.playlist import Piece
from cutdown.export.shape import Size


class Framing(NamedTuple):
    seconds: float
    """Into the clip, as it plays."""
    scale: float
    """The frame's pixels for each of the picture's."""
    right: float
    """How far the picture's middle is from the frame's, in the frame's pixels."""
    down: float


def framings_of(piece: Piece, frame: Size) -> tuple[Framing, ...]:
    """Empty for uncropped video. A photo always has one, as some editors do not shrink it."""
    source = piece.video.source
    keys = piece.clip.focus or ([WHOLE.key(0)] if source.is_photo else [])
    if not keys or not source.has_picture:
        return ()
    inner = [key[0] for key in keys if piece.start < key[0] < piece.end]
    boxes = {time: tuple(box_at(keys, time)) for time in (piece.start, *inner, piece.end)}
    if len(set(boxes.values())) == 1:
        boxes = {piece.start: boxes[piece.start]}
    picture_width, picture_height = source.size
    framings = []
    for time, (left, top, width, height) in boxes.items():
        scale = min(frame[0] / (width * picture_width), frame[1] / (height * picture_height))
        right = (0.5 - left - width / 2) * picture_width * scale
        down = (0.5 - top - height / 2) * picture_height * scale
        framings.append(Framing((time - piece.start) / piece.clip.speed, scale, right, down))
    return tuple(framings)
