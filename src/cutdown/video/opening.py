"""A video that is open: probed and indexed once, with its damage reported."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from cutdown.cut import SourceInfo
from cutdown.files import PathLike, absolute, check_input
from cutdown.memory import return_large_blocks
from cutdown.timespec import Span, clock
from cutdown.video.index import Index, read_index
from cutdown.video.source import Source, probe

log = logging.getLogger(__name__)

_MOST_OPEN_FRAMES = 2_400_000
_LONG_FRAMES = 200_000


@dataclass(frozen=True, eq=False)
class Video:
    source: Source
    index: Index

    @property
    def pixels_per_frame(self) -> int:
        return self.source.stored_size[0] * self.source.stored_size[1]

    @property
    def most_readers(self) -> int:
        """How often the file may be open at once: each time, FFmpeg holds its whole index."""
        return max(1, _MOST_OPEN_FRAMES // len(self.index.seconds))

    @property
    def frame_rate(self) -> Fraction:
        """The usual rate: the stated one if the frames bear it out."""
        stated, usual = self.source.stated_rate, 1 / self.index.frame_seconds
        return stated if abs(stated / usual - 1) < 0.07 else Fraction(usual).limit_denominator(1001)


# Rendering follows analysis, and should not have to read the whole file again for its index.
_MOST_REMEMBERED_FRAMES = 1_000_000
_recent: dict[tuple[Path, int, int, int], Video] = {}
_remembering = threading.Lock()


def open_video(path: PathLike) -> Video:
    status = check_input(Path(path))
    key = (absolute(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    video = _recent.get(key) or _open(key[0])
    with _remembering:
        _recent[key] = video
        while (
            len(_recent) > 1
            and sum(len(v.index.seconds) + 1000 for v in _recent.values()) > _MOST_REMEMBERED_FRAMES
        ):
            del _recent[next(iter(_recent))]
    return video


def _open(path: Path) -> Video:
    source = probe(path)
    index = read_index(source)
    if len(index.seconds) > _LONG_FRAMES:
        return_large_blocks()
    lost = list(index.unreadable)
    if source.stated_seconds and source.stated_seconds > index.duration_seconds + 1:
        lost.append((index.duration_seconds, source.stated_seconds))
    report_unreadable(path, lost)
    return Video(source, index)


def describe(video: Video) -> SourceInfo:
    source, index = video.source, video.index
    rate, duration = round(float(video.frame_rate), 5), round(index.duration_seconds, 6)
    return SourceInfo(source.path, *source.size, rate, duration, source.fingerprint)


def report_unreadable(path: Path, spans: Sequence[Span]) -> None:
    if spans:
        parts = ", ".join(f"{clock(start)}-{clock(end)}" for start, end in spans[:8])
        more = f" and {len(spans) - 8} more parts" if len(spans) > 8 else ""
        log.warning("%s: could not read %s%s (damaged or cut short)", path, parts, more)
