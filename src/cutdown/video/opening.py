"""A video that is open: probed and indexed once, with its damage reported."""

import logging
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from cutdown.core.arrays import spread
from cutdown.core.cut import SourceInfo
from cutdown.core.files import PathLike, absolute, check_input
from cutdown.core.memory import return_large_blocks
from cutdown.core.timespec import Span, listed_spans
from cutdown.video.frame_order import TOLERANCE_SECONDS
from cutdown.video.index import SHORTFALL_SECONDS, Index, read_index
from cutdown.video.layout import is_shorter_than_stated
from cutdown.video.probing import probe_recorded, with_later_sounds
from cutdown.video.refusals import is_readable_photo
from cutdown.video.source import JUMPING_CONTAINERS, PHOTO, Source

log = logging.getLogger(__name__)

# Each time a file is open, FFmpeg holds an index of all its frames. This bounds their sum.
_MOST_OPEN_FRAMES = 2_400_000
# From this many frames on, those indexes are large enough to fragment the heap.
_LONG_FRAMES = 200_000
# Rendering follows analysis, and should not have to read the whole file again for its index.
_MOST_REMEMBERED_FRAMES = 1_000_000
# What else is remembered of a video takes about as much memory as this many frames.
_OVERHEAD_FRAMES = 1000
# Rounding times to milliseconds can put the usual step this far from the true rate.
_RATE_TOLERANCE = 0.07
_NTSC_DENOMINATOR = 1001
# Looking for sound in one part of a joined file takes about as long as opening a file.
_MOST_PROBED_PARTS = 16


@dataclass(frozen=True, eq=False)
class Part:
    """One file's place in a recording."""

    video: "Video"
    first_frame: int
    frame_count: int
    offset_seconds: float
    """What to add to a time in the file, to get that of the recording."""

    @property
    def start_seconds(self) -> float:
        first_seconds = float(self.video.index.seconds[0]) if self.first_frame else 0.0
        return self.offset_seconds + first_seconds

    @property
    def end_seconds(self) -> float:
        return self.offset_seconds + float(self.video.index.edges[self.frame_count])


