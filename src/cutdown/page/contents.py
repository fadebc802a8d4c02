"""What the page is told of a cut's sources and its video. scripts/types.d.ts has the shapes."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import av

from cutdown.core.cut import Clip, Cut, Event, Sentence, SourceInfo
from cutdown.core.errors import CutdownError
from cutdown.core.rallies import is_tennis
from cutdown.export.playlist import Sources, plain
from cutdown.page.frame_marks import frame_marks
from cutdown.video.opening import Video, describe
from cutdown.video.source import PHOTO, Source, open_container

Json = dict[str, object]

_COMMON_CONTAINERS = ("mov", "matroska", "mp3", "wav", "flac", "ogg")
_COMMON_PHOTOS = (".jpg", ".jpeg", ".png")
_COMMON_CODECS = ("h264", "vp8", "vp9", "av1", "")
# Browsers disagree about the times in a file whose clock starts later than this.
_LATEST_ORIGIN_SECONDS = 0.5
# The page corrects for a smaller start, but Chromium does not tell it that of a silent Matroska.
_LATEST_SILENT_MATROSKA_ORIGIN_SECONDS = 0.05
# Each takes about 16 characters. A source for which too few are left is taken to be steady.
_MOST_FRAME_MARKS = 50_000
# For a source that has gone, of which the cut recorded nothing.
_ASSUMED_RATE = 25
_ASSUMED_SIZE = (1920, 1080)
_UNOPENED: Json = {
    "firstFrame": 0,
    "frameMarks": None,
    "bytes": None,
    "fileSeconds": None,
    "common": True,
    "startsLate": False,
}


class SummaryPart(NamedTuple):
    """One clip of the rendered video."""

    source: str
    start_seconds: float
    end_seconds: float
    offset: float
    speed: float


def describe_sources(
    cut: Cut, sources: Sources, keys: dict[Path, str], *, with_lengths: bool = False
) -> list[Json]:
    """The sources in the order of the timeline. `keys` are their names in the page's cut.

    `with_lengths` is for a page on disk, which knows its sources by their lengths.
    """
    recorded = {info.source: info for info in cut.sources}
    described, marks_left = [], _MOST_FRAME_MARKS
    last_mentions = _last_mentions(cut)
    for path in dict.fromkeys([*recorded, *cut.source_paths()]):
        try:
            video = sources[path]
        except CutdownError as error:
            info = recorded.get(path, SourceInfo(path))
            problem = plain(str(error).replace(str(path), Path(path).name))
            extra = _UNOPENED | {"problem": problem}
        else:
            info, source = describe(video), video.source
            marks = frame_marks(video)
            marks = marks if len(marks) <= marks_left else []
            marks_left -= len(marks)
            extra = {
                "frameMarks": marks or None,
                "firstFrame": float(video.index.seconds[0]),
                "bytes": source.size_bytes,
                "fileSeconds": _file_seconds(video) if with_lengths else None,
                "common": plays_in_browsers(source),
                "startsLate": _starts_late(source),
                "problem": None,
            }
        size = (info.width, info.height) if info.width else _ASSUMED_SIZE
        described.append(
            {
                "key": keys[path],
                "name": plain(Path(path).name),
                "duration": info.duration_seconds or last_mentions.get(path, 0),
                "frame": 1 / (info.frame_rate or _ASSUMED_RATE),
                "isPhoto": info.footage == PHOTO,
                "size": None if info.width == 0 else size,
                **extra,
            }
        )
    return described


def has_strokes(cut: Cut) -> bool:
    """Whether its events are strokes, or would be if it had any."""
    labels = [entry.label for entry in cut.entries() if isinstance(entry, Event)]
    if labels or not cut.made_by:
        return is_tennis(labels)
    return cut.made_by.command == "spot" and "model" not in cut.made_by.options


def _file_seconds(video: Video) -> tuple[float, float] | None:
    """A browser gives the length of the picture or of the longest track, and may count from 0."""
    source, seconds = video.source, video.index.duration_seconds
    if source.is_photo or not plays_in_browsers(source):
        return None
    lengths = [seconds, source.stated_seconds or seconds]
    with suppress(CutdownError), open_container(source.path, skip_frame="all") as container:
        lengths.append((container.duration or 0) / av.time_base or seconds)
    shift = abs(source.origin_seconds)
    return min(lengths) - shift, max(lengths) + shift


def plays_in_browsers(source: Source) -> bool:
    if source.is_photo:
        return source.path.suffix.lower() in _COMMON_PHOTOS
    is_common = source.container in _COMMON_CONTAINERS and source.codec in _COMMON_CODECS
    return is_common and not _starts_late(source)


def _starts_late(source: Source) -> bool:
    if source.container == "matroska" and not source.sounds:
        return source.origin_seconds > _LATEST_SILENT_MATROSKA_ORIGIN_SECONDS
    return source.origin_seconds > _LATEST_ORIGIN_SECONDS


def describe_summary(url: str, parts: Iterable[SummaryPart]) -> Json:
    listed = list(parts)
    seconds = sum((part.end_seconds - part.start_seconds) / part.speed for part in listed)
    return {"url": url, "seconds": seconds, "parts": [part._asdict() for part in listed]}


def _last_mentions(cut: Cut) -> dict[Path, float]:
    """For each source, the latest time that the cut names."""
    spans = [entry for entry in cut.entries() if isinstance(entry, Clip | Event | Sentence)]
    spans.sort(key=lambda span: span.end_seconds)
    return {span.source: span.end_seconds for span in spans}
