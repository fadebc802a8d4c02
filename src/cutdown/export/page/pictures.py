"""The stills that the page carries, which show even without the sources.

They are few, since the page is written with every summary. The browser makes the others, and the
whole filmstrip, as they come into view.
"""

from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from cutdown.arrays import spread
from cutdown.cut import Cut, Event
from cutdown.errors import CutdownError
from cutdown.export.page.contents import Json, plays_in_browsers
from cutdown.export.playlist import Piece, Sources, resolve
from cutdown.export.stills import event_stills, stills
from cutdown.video.opening import Video

Item = TypeVar("Item")

_MOST_STILLS = 300
_BOX = (256, 256)
# An event's still is one exact frame, decoded from the keyframe before it. This much decoding is
# about 70 frames of 1080p.
_MOST_EVENT_PIXELS = 1.5e8


def clip_stills(
    cut: Cut, pieces: list[Piece], sources: Sources, keys: dict[Path, str]
) -> list[Json]:
    shown = _some(pieces, _MOST_STILLS)
    for candidate in _some(cut.candidates, _MOST_STILLS - len(shown)):
        with suppress(CutdownError):  # the source of one that is not in the cut may have gone
            shown += resolve([candidate], sources)
    return [
        _still(keys[piece.clip.source], (piece.start + piece.end) / 2, jpeg)
        for piece, jpeg in zip(shown, stills(shown, _BOX), strict=True)
        if jpeg
    ]


def stroke_stills(cut: Cut, sources: Sources, keys: dict[Path, str]) -> list[Json]:
    """The player at contact, for the first events and for those that no browser could show."""
    shown = []
    pixels = 0
    for event in cut.events[:_MOST_STILLS]:
        with suppress(CutdownError):
            video = sources[event.source]
            pixels += _pixels_to_reach(video, event)
            if pixels <= _MOST_EVENT_PIXELS or not plays_in_browsers(video.source):
                shown.append(event)
    return [
        _still(keys[event.source], event.peak_seconds, jpeg) | {"box": event.box}
        for event, jpeg in zip(shown, event_stills(shown, sources, _BOX), strict=True)
        if jpeg
    ]


def _pixels_to_reach(video: Video, event: Event) -> int:
    frame = video.index.frame_at(event.peak_seconds)
    packets = int(video.index.packet_of[frame] - video.index.entry_of[frame]) + 1
    return packets * video.pixels_per_frame


def _some(items: list[Item], most: int) -> list[Item]:
    return [items[at] for at in spread(len(items), most)]


def _still(source: str, seconds: float, jpeg: bytes) -> Json:
    return {"source": source, "seconds": seconds, "jpeg": b64encode(jpeg).decode()}