@dataclass(frozen=True, eq=False)
class Video:
    """A file that can be read, or several as one. Sound alone has no `source.has_picture`."""

    source: Source
    index: Index
    joined_parts: tuple[Part, ...] = ()
    """For a recording in several files. Only readers open those; `source` describes the first."""
    warned_of: set[str] = field(default_factory=set, init=False, repr=False)
    """The kinds of damage that were named, so that whoever reads it next does not repeat them."""

    @property
    def cache_key(self) -> object:
        overhangs = [part.video.index.overhang_seconds for part in self.parts]
        return (self.source.version, overhangs) if any(overhangs) else self.source.version

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.joined_parts or (Part(self, 0, len(self.index.seconds), 0.0),)

    def parts_within(self, span: Span) -> tuple[Part, ...]:
        """At least one: the first and the last reach on for ever."""
        first = bisect_right(self._seam_seconds, span[0] + TOLERANCE_SECONDS)
        last = bisect_left(self._seam_seconds, span[1] - TOLERANCE_SECONDS)
        return self.parts[first : max(first, last) + 1]

    def in_files(self, span: Span) -> list[tuple[Path, Span]]:
        """The files that hold a span, each with its own times."""
        parts = self.parts_within(span)
        starts = [span[0], *(part.start_seconds for part in parts[1:])]
        ends = [*(part.end_seconds for part in parts[:-1]), span[1]]
        return [
            (
                part.video.source.path,
                (max(0.0, start - part.offset_seconds), end - part.offset_seconds),
            )
            for part, start, end in zip(parts, starts, ends, strict=True)
        ]

    @cached_property
    def _seam_seconds(self) -> list[float]:
        return [part.end_seconds for part in self.parts[:-1]]

    @property
    def missing(self) -> list[Span]:
        """What is known to be damaged, and what has been cut off its end."""
        duration_seconds, stated_seconds = self.index.duration_seconds, self.source.stated_seconds
        if stated_seconds and stated_seconds > duration_seconds + SHORTFALL_SECONDS:
            return [*self.index.unreadable, (duration_seconds, stated_seconds)]
        return self.index.unreadable

    @property
    def pixels_per_frame(self) -> int:
        return self.source.stored_size[0] * self.source.stored_size[1]

    @property
    def most_readers(self) -> int:
        """How often the file may be open at once."""
        return max(1, _MOST_OPEN_FRAMES // max(part.frame_count for part in self.parts))

    @property
    def frame_rate(self) -> Fraction:
        """The usual rate: the stated one if the frames bear it out."""
        stated, usual = self.source.stated_rate, 1 / self.index.frame_seconds
        if abs(stated / usual - 1) < _RATE_TOLERANCE:
            return stated
        # Frames can be so far apart that the nearest such fraction is 0.
        slowest = Fraction(1, _NTSC_DENOMINATOR)
        return max(slowest, Fraction(usual).limit_denominator(_NTSC_DENOMINATOR))


class _Recent:
    """The videos that were opened last, as far as their frames fit in memory."""

    def __init__(self) -> None:
        self.videos: dict[object, Video] = {}
        self._frames = 0
        self._lock = threading.Lock()

    def add(self, key: object, video: Video) -> None:
        with self._lock:
            if key not in self.videos:
                self.videos[key] = video
                self._frames += len(video.index.seconds) + _OVERHEAD_FRAMES
            while len(self.videos) > 1 and self._frames > _MOST_REMEMBERED_FRAMES:
                oldest = self.videos.pop(next(iter(self.videos)))
                self._frames -= len(oldest.index.seconds) + _OVERHEAD_FRAMES


_recent = _Recent()


def open_video(path: PathLike, *, cache: bool = True, photos: bool = True) -> Video:
    """Probe and index the video or sound file at `path`, unless that was done a moment ago.

    `cache` says whether the order of frames that an earlier run had to decode is read. A photo
    opens as silent footage of one picture; without `photos`, it is refused.
    """
    if photos and is_readable_photo(Path(path)):
        return open_photo(path)
    status = check_input(Path(path))
    key = (absolute(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    video = _recent.videos.get(key) or _open(absolute(path), cache)
    _recent.add(key, video)
    return video


def open_photo(path: PathLike) -> Video:
    """Only its header is read, so it is not worth remembering."""
    from cutdown.video.photo.showing import photo_index, probe_photo  # Pillow is slow to import

    return Video(probe_photo(absolute(path)), photo_index())


def _open(path: Path, cache: bool) -> Video:
    source = probe_recorded(path)
    index = read_index(source, cache=cache)
    if source.container in JUMPING_CONTAINERS:
        probed_parts = spread(len(index.part_bytes), _MOST_PROBED_PARTS)
        source = with_later_sounds(source, index.part_bytes[probed_parts].tolist())
    source.check_unchanged()
    if len(index.seconds) > _LONG_FRAMES:
        return_large_blocks()

    video = Video(source, index)
    report_unreadable(path, video.missing)
    if not video.missing and is_shorter_than_stated(source):
        log.warning("%s: is shorter than its header says, so some of it may be missing", path)
    for track in source.undecodable_sounds:
        log.warning("%s: %s is left out, as none of it can be decoded", path, track)
    return video


def describe(video: Video) -> SourceInfo:
    """What a cut file records of its source."""
    source, index = video.source, video.index
    rate, duration = round(float(video.frame_rate), 5), round(index.duration_seconds, 6)
    footage = PHOTO if source.is_photo else None
    return SourceInfo(source.path, *source.size, rate, duration, source.fingerprint, footage)


def report_damage(video: Video, spans: Sequence[Span], what: str = "") -> None:
    """As `report_unreadable`, for each file of a recording by its own name and clock."""
    by_file: dict[Path, list[Span]] = {}
    for span in spans:
        for path, own in video.in_files(span):
            by_file.setdefault(path, []).append(own)
    for path, own_spans in by_file.items():
        report_unreadable(path, own_spans, what)


def report_unreadable(path: Path, spans: Sequence[Span], what: str = "") -> None:
    """Warn of these times. `what` begins the list, if it is not about the picture."""
    if spans:
        message = "%s: could not read %s%s (damaged or cut short)"
        log.warning(message, path, what, listed_spans(spans))
