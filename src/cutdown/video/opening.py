"""A video that is open: probed and indexed once, with its damage reported."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from cutdown.arrays import spread
from cutdown.cut import SourceInfo
from cutdown.files import PathLike, absolute, check_input
from cutdown.memory import return_large_blocks
from cutdown.timespec import Span, clock
from cutdown.video.index import Index, read_index
from cutdown.video.layout import is_shorter_than_stated
from cutdown.video.probing import probe, with_later_sounds
from cutdown.video.source import JUMPING_CONTAINERS, Source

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
# A header may state a little more than its packets hold, without any being lost.
_SHORTFALL_SECONDS = 1.0
# Looking for sound in one part of a joined file takes about as long as opening a file.
_MOST_PROBED_PARTS = 16
_MOST_NAMED_SPANS = 8


@dataclass(frozen=True, eq=False)
class Video:
    """A file that can be read. If it holds only sound, `source.has_picture` is false."""

    source: Source
    index: Index

    @property
    def pixels_per_frame(self) -> int:
        return self.source.stored_size[0] * self.source.stored_size[1]

    @property
    def most_readers(self) -> int:
        """How often the file may be open at once."""
        return max(1, _MOST_OPEN_FRAMES // len(self.index.seconds))

    @property
    def frame_rate(self) -> Fraction:
        """The usual rate: the stated one if the frames bear it out."""
        stated, usual = self.source.stated_rate, 1 / self.index.frame_seconds
        if abs(stated / usual - 1) < _RATE_TOLERANCE:
            return stated
        # Frames can be so far apart that the nearest such fraction is 0.
        slowest = Fraction(1, _NTSC_DENOMINATOR)
        return max(slowest, Fraction(usual).limit_denominator(_NTSC_DENOMINATOR))


_recent: dict[tuple[Path, int, int, int], Video] = {}
_remembering = threading.Lock()


def open_video(path: PathLike) -> Video:
    """Probe and index the video or sound file at `path`, unless that was done a moment ago."""
    status = check_input(Path(path))
    key = (absolute(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    video = _recent.get(key) or _open(absolute(path))
    with _remembering:
        _recent[key] = video
        while len(_recent) > 1 and _remembered_frames() > _MOST_REMEMBERED_FRAMES:
            del _recent[next(iter(_recent))]
    return video


def _remembered_frames() -> int:
    return sum(len(video.index.seconds) + _OVERHEAD_FRAMES for video in _recent.values())


def _open(path: Path) -> Video:
    source = probe(path)
    index = read_index(source)
    if source.container in JUMPING_CONTAINERS:
        probed_parts = spread(len(index.part_bytes), _MOST_PROBED_PARTS)
        source = with_later_sounds(source, index.part_bytes[probed_parts].tolist())
    source.check_unchanged()
    if len(index.seconds) > _LONG_FRAMES:
        return_large_blocks()

    lost = list(index.unreadable)
    stated_seconds = source.stated_seconds or 0
    if stated_seconds > index.duration_seconds + _SHORTFALL_SECONDS:
        lost.append((index.duration_seconds, stated_seconds))
    report_unreadable(path, lost)
    if not lost and is_shorter_than_stated(source):
        log.warning("%s: is shorter than its header says, so some of it may be missing", path)
    for track in source.undecodable_sounds:
        log.warning("%s: %s is left out, as none of it can be decoded", path, track)
    return Video(source, index)


def describe(video: Video) -> SourceInfo:
    """What a cut file records of its source."""
    source, index = video.source, video.index
    rate, duration = round(float(video.frame_rate), 5), round(index.duration_seconds, 6)
    return SourceInfo(source.path, *source.size, rate, duration, source.fingerprint)


def report_unreadable(path: Path, spans: Sequence[Span], what: str = "") -> None:
    """Warn of these times. `what` begins the list, if it is not about the picture."""
    if not spans:
        return
    named = ", ".join(f"{clock(start)}-{clock(end)}" for start, end in spans[:_MOST_NAMED_SPANS])
    if len(spans) > _MOST_NAMED_SPANS:
        named += f" and {len(spans) - _MOST_NAMED_SPANS} more parts"
    log.warning("%s: could not read %s%s (damaged or cut short)", path, what, named)
