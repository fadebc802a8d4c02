"""Sound by the picture's clock: exactly the samples asked for, with silence where there is none."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from typing import Self, cast

import av
import numpy as np

from cutdown.arrays import Array
from cutdown.video.index import JUMPING_CONTAINERS
from cutdown.video.opening import Video
from cutdown.video.reader import seek
from cutdown.video.source import SoundTrack, demux, reopen

# Decoders need a run-up, and sound may be stored this far from its picture.
_RUN_UP_SECONDS = 0.3
_INTERLEAVE_SECONDS = 1.5
_BLOCK_SAMPLES = 32768


class SoundReader:
    def __init__(self, video: Video, track: SoundTrack) -> None:
        self.video, self._track = video, track
        self._container = reopen(video.source)
        self._used = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._container.close()

    def read(self, start_seconds: float, count: int, rate: int, layout: str) -> Iterator[Array]:
        """Blocks of channels × samples, `count` samples in all."""
        channels = av.AudioLayout(layout).nb_channels
        done = 0
        frames = self._decode(start_seconds, start_seconds + count / rate)
        for _, alike in groupby(frames, lambda f: (f.format.name, f.layout.name, f.sample_rate)):
            for seconds, block in _resample(alike, rate, layout):
                at = round((seconds - start_seconds) * rate)
                if abs(at - done) <= 2 and done:  # rounding, not a gap
                    at = done
                yield from silence(channels, min(at, count) - done)
                done = max(done, min(at, count))
                block = block[:, done - at : max(0, count - at)]
                if block.shape[1]:
                    done += block.shape[1]
                    yield block
        yield from silence(channels, count - done)

    def _decode(self, start_seconds: float, end_seconds: float) -> Iterator[av.AudioFrame]:
        """Frames around a span, stamped in samples by the time shown."""
        index = self.video.index
        jumps = self.video.source.container in JUMPING_CONTAINERS
        packet_before = int(index.entry_of[index.frame_at(start_seconds - _INTERLEAVE_SECONDS)])
        sought = packet_before > 0 and seek(self._container, self.video, packet_before)
        if self._used and not sought:
            self._container.close()
            self._container = reopen(self.video.source)
        self._used = True
        stream = cast(av.AudioStream, self._container.streams[self._track.stream_index])
        decoder, tick = stream.codec_context, float(stream.time_base or 1)
        shifts = np.unique(index.shifts) if jumps else index.shifts[:1]
        shift, seconds = float(index.shifts[packet_before]), None
        for packet in demux(self._container, stream):
            if packet.pts is not None:
                if len(shifts) > 1 and seconds is not None:  # follow the clock across a jump
                    shift = float(shifts[np.abs(packet.pts * tick + shifts - seconds).argmin()])
                seconds = packet.pts * tick + shift
            if (
                seconds is None
                or seconds + (packet.duration or 0) * tick < start_seconds - _RUN_UP_SECONDS
            ):
                continue
            if seconds > end_seconds + _RUN_UP_SECONDS:
                return
            try:
                frames = decoder.decode(packet)
            except av.FFmpegError:
                continue
            for frame in frames:
                seconds = seconds if frame.pts is None else frame.pts * tick + shift
                frame.pts = round(seconds * frame.sample_rate)
                seconds += frame.samples / frame.sample_rate
                yield frame


def silence(channels: int, count: int) -> Iterator[Array]:
    for at in range(0, count, _BLOCK_SAMPLES):
        yield np.zeros((channels, min(_BLOCK_SAMPLES, count - at)), np.float32)


def _resample(
    frames: Iterator[av.AudioFrame], rate: int, layout: str
) -> Iterator[tuple[float, Array]]:
    """Long blocks and their times. Gaps and overlaps in the timestamps are filled and trimmed."""
    first = next(frames)
    graph = av.filter.Graph()
    graph.threads = 1
    source = graph.add_abuffer(
        sample_rate=first.sample_rate,
        format=first.format.name,
        layout=first.layout.name,
        time_base=Fraction(1, first.sample_rate),
    )
    graph.link_nodes(
        source,
        graph.add("aresample", f"{rate}:async=1:min_hard_comp=0.015"),
        graph.add("aformat", f"sample_fmts=fltp:channel_layouts={layout}"),
        graph.add("asetnsamples", f"n={_BLOCK_SAMPLES}:p=0"),
        sink := graph.add("abuffersink"),
    ).configure()

    def drain() -> Iterator[tuple[float, Array]]:
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                block = cast(av.AudioFrame, sink.pull())
                yield (block.pts or 0) / rate, block.to_ndarray()

    source.push(first)
    for number, frame in enumerate(frames):
        source.push(frame)
        if number % 64 == 63:
            yield from drain()
    source.push(None)
    yield from drain()
