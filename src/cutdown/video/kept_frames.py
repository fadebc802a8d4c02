"""Keeps a short video's decoded frames, as one measure after another asks for the same ones.

Only the video that was read last is kept. Of a longer one there is room for small copies alone.
Nothing is kept outside `keeping_frames`.
"""

import heapq
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from operator import itemgetter

import av

from cutdown.core.arrays import Array
from cutdown.video.opening import Video

_MOST_PIXELS = 7e7
"""About 100 MB in 8 bits: the keyframes of half a minute of 1080p, or all of a tiny clip."""
_MOST_SMALL_COPIES = 1000
"""About 40 MB."""

Pictures = Iterator[tuple[int, av.VideoFrame]]
"""Each with its frame's number, ascending."""


@dataclass(frozen=True)
class _Kept:
    numbers: frozenset[int]
    """The frames that there is room for."""
    pictures: dict[int, av.VideoFrame] = field(default_factory=dict)


@dataclass(frozen=True)
class _Shelf:
    frames: dict[Video, _Kept] = field(default_factory=dict)
    small_copies: dict[tuple[Video, int], Array] = field(default_factory=dict)


_shelf: ContextVar[_Shelf | None] = ContextVar("shelf", default=None)


@contextmanager
def keeping_frames() -> Iterator[None]:
    """Within another such block, it goes on with what that keeps."""
    outer = _shelf.set(_shelf.get() or _Shelf())
    try:
        yield
    finally:
        _shelf.reset(outer)


def kept_or_decoded(video: Video, wanted: Array, decode: Callable[[Array], Pictures]) -> Pictures:
    """What `decode` would give for these frames. It is asked only for those that are not kept."""
    kept = _kept_of(video)
    if not kept.numbers:
        yield from decode(wanted)
        return
    # Scaling rewrites a picture's tags for a moment, so it is lent to one thread at a time.
    lent = {number: kept.pictures.pop(number, None) for number in wanted.tolist()}
    found = [(number, picture) for number, picture in lent.items() if picture]
    missing = wanted[[lent[number] is None for number in wanted.tolist()]]
    decoded = decode(missing) if len(missing) else iter(())
    for number, picture in heapq.merge(found, decoded, key=itemgetter(0)):
        yield number, picture
        if number in kept.numbers and not picture.is_corrupt:
            kept.pictures[number] = picture


def keep_small_copy(video: Video, number: int, shrink: Callable[[], Array]) -> None:
    """`shrink` is called only if there is room for what it makes."""
    shelf = _shelf.get()
    if shelf is None or (video, number) in shelf.small_copies:
        return
    if len(shelf.small_copies) < _MOST_SMALL_COPIES:
        shelf.small_copies[video, number] = shrink()


def take_small_copies(video: Video, numbers: list[int]) -> dict[int, Array]:
    """Those that were kept of these frames. Their room is then free again."""
    copies = shelf.small_copies if (shelf := _shelf.get()) else {}
    return {number: copies.pop((video, number)) for number in numbers if (video, number) in copies}


def _kept_of(video: Video) -> _Kept:
    shelf = _shelf.get()
    if shelf is None:
        return _Kept(frozenset())
    if (kept := shelf.frames.get(video)) is None:
        shelf.frames.clear()
        kept = shelf.frames[video] = _Kept(_with_room(video))
    return kept


def _with_room(video: Video) -> frozenset[int]:
    """All the frames, or all the keyframes, or none: a long video would only fill the memory."""
    most_frames = _MOST_PIXELS / video.pixels_per_frame
    if len(video.index.seconds) <= most_frames:
        return frozenset(range(len(video.index.seconds)))
    keyframes = video.index.keyframes
    return frozenset(keyframes.tolist() if len(keyframes) <= most_frames else ())
