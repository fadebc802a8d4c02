"""The sound: decoded, cut to the sample, faded at each join and encoded as one AAC stream.

Every piece's length comes from its place in the output, so rounding never adds up to drift.
"""

from collections.abc import Generator, Iterator
from contextlib import nullcontext
from fractions import Fraction
from itertools import groupby
from typing import Any

import av
import numpy as np
from av.container import OutputContainer

from cutdown.arrays import Array
from cutdown.export.playlist import Piece
from cutdown.video.sound import SoundReader, silence

_FADE_SECONDS = 0.008
_LAYOUTS = {1: "mono", 2: "stereo", 3: "3.0", 4: "4.0", 5: "5.0", 6: "5.1", 7: "7.1", 8: "7.1"}
_RATES = (8000, 11025, 16000, 22050, 24000, 32000, 44100, 48000)
_BITS_PER_SAMPLE = 2


def encode_sound(
    output: OutputContainer, pieces: list[Piece], number: int
) -> Generator[list["av.Packet[Any]"], None, None]:
    """The `number`th track of every source; silence for a source without one."""
    tracks = [t for piece in pieces for t in piece.video.source.sounds[number : number + 1]]
    rate = max(track.sample_rate for track in tracks)
    rate = rate if rate in _RATES else 48000
    layout = _LAYOUTS.get(max(track.channels for track in tracks), "stereo")
    # At this bit rate, intensity stereo only loses detail.
    stream = output.add_stream("aac", rate, {"aac_coder": "fast", "aac_is": "0"}, layout=layout)
    stream.bit_rate = _BITS_PER_SAMPLE * rate * stream.channels
    stream.time_base = Fraction(1, rate)
    if tracks[0].language:
        stream.metadata["language"] = tracks[0].language

    def packets() -> Generator[list["av.Packet[Any]"], None, None]:
        written = 0
        for block in _blocks(pieces, number, rate, layout):
            samples = np.ascontiguousarray(np.nan_to_num(block, posinf=0, neginf=0), np.float32)
            frame = av.AudioFrame.from_ndarray(samples, "fltp", layout)
            frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), written
            written += frame.samples
            yield stream.encode(frame)
        yield stream.encode(None)

    return packets()


def _blocks(pieces: list[Piece], number: int, rate: int, layout: str) -> Iterator[Array]:
    for video, own in groupby(pieces, lambda piece: piece.video):
        tracks = video.source.sounds[number : number + 1]
        with SoundReader(video, tracks[0]) if tracks else nullcontext() as reader:
            for piece in own:
                count = round((piece.offset + piece.seconds) * rate) - round(piece.offset * rate)
                if reader:
                    blocks = reader.read(piece.start, count, round(rate / piece.clip.speed), layout)
                    yield from _faded(blocks, count, _FADE_SECONDS * rate)
                else:
                    yield from silence(av.AudioLayout(layout).nb_channels, count)


def _faded(blocks: Iterator[Array], count: int, fade: float) -> Iterator[Array]:
    done = 0
    for block in blocks:
        if done < fade or done + block.shape[1] > count - fade:
            at = done + np.arange(block.shape[1]) + 0.5
            block = (
                block * np.sin(np.minimum(np.minimum(at, count - at) / fade, 1) * np.pi / 2) ** 2
            )
        done += block.shape[1]
        yield block
