"""Random access to a video's packets and frames, decoding no more than it must."""

import logging
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar, cast

import av
import numpy as np
from av.container import InputContainer

from cutdown.arrays import Array
from cutdown.cut import SourceInfo
from cutdown.files import PathLike, absolute, check_input
from cutdown.memory import return_large_blocks
from cutdown.threads import cores, map_with_tool, stop_if_abandoned
from cutdown.timespec import Span, clock
from cutdown.video.index import JUMPING_CONTAINERS, NO_STAMP, Index, read_index
from cutdown.video.source import MOST_PIXELS, Source, demux, probe, reopen

log = logging.getLogger(__name__)
Result = TypeVar("Result")

# Their decoders can be told, packet by packet, to pass over a frame that no other needs.
_SKIPPING_CODECS = ("h264", "hevc", "mpeg2video")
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


class Frame(NamedTuple):
    number: int
    seconds: float
    picture: av.VideoFrame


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


def seek(container: InputContainer, video: Video, packet: int) -> bool:
    """Move near a packet. Some formats land early or late, so the caller checks where."""
    stamp, position = int(video.index.stamps[packet]), int(video.index.positions[packet])
    with suppress(av.FFmpegError):
        if video.source.container in JUMPING_CONTAINERS:
            container.seek(max(position, 0), unsupported_byte_offset=True)
            return True
        if stamp != NO_STAMP:
            container.seek(stamp, stream=container.streams[video.source.stream_index])
            return True
    return False


def decoder_threads() -> int:
    """Each often waits for another's frame, so it takes a few more than the cores to fill them."""
    return min(16, cores() + 2) if cores() > 1 else 1


class Reader:
    """One open file and decoder. `rough` skips deblocking, which no small picture shows."""

    def __init__(self, video: Video, *, rough: bool = False, threads: int | None = None) -> None:
        self.video = video
        self._rough = rough and min(video.source.stored_size) >= 720
        self._threads = threads or decoder_threads()
        self._open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._container.close()

    def _open(self) -> None:
        self._container = reopen(self.video.source)
        self._stream = cast(av.VideoStream, self._container.streams[self.video.source.stream_index])
        decoder = self._stream.codec_context
        decoder.thread_count, decoder.thread_type = self._threads, av.codec.context.ThreadType.AUTO
        decoder.options = {"max_pixels": str(MOST_PIXELS)}
        if self._rough:
            decoder.options["skip_loop_filter"] = "all"
        self._packets = demux(self._container, self._stream)
        self._next = 0

    def packets(self, first: int, stop: int) -> Iterator[tuple[int, "av.Packet[Any]"]]:
        if not self._next <= first <= self._next + 4:
            self._go_to(first)
        for packet in islice(self._packets, stop - self._next):
            self._next += 1
            if self._next > first:
                yield self._next - 1, packet

    def _go_to(self, target: int) -> None:
        index = self.video.index
        for margin in (0, 16, 300, 3000):
            if not seek(self._container, self.video, max(0, target - margin)):
                break
            packets = demux(self._container, self._stream)
            for packet in packets:
                position = -1 if packet.pos is None else packet.pos
                stamp = packet.dts if packet.pts is None else packet.pts
                placed = min(position, index.positions[target]) >= 0
                if packet.size == index.sizes[target] and (
                    position == index.positions[target] if placed else stamp == index.stamps[target]
                ):
                    self._packets, self._next = chain([packet], packets), target
                    return
                if placed and position > index.positions[target] >= 0:
                    break
        if self._next > 0 or seek(self._container, self.video, 0):
            self._container.close()
            self._open()

    def frames(self, numbers: Iterable[int] | Array) -> Generator[Frame, None, None]:
        """The frames with these ascending numbers, less any that cannot be decoded."""
        index = self.video.index
        wanted = np.fromiter(numbers, int)
        if not len(wanted):
            return
        needed = np.maximum.accumulate(index.packet_of[wanted])
        jumps = np.flatnonzero(index.entry_of[wanted[1:]] > needed[:-1] + 1) + 1
        for run in np.split(wanted, jumps):
            waiting = set(run.tolist())
            for number, picture in self._decode(run, waiting):
                if number in waiting:
                    waiting.remove(number)
                    yield Frame(number, float(index.seconds[number]), picture)

    def _decode(self, run: Array, waiting: set[int]) -> Iterator[tuple[int, av.VideoFrame]]:
        index, decoder = self.video.index, self._stream.codec_context
        first = int(index.entry_of[run[0]])
        # A second field, or a frame of unknown order, may be stored a little later.
        stop = (
            int(index.packet_of[run].max()) + 1 + self.video.source.interlaced + 8 * index.untimed
        )
        if decoder.is_open:
            decoder.flush_buffers()
        skips = self.video.source.codec in _SKIPPING_CODECS and not index.untimed
        counted = int(index.frame_of[first])
        for number, packet in chain(self.packets(first, stop), [(-1, None)]):
            stop_if_abandoned()
            if packet is not None:
                packet.pts, packet.dts = int(index.frame_of[number]), None
                decoder.skip_frame = "NONREF" if skips and packet.pts not in waiting else "DEFAULT"
            try:
                pictures = decoder.decode(packet)
            except av.FFmpegError:
                continue
            for picture in pictures:
                yield counted if index.untimed or picture.pts is None else picture.pts, picture
                counted += 1


def read_in_parallel(
    video: Video, numbers: Array, work: Callable[[Iterator[Frame]], Result], *, rough: bool
) -> Iterator[Result]:
    """Give batches of frames to `work`, in order, with one decoder on each core."""
    entries = video.index.entry_of[numbers]
    batch = max(1, min(8, len(numbers) // (2 * cores())))
    starts = np.unique(entries.searchsorted(entries[::batch]))
    batches = np.split(numbers, starts[1:])
    return map_with_tool(
        lambda: Reader(video, rough=rough),
        lambda reader, wanted: work(reader.frames(wanted)),
        batches,
        video.most_readers,
    )
