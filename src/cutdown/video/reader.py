"""Random access to a video's packets and frames, decoding no more than it must."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple, Self, TypeVar, cast

import av
import numpy as np
from av.container import InputContainer

from cutdown.arrays import Array
from cutdown.threads import cores, map_with_tool, stop_if_abandoned
from cutdown.video.index import JUMPING_CONTAINERS, NO_STAMP
from cutdown.video.opening import Video
from cutdown.video.source import MOST_PIXELS, demux, reopen

Result = TypeVar("Result")

# Their decoders can be told, packet by packet, to pass over a frame that no other needs.
_SKIPPING_CODECS = ("h264", "hevc", "mpeg2video")


class Frame(NamedTuple):
    number: int
    seconds: float
    picture: av.VideoFrame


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


def _decoder_threads() -> int:
    """Each often waits for another's frame, so it takes a few more than the cores to fill them."""
    return min(16, cores() + 2) if cores() > 1 else 1


class Reader:
    """One open file and decoder. `rough` skips deblocking, which no small picture shows."""

    def __init__(self, video: Video, *, rough: bool = False, threads: int | None = None) -> None:
        self.video = video
        self._rough = rough and min(video.source.stored_size) >= 720
        self._threads = threads or _decoder_threads()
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
