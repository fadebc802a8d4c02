"""Random access to a video's packets and frames, decoding no more than it must."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple, Self, TypeVar, cast

import av
import numpy as np
from av.codec.context import ThreadType
from av.container import InputContainer

from cutdown.core.arrays import Array
from cutdown.core.threads import cores, map_with_tool, stop_if_abandoned
from cutdown.video.index import Index
from cutdown.video.kept_frames import Pictures, kept_or_decoded
from cutdown.video.opening import Video
from cutdown.video.packets import NO_STAMP
from cutdown.video.source import JUMPING_CONTAINERS, MOST_PIXELS, demux, reopen

Result = TypeVar("Result")

# Their decoders can be told, packet by packet, to pass over a frame that no other needs.
_SKIPPING_CODECS = ("h264", "hevc", "mpeg2video")
# From this size on, the blocks that deblocking would smooth vanish when the picture is shrunk.
_ROUGH_SIDE_PIXELS = 720
# FFmpeg advises against more.
_MOST_DECODER_THREADS = 16
# Reading on past this many packets is quicker than a seek.
_NEAR_PACKETS = 4
# Some formats land late. Each seek then aims this many packets before the one that is wanted.
_SEEK_MARGINS = (0, 16, 300, 3000)
# Small frames share a block of an MPEG stream, and only the first has a place. This many can.
_LANDMARK_PACKETS = 1000
# Where frames are in an unknown order, one may be stored this many packets after its place.
_REORDERED_PACKETS = 8
# If decoding from a frame's keyframe does not give it, begin at least this many frames earlier.
_RETRY_FRAMES = (1, 32, 256)
# A worker takes at most this many frames at a time, unless more share one keyframe.
_BATCH_FRAMES = 8


class Frame(NamedTuple):
    number: int
    seconds: float
    picture: av.VideoFrame


def seek(container: InputContainer, video: Video, packet: int) -> bool:
    """Move near a packet. Some formats land early or late, so the caller checks where."""
    stamp = int(video.index.stamps[packet])
    with suppress(av.FFmpegError):
        if video.source.container in JUMPING_CONTAINERS:
            position = int(video.index.positions[_landmark(video.index, packet)])
            container.seek(max(position, 0), unsupported_byte_offset=True)
            return True
        if stamp != NO_STAMP:
            container.seek(stamp, stream=container.streams[video.source.lead_stream_index])
            return True
    return False


def _landmark(index: Index, packet: int) -> int:
    """The last packet up to this one whose place in the file is known; or else this one."""
    first = max(0, packet - _LANDMARK_PACKETS)
    placed = np.flatnonzero(index.positions[first : packet + 1] >= 0)
    return first + int(placed[-1]) if len(placed) else packet


def _decoder_threads() -> int:
    """Each often waits for another's frame, so it takes a few more than the cores to fill them."""
    return min(_MOST_DECODER_THREADS, cores() + 2) if cores() > 1 else 1


