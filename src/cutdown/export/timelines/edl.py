"""A CMX 3600 edit decision list. Its columns are fixed, so what does not fit them is refused."""

import logging
import re
import unicodedata
from itertools import count
from pathlib import Path

from cutdown.core.errors import CutdownError
from cutdown.export.playlist import Rendering
from cutdown.export.timelines.losses import warn_of_losses
from cutdown.export.timelines.timecode import Counting
from cutdown.export.timelines.timeline import Item, Media, Timeline, lay_out, standard_rate

log = logging.getLogger(__name__)

_MOST_EVENTS = 999
_TITLE_COLUMNS = 70
_REEL_COLUMNS = 8
_MOST_CHANNELS = 2
# These name an auxiliary source, black and colour bars.
_RESERVED_REELS = ("AX", "BL", "BLK", "BLACK", "BARS")
_OTHER_FORMATS = "use .xml, .fcpxml or .otio"


def write_edl(rendering: Rendering, draft: Path) -> None:
    timeline, path = lay_out(rendering), rendering.path
    try:
        lines = _lines(timeline)
    except CutdownError as error:
        raise CutdownError(f"{path}: {error}; {_OTHER_FORMATS}") from error
    draft.write_bytes("\r\n".join(lines).encode())
    warn_of_losses(rendering, carried=())
    if any(_channels(media) > _MOST_CHANNELS for media in timeline.footage):
        log.warning("%s: has only the first two sound channels; for all, %s", path, _OTHER_FORMATS)


def _lines(timeline: Timeline) -> list[str]:
    if len(timeline.items) > _MOST_EVENTS:
        raise CutdownError(
            f"an EDL holds {_MOST_EVENTS} events, and the cut has {len(timeline.items):,} clips"
        )
    if timeline.length >= timeline.counting.frames_a_day:
        raise CutdownError("an EDL holds less than 24 hours")
    reels = _reels(timeline.footage)
    mode = _mode_line(timeline.counting)
    lines = [f"TITLE: {timeline.name[:_TITLE_COLUMNS]}", mode, ""]
    for number, item in enumerate(timeline.items, 1):
        # A mode holds for the sources of all events below it.
        if (own_mode := _mode_line(_counting(item.media))) != mode:
            mode = own_mode
            lines.append(mode)
        lines += [*_event(number, item, reels[item.media], timeline), ""]
    return lines


def _event(number: int, item: Item, reel: str, timeline: Timeline) -> list[str]:
    """Out-points are exclusive."""
    media, counting = item.media, _counting(item.media)
    into_file, length = item.source_in(counting.rate), item.source_length(counting.rate)
    source_in = media.start_frame(counting.rate) + into_file
    day = counting.frames_a_day
    if source_in % day + length >= day or into_file >= day:
        raise CutdownError(
            f"the timecode of clip {number} ({media.name}, from {counting.text(source_in)}) runs "
            "across midnight, which an EDL cannot express"
        )
    source = [counting.text(frame) for frame in (source_in, source_in + length)]
    record = [timeline.counting.text(item.record_in + frames) for frames in (0, item.length)]
    lines = [f"{number:03d}  {reel:<8} {_tracks(media):<5} C        {' '.join(source + record)}"]
    if item.speed != 1 or counting.rate != timeline.rate:
        # A motion effect gives the source's frames a second, which also conforms another rate.
        frames_a_second = float(counting.rate * item.speed)
        lines.append(f"M2   {reel:<8}       {frames_a_second:05.1f}                {source[0]}")
    lines.append(f"* FROM CLIP NAME: {media.name}")
    if item.label:
        lines.append(f"* COMMENT: {item.label}")
    for marker in item.markers:  # as Avid writes a locator
        lines.append(f"* LOC: {timeline.counting.text(marker.frame)} GREEN   {marker.title}")
    return lines


def _counting(media: Media) -> Counting:
    """The source's own, if timecode has that rate: 120 frames a second are counted as 60."""
    return Counting.at(standard_rate(media.rate), prefer_drop_frame=media.counting.drop_frame)


def _mode_line(counting: Counting) -> str:
    return "FCM: DROP FRAME" if counting.drop_frame else "FCM: NON-DROP FRAME"


def _channels(media: Media) -> int:
    return sum(track.channels for track in media.source.sounds)


def _tracks(media: Media) -> str:
    by_channels = ("V", "B", "AA/V") if media.source.has_picture else ("NONE", "A", "AA")
    return by_channels[min(_channels(media), _MOST_CHANNELS)]


def _reels(all_media: list[Media]) -> dict[Media, str]:
    """A reel for each source: the camera's own name for it, or the file's, made to fit."""
    reels: dict[Media, str] = {}
    taken = set(_RESERVED_REELS)
    for media in all_media:
        name = media.source.tags.get("reel_name") or media.source.path.stem
        stem = re.sub(r"[^A-Z0-9_]", "", unicodedata.normalize("NFKD", name).upper()) or "REEL"
        reel, numbers = stem[:_REEL_COLUMNS], count(2)
        while reel in taken:
            ending = f"_{next(numbers)}"
            reel = stem[: _REEL_COLUMNS - len(ending)] + ending
        taken.add(reel)
        reels[media] = reel
    return reels
