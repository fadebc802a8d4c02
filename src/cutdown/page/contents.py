"""What the page is told of a cut's sources and its video. scripts/types.d.ts has the shapes."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cutdown.core.cut import Clip, Cut, Event, Sentence, SourceInfo
from cutdown.core.errors import CutdownError
from cutdown.export.playlist import Sources, plain
from cutdown.video.opening import describe
from cutdown.video.source import Source

Json = dict[str, object]

_COMMON_CONTAINERS = ("mov", "matroska", "mp3", "wav", "flac", "ogg")
_COMMON_CODECS = ("h264", "vp8", "vp9", "av1", "")
# Browsers disagree about the times in a file whose clock starts later than this.
_LATEST_ORIGIN_SECONDS = 0.5
# The page corrects for a smaller start, but Chromium does not tell it that of a silent Matroska.
_LATEST_SILENT_MATROSKA_ORIGIN_SECONDS = 0.05
# For a source that has gone, of which the cut recorded nothing.
_ASSUMED_RATE = 25
_ASSUMED_SIZE = (1920, 1080)
_UNOPENED: Json = {"firstFrame": 0, "bytes": None, "common": True, "startsLate": False}


class SummaryPart(NamedTuple):
    """One clip of the rendered video."""

    source: str
    start_seconds: float
    end_seconds: float
    offset: float
    speed: float


def describe_sources(cut: Cut, sources: Sources, keys: dict[Path, str]) -> list[Json]:
    """The sources in the order of the timeline. `keys` are their names in the page's cut."""
    recorded = {info.source: info for info in cut.sources}
    described = []
    for path in dict.fromkeys([*recorded, *cut.source_paths()]):
        try:
            video = sources[path]
        except CutdownError as error:
            info = recorded.get(path, SourceInfo(path))
            problem = plain(str(error).replace(str(path), Path(path).name))
            extra = _UNOPENED | {"problem": problem}
        else:
            info, source = describe(video), video.source
            extra = {
                "firstFrame": float(video.index.seconds[0]),
                "bytes": source.size_bytes,
                "common": plays_in_browsers(source),
                "startsLate": _starts_late(source),
                "problem": None,
            }
        size = (info.width, info.height) if info.width else _ASSUMED_SIZE
        described.append(
            {
                "key": keys[path],
                "name": plain(Path(path).name),
                "duration": info.duration_seconds or _last_mention_seconds(cut, path),
                "frame": 1 / (info.frame_rate or _ASSUMED_RATE),
                "isPhoto": recorded.get(path, info).footage == "photo" or info.footage == "photo",
                "size": None if info.width == 0 else size,
                **extra,
            }
        )
    return described


def plays_in_browsers(source: Source) -> bool:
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


def _last_mention_seconds(cut: Cut, path: Path) -> float:
    spans = (entry for entry in cut.entries() if isinstance(entry, Clip | Event | Sentence))
    return max((span.end_seconds for span in spans if span.source == path), default=0)
