"""The picture by copying packets: lossless, and a hundred times quicker than encoding."""

from collections.abc import Generator
from fractions import Fraction
from itertools import groupby
from typing import Any, cast

import av
import numpy as np
from av.container import OutputContainer

from cutdown.arrays import Array
from cutdown.errors import CutdownError
from cutdown.export.playlist import Piece
from cutdown.video.nal import SYNTAX
from cutdown.video.reader import Reader
from cutdown.video.source import COPIED_CODECS, open_container


def can_copy(pieces: list[Piece], suffix: str) -> bool:
    formats = {piece.video.source.packet_format for piece in pieces}
    codec = pieces[0].video.source.codec
    if len(formats) > 1 or codec not in COPIED_CODECS[suffix] or not all(map(_is_clean, pieces)):
        return False
    return codec in SYNTAX or _keeps_its_size(pieces)


def _is_clean(piece: Piece) -> bool:
    index = piece.video.index
    packets = index.packet_of[piece.first : piece.stop]
    return bool(
        piece.first in index.clean_starts
        and piece.stop in index.clean_stops
        and np.ptp(packets) + 1 == len(packets)
        and not any(start < piece.end and end > piece.start for start, end in index.unreadable)
    )


def _keeps_its_size(pieces: list[Piece]) -> bool:
    """VP9 and AV1 may change size at a keyframe, and only a decoder can tell."""
    for video, own in groupby(pieces, lambda piece: piece.video):
        keys = video.index.keyframes
        ends = {
            int(keys[keys.searchsorted(at, "right") - 1])
            for p in own
            for at in (p.first, p.stop - 1)
        }
        with Reader(video) as reader:
            sizes = {(f.picture.width, f.picture.height) for f in reader.frames(sorted(ends))}
        if sizes != {video.source.stored_size}:
            return False
    return True


def copy_picture(
    output: OutputContainer, pieces: list[Piece], stamps: Array, tick: Fraction
) -> Generator["av.Packet[Any]", None, None]:
    source = pieces[0].video.source
    with open_container(source.path) as container:
        template = cast(av.VideoStream, container.streams[source.stream_index])
        stream = output.add_stream_from_template(template, opaque=True)
        if aspect := template.sample_aspect_ratio:
            stream.codec_context.sample_aspect_ratio = aspect
    stream.time_base = tick
    if source.codec == "hevc" and output.format.name != "matroska":
        stream.codec_tag = "hvc1"  # the only tag that Apple's players accept
    elif source.codec == "prores":
        stream.codec_tag = source.prores_tag
    return _packets(stream, pieces, stamps, tick)


def _packets(
    stream: av.VideoStream, pieces: list[Piece], stamps: Array, tick: Fraction
) -> Generator["av.Packet[Any]", None, None]:
    # For each packet in the order stored, the number of its frame in the output.
    firsts = np.cumsum([0, *(piece.stop - piece.first for piece in pieces)])
    shown = np.concatenate(
        [
            at + p.video.index.packet_of[p.first : p.stop].argsort()
            for p, at in zip(pieces, firsts, strict=False)
        ]
    )
    # Decoding runs ahead of showing by the deepest reordering anywhere, so it never steps back.
    depth = int((np.arange(len(shown)) - shown).max())
    decoded = np.concatenate([(np.arange(-depth, 0)) * stamps[1], stamps])
    times = zip(
        stamps[shown].tolist(), decoded.tolist(), np.diff(stamps)[shown].tolist(), strict=False
    )
    for video, own in groupby(pieces, lambda piece: piece.video):
        with Reader(video) as reader:
            for piece in own:
                first = int(video.index.packet_of[piece.first])
                missing = piece.stop - piece.first
                for _, packet in reader.packets(first, first + missing):
                    packet.stream, packet.time_base = stream, tick
                    packet.pts, packet.dts, packet.duration = next(times)
                    missing -= 1
                    yield packet
                if missing:
                    raise CutdownError(f"{video.source.path}: changed while it was being read")