class Reader:
    """One open file and decoder. In a recording of several files, it moves from one to the next.

    Args:
        video: What to read. It must have a picture.
        rough: Skip deblocking in large video, which no small copy of the picture shows. A
            photo is decoded at about a megapixel. Such frames may be shared: draw on none.
        threads: For the decoder; by default, enough to fill this thread's cores.
    """

    def __init__(self, video: Video, *, rough: bool = False, threads: int | None = None) -> None:
        video.source.require_picture()
        self.video = video
        self._rough = rough and min(video.source.stored_size) >= _ROUGH_SIDE_PIXELS
        self._shares_frames = rough and not video.source.is_photo
        self._threads = threads or _decoder_threads()
        self._first_frames = np.array([part.first_frame for part in video.parts])
        self._file: _FileReader | _PhotoReader
        if video.source.is_photo:
            self._file = _PhotoReader(video, rough)
        else:
            self._file = _FileReader(video.parts[0].video, self._rough, self._threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self._file.close()
        if error_type is None:
            self._file.video.source.check_unchanged()

    def packets(self, first: int, stop: int) -> Iterator[tuple[int, "av.Packet[Any]"]]:
        """The packets of a single file from number `first` up to `stop`, each with its number."""
        assert isinstance(self._file, _FileReader) and not self.video.joined_parts
        return self._file.packets(first, stop)

    def frames(self, numbers: Iterable[int] | Array) -> Generator[Frame, None, None]:
        """The frames with these ascending numbers, less any that cannot be decoded."""
        wanted = np.fromiter(numbers, int)
        if self._shares_frames:
            pictures = kept_or_decoded(self.video, wanted, self._decoded)
        else:
            pictures = self._decoded(wanted)
        for number, picture in pictures:
            yield Frame(number, float(self.video.index.seconds[number]), picture)

    def _decoded(self, wanted: Array) -> Pictures:
        owners = self._first_frames.searchsorted(wanted, side="right") - 1
        for owner in np.unique(owners).tolist():
            part = self.video.parts[owner]
            self._move_to(part.video)
            for number, picture in self._file.pictures(wanted[owners == owner] - part.first_frame):
                yield part.first_frame + number, picture

    def _move_to(self, file: Video) -> None:
        if file is not self._file.video:
            self._file.close()
            self._file.video.source.check_unchanged()
            self._file = _FileReader(file, self._rough, self._threads)


class _Picture(NamedTuple):
    number: int
    picture: av.VideoFrame


class _PhotoReader:
    """Decodes the photo once. Its frames are RGB, and share their pixels: draw on none of them."""

    def __init__(self, video: Video, rough: bool) -> None:
        self.video, self._rough = video, rough
        self._pixels: Array | None = None

    def close(self) -> None:
        self._pixels = None

    def pictures(self, wanted: Array) -> Iterator[_Picture]:
        from cutdown.video.photo.showing import frame_pixels

        if self._pixels is None:
            self._pixels = frame_pixels(self.video.source, rough=self._rough)
        for number in wanted.tolist():
            yield _Picture(number, av.VideoFrame.from_numpy_buffer(self._pixels, "rgb24"))


class _FileReader:
    def __init__(self, video: Video, rough: bool, threads: int) -> None:
        self.video, self._rough, self._threads = video, rough, threads
        self._open()

    def close(self) -> None:
        self._container.close()

    def packets(self, first: int, stop: int) -> Iterator[tuple[int, "av.Packet[Any]"]]:
        if not self._next <= first <= self._next + _NEAR_PACKETS:
            self._go_to(first)
        for packet in islice(self._packets, stop - self._next):
            number = self._next
            self._next += 1
            if number >= first:
                yield number, packet

    def pictures(self, wanted: Array) -> Iterator[_Picture]:
        index = self.video.index
        # A new run begins wherever its keyframe lies beyond the packets that are needed so far.
        needed = np.maximum.accumulate(index.packet_of[wanted])
        breaks = np.flatnonzero(index.entry_of[wanted[1:]] > needed[:-1] + 1) + 1
        for run in np.split(wanted, breaks):
            yield from self._read_run(run)

    def _open(self) -> None:
        self._container = reopen(self.video.source)
        self._stream = cast(av.VideoStream, self._container.streams[self.video.source.stream_index])
        decoder = self._stream.codec_context
        decoder.thread_count, decoder.thread_type = self._threads, ThreadType.AUTO
        decoder.options = {"max_pixels": str(MOST_PIXELS)}
        if self._rough:
            decoder.options["skip_loop_filter"] = "all"
        self._packets = demux(self._container, self._stream)
        self._next = 0
        """The number of the packet that `_packets` gives next."""

    def _go_to(self, target: int) -> None:
        """Seek to a packet or shortly before it, or else go back to the start of the file."""
        landmark = _landmark(self.video.index, target)
        at_start = self._next == 0
        # A program stream's first packet after a seek is a leftover, which can pass for the next.
        lead_in = 1 if self.video.source.container == "mpeg" else 0
        for margin in _SEEK_MARGINS:
            if not seek(self._container, self.video, max(0, landmark - lead_in - margin)):
                break
            at_start = False
            packets = demux(self._container, self._stream)
            if (found := self._find(landmark, packets)) is not None:
                self._packets, self._next = chain([found], packets), landmark
                return
        if not at_start:
            self._container.close()
            self._open()

    def _find(self, number: int, packets: Iterator["av.Packet[Any]"]) -> "av.Packet[Any] | None":
        """Read on to a packet, which is known by its size and its place in the file.

        Its timestamp counts only where that place is shared or unknown, as FFmpeg may make up
        other timestamps after a seek.
        """
        index = self.video.index
        position = int(index.positions[number])
        neighbours = index.positions[max(0, number - 1) : number + 2]
        needs_stamp = position < 0 or (neighbours == position).sum() > 1
        for packet in packets:
            if position >= 0 and packet.pos != position:
                if packet.pos is not None and packet.pos > position:
                    return None
                continue
            stamp = packet.dts if packet.pts is None else packet.pts
            if packet.size == index.sizes[number] and (
                not needs_stamp or stamp == index.stamps[number]
            ):
                return packet
        return None

    def _read_run(self, run: Array) -> Iterator[_Picture]:
        """Decode from the run's keyframe, or from an earlier one if the decoder disowns that."""
        *hopeful, last_resort = self._entries(int(run[0]))
        for entry in hopeful:
            frames = self._decode(entry, run)
            first = next(frames, None)
            if first and first.number == run[0] and not first.picture.is_corrupt:
                yield first
                yield from frames
                return
        yield from self._decode(last_resort, run)

    def _entries(self, frame: int) -> list[int]:
        """The packets from which to try decoding a frame, the nearest first."""
        index = self.video.index
        entries = [int(index.entry_of[frame])]
        if any(start <= index.seconds[frame] < end for start, end in index.unreadable):
            return entries
        keyframe = int(index.frame_of[entries[0]])
        entries += [int(index.entry_of[max(0, keyframe - back)]) for back in _RETRY_FRAMES]
        return sorted(set(entries), reverse=True)

    def _decode(self, entry: int, run: Array) -> Iterator[_Picture]:
        """Each packet is stamped with its frame's number, which the decoder hands back."""
        source, index = self.video.source, self.video.index
        stop = int(index.packet_of[run].max()) + 1
        if source.interlaced:
            stop += 1  # the second field may have a packet of its own
        if index.untimed:
            stop += _REORDERED_PACKETS
        if self._stream.codec_context.is_open:
            self._stream.codec_context.flush_buffers()
        can_skip = source.codec in _SKIPPING_CODECS and not index.untimed
        waiting = set(run.tolist())
        counted = int(index.frame_of[entry])
        for packet_number, packet in chain(self.packets(entry, stop), [(-1, None)]):
            stop_if_abandoned()
            decoder = self._stream.codec_context  # a failed seek opens a new one
            if packet is not None:
                packet.pts, packet.dts = int(index.frame_of[packet_number]), None
                second_field = source.interlaced and packet.pts < 0
                unwanted = can_skip and packet.pts not in waiting and not second_field
                decoder.skip_frame = "NONREF" if unwanted else "DEFAULT"
            try:
                pictures = decoder.decode(packet)
            except av.FFmpegError:
                continue
            for picture in pictures:
                number = counted if index.untimed or picture.pts is None else picture.pts
                counted += 1
                if number in waiting:
                    waiting.remove(number)
                    yield _Picture(number, picture)


def read_in_parallel(
    video: Video, numbers: Array, work: Callable[[Iterator[Frame]], Result], *, rough: bool
) -> Iterator[Result]:
    """Give batches of frames to `work`, with one decoder on each core, and yield its results.

    Args:
        video: What to read. It must have a picture.
        numbers: The frames, ascending. Batches and their results keep that order.
        work: Called in a worker's thread, with one batch.
        rough: As for `Reader`.
    """
    return map_batches(
        video, numbers, lambda reader, wanted: work(reader.frames(wanted)), rough=rough
    )


def map_batches(
    video: Video, numbers: Array, work: Callable[[Reader, Array], Result], *, rough: bool
) -> Iterator[Result]:
    """As `read_in_parallel`, but `work` gets a reader and the numbers of a batch."""
    video.source.require_picture()
    entries = video.index.entry_of[numbers]
    batch_frames = max(1, min(_BATCH_FRAMES, len(numbers) // (2 * cores())))
    # Frames that share a keyframe stay in one batch, so that nothing is decoded twice.
    starts = np.unique(entries.searchsorted(entries[::batch_frames]))
    batches = np.split(numbers, starts[1:])
    return map_with_tool(lambda: Reader(video, rough=rough), work, batches, video.most_readers)
