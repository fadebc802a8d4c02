"""The stills that the page carries, which show even without the sources.

They are few, since the page is written with every summary. The browser makes the others, and the
whole filmstrip, as they come into view.
"""

import io
from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from cutdown.core import cut_file
from cutdown.core.arrays import spread
from cutdown.core.cut import Clip, Cut, Event
from cutdown.core.errors import CutdownError
from cutdown.export.playlist import Piece, Sources, resolve
from cutdown.export.stills import event_stills, stills
from cutdown.page.contents import Json, plays_in_browsers
from cutdown.video.opening import Video
from cutdown.video.photo.files import read_picture
from cutdown.video.source import PHOTO

Item = TypeVar("Item")
Pictured = TypeVar("Pictured", bound=Clip | Event)

_MOST_STILLS = 300
_BOX, _TILE_BOX = (256, 256), (160, 160)
# How much decoding is spent on stills that the browser could make: about 70 and 10 frames of 1080p.
_STROKE_PIXELS, _CANDIDATE_PIXELS = 1.5e8, 2e7
_PHOTO_PIXELS = 1_000_000


def clip_stills(
    cut: Cut, pieces: list[Piece], sources: Sources, keys: dict[Path, str]
) -> list[Json]:
    shown = _some(pieces, _MOST_STILLS)
    candidates = _some(cut.candidates, _MOST_STILLS - len(shown))
    for candidate in _affordable(candidates, sources, _CANDIDATE_PIXELS):
        with suppress(CutdownError):  # it may lie past the end of its source
            shown += resolve([candidate], sources)
    return [
        _still(keys[piece.clip.source], (piece.start + piece.end) / 2, jpeg)
        for piece, jpeg in zip(shown, stills(shown, _BOX), strict=True)
        if jpeg
    ]


def unused_photo_stills(cut: Cut, sources: Sources, keys: dict[Path, str]) -> list[Json]:
    """For the timeline: the photos that are in no clip, and that no browser could show."""
    used = {clip.source for clip in (*cut.clips, *cut.candidates)}
    photos = [info.source for info in cut.sources if info.footage == PHOTO]
    found = []
    for path in _some([path for path in photos if path not in used], _MOST_STILLS):
        with suppress(CutdownError):  # it may have gone
            if not plays_in_browsers(sources[path].source):
                jpeg = io.BytesIO()
                read_picture(Path(path), _TILE_BOX, from_preview=True).save(jpeg, "JPEG")
                found.append(_still(keys[path], 0, jpeg.getvalue()))
    return found


def stroke_stills(cut: Cut, sources: Sources, keys: dict[Path, str]) -> list[Json]:
    """The player at contact."""
    shown = _affordable(cut.events[:_MOST_STILLS], sources, _STROKE_PIXELS)
    return [
        _still(keys[event.source], event.peak_seconds, jpeg)
        | {"box": cut_file.json_value(event.box)}
        for event, jpeg in zip(shown, event_stills(shown, sources, _BOX), strict=True)
        if jpeg
    ]


def _affordable(entries: list[Pictured], sources: Sources, most_pixels: float) -> list[Pictured]:
    """The first ones, and all that no browser could make."""
    kept = []
    pixels = 0
    for entry in entries:
        with suppress(CutdownError):  # a source that no clip uses may have gone
            video = sources[entry.source]
            seconds = entry.peak_seconds if isinstance(entry, Event) else entry.start_seconds
            pixels += _pixels_to_reach(video, seconds)
            if pixels <= most_pixels or not plays_in_browsers(video.source):
                kept.append(entry)
    return kept


def _pixels_to_reach(video: Video, seconds: float) -> int:
    """A frame is decoded from the keyframe before it."""
    if not video.source.has_picture:
        return 0
    if video.source.is_photo:  # it is decoded small, however large it is
        return _PHOTO_PIXELS
    frame = video.index.frame_at(seconds)
    packets = int(video.index.packet_of[frame] - video.index.entry_of[frame]) + 1
    return packets * video.pixels_per_frame


def _some(items: list[Item], most: int) -> list[Item]:
    return [items[at] for at in spread(len(items), most)]


def _still(source: str, seconds: float, jpeg: bytes) -> Json:
    return {"source": source, "seconds": float(seconds), "jpeg": b64encode(jpeg).decode()}
