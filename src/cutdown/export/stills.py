"""One picture for each clip or event: JPEG files, upright and in sRGB."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import nearest
from cutdown.core.cut import Event
from cutdown.core.errors import CutdownError
from cutdown.core.focus import box_at
from cutdown.export.playlist import Piece, Sources, events_in
from cutdown.export.shape import Size
from cutdown.video.opening import Video
from cutdown.video.picture import fit, to_rgb
from cutdown.video.reader import Frame, read_in_parallel
from cutdown.video.source import Source

# Five frames of 1080p, in all. Beyond that, keyframes stand in for middle frames.
_CHEAP_PIXELS = 1e7
_QUALITY = 72

Crop = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the picture."""
_WHOLE: Crop = (0, 0, 1, 1)


class _Still(NamedTuple):
    video: Video
    frame: int
    crop: Crop = _WHOLE


def stills(
    pieces: list[Piece], box: Size, quality: int = _QUALITY, events: Sequence[Event] = ()
) -> list[bytes]:
    """A still of each piece that fits `box`; empty where there is no picture to be had.

    A piece that holds just one of the `events` shows its player at contact, if that is known.
    A cropped piece shows what the film does.
    """
    wanted: list[_Still | None] = [None] * len(pieces)
    others: dict[Video, list[int]] = defaultdict(list)
    for number, inside in enumerate(events_in(pieces, list(events))):
        piece = pieces[number]
        video = piece.video
        if len(inside) == 1 and inside[0].box:
            still = _at_contact(inside[0], video)
            wanted[number] = _in_focus(piece, still.frame) if still and piece.is_cropped else still
        elif video.source.has_picture:
            others[video].append(number)
    for video, numbers in others.items():
        own = [pieces[number] for number in numbers]
        frames = _telling_frames(video, own, _CHEAP_PIXELS / len(others))
        for number, frame in zip(numbers, frames, strict=True):
            wanted[number] = _in_focus(pieces[number], frame)
    return _make(wanted, box, quality)


def _in_focus(piece: Piece, frame: int) -> _Still:
    seconds = max(piece.start, float(piece.video.index.seconds[frame]))
    left, top, width, height = box_at(piece.clip.focus, seconds)
    return _Still(piece.video, frame, (left, top, min(left + width, 1), min(top + height, 1)))


def last_stills(pieces: list[Piece], box: Size, quality: int) -> list[bytes]:
    """The last frame of each piece, decoded with care so that its text can be read."""
    return _make([_Still(own.video, own.stop - 1) for own in pieces], box, quality, exact=True)


def event_stills(events: Sequence[Event], sources: Sources, box: Size) -> list[bytes]:
    """Each event at its peak, cropped to its player; empty where there is no picture to be had."""
    wanted: list[_Still | None] = [None] * len(events)
    for number, event in enumerate(events):
        with suppress(CutdownError):  # a source that no clip uses may have gone
            wanted[number] = _at_contact(event, sources[event.source])
    return _make(wanted, box, _QUALITY)


def _at_contact(event: Event, video: Video) -> _Still | None:
    if not video.source.has_picture:
        return None
    frame = video.index.frame_at(event.peak_seconds + video.index.frame_seconds / 2)
    left, top, width, height = event.box or _WHOLE
    crop = (max(left, 0), max(top, 0), min(left + width, 1), min(top + height, 1))
    is_in_picture = crop[0] < crop[2] and crop[1] < crop[3]
    return _Still(video, frame, crop if is_in_picture else _WHOLE)


def _telling_frames(video: Video, pieces: list[Piece], most_pixels: float) -> list[int]:
    """Each piece's middle frame; or, where that would be slow to reach, a keyframe within it."""
    index = video.index
    firsts, stops = np.array([(piece.first, piece.stop) for piece in pieces]).T
    frames = (firsts + stops - 1) // 2
    packets_to_decode = (index.packet_of[frames] - index.entry_of[frames]).sum()
    if packets_to_decode * video.pixels_per_frame > most_pixels and len(index.keyframes):
        keys = index.keyframes[nearest(index.keyframes, frames)]
        frames = np.where((keys >= firsts) & (keys < stops), keys, firsts)
    return [int(frame) for frame in frames]


def _make(
    wanted: list[_Still | None], box: Size, quality: int, *, exact: bool = False
) -> list[bytes]:
    crops: dict[Video, dict[int, set[Crop]]] = defaultdict(lambda: defaultdict(set))
    for still in filter(None, wanted):
        crops[still.video][still.frame].add(still.crop)
    made: dict[_Still | None, bytes] = {}
    for video, by_frame in crops.items():
        # A crop is enlarged, and would show the blocks of a rough decode.
        rough = not exact and all(own == {_WHOLE} for own in by_frame.values())
        work = partial(_compress, video, by_frame, box, quality)
        for batch in read_in_parallel(video, np.array(sorted(by_frame)), work, rough=rough):
            made.update(batch)
    return [made.get(still, b"") for still in wanted]


def _compress(
    video: Video, crops: dict[int, set[Crop]], box: Size, quality: int, frames: Iterator[Frame]
) -> list[tuple[_Still, bytes]]:
    return [
        (_Still(video, frame.number, crop), _jpeg(frame, video.source, crop, box, quality))
        for frame in frames
        for crop in crops[frame.number]
    ]


def _jpeg(frame: Frame, source: Source, crop: Crop, box: Size, quality: int) -> bytes:
    from PIL import Image

    if crop == _WHOLE:
        image = Image.fromarray(to_rgb(frame.picture, source, fit(source.size, box)))
    else:
        width, height = source.size
        left, top, right, bottom = np.multiply(crop, (width, height, width, height)).tolist()
        size = fit((max(1, round(right - left)), max(1, round(bottom - top))), box)
        whole = Image.fromarray(to_rgb(frame.picture, source, source.size))
        image = whole.resize(size, Image.Resampling.BICUBIC, (left, top, right, bottom))
    data = io.BytesIO()
    image.save(data, "JPEG", quality=quality)
    return data.getvalue()
