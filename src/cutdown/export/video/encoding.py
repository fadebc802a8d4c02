"""The picture by re-encoding all of it: H.264, or HEVC for HDR and 10-bit."""

import struct
from bisect import bisect
from collections.abc import Generator
from contextlib import closing
from fractions import Fraction
from itertools import chain, groupby
from typing import Any, cast

import av
from av.codec.context import ThreadType
from av.container import OutputContainer
from av.video.frame import PictureType

from cutdown.arrays import Array
from cutdown.export.playlist import Caption, Piece
from cutdown.export.video.burning import burn
from cutdown.export.video.conform import Canvas, canvas_for, conform
from cutdown.memory import return_freed
from cutdown.threads import ahead, cores
from cutdown.video.opening import report_unreadable
from cutdown.video.reader import Reader

_QUALITY = "19"


def encode_picture(
    output: OutputContainer,
    pieces: list[Piece],
    stamps: Array,
    tick: Fraction,
    height: int | None,
    labels: list[Caption],
) -> Generator["av.Packet[Any]", None, None]:
    return_freed()
    canvas = canvas_for(pieces, height)
    stream = _add_stream(output, canvas, pieces[0], tick)

    def packets() -> Generator["av.Packet[Any]", None, None]:
        with closing(ahead(_pictures(pieces, stamps, canvas), 4)) as pictures:
            for picture in chain(pictures, [None]):
                if picture:
                    picture.time_base = tick
                    seconds = float((picture.pts or 0) * tick) + 1e-4
                    at = bisect(labels, seconds, key=lambda label: label.start)
                    if at and seconds < labels[at - 1].end:
                        burn(picture, labels[at - 1].text)
                for packet in stream.encode(picture):
                    packet.duration = int(stamps[stamps.searchsorted(packet.pts or 0) + 1]) - (
                        packet.pts or 0
                    )
                    yield packet

    return packets()


def _pictures(
    pieces: list[Piece], stamps: Array, canvas: Canvas
) -> Generator[av.VideoFrame, None, None]:
    done = 0
    for video, own in groupby(pieces, lambda piece: piece.video):
        with Reader(video, threads=cores()) as reader:  # the encoder fills the cores
            for piece in own:
                last, lost = piece.first - 1, []
                frames = reader.frames(range(piece.first, piece.stop))
                for number, _, picture in conform(frames, video.source, canvas):
                    if number > last:  # damage can make a decoder answer out of order
                        picture.pts = int(stamps[done + number - piece.first])
                        picture.pict_type = (
                            PictureType.I if last < piece.first else PictureType.NONE
                        )
                        lost += [(last + 1, number)] * (number > last + 1)
                        last = number
                        yield picture
                lost += [(last + 1, piece.stop)] * (last + 1 < piece.stop)
                edges = video.index.edges
                report_unreadable(video.source.path, [(edges[a], edges[b]) for a, b in lost])
                done += piece.stop - piece.first


def _add_stream(
    output: OutputContainer, canvas: Canvas, first: Piece, tick: Fraction
) -> av.VideoStream:
    colour, rate = canvas.colour, first.video.frame_rate
    options = {"crf": _QUALITY, "forced-idr": "1"}
    if colour.bits > 8:
        settings = f"log-level=none:open-gop=0:pools={cores()}"
        settings += _mastering(first.video.source.mastering_display)
        name, options = "libx265", options | {"preset": "superfast", "x265-params": settings}
    else:
        # At equal quality the quicker preset only makes a larger file.
        large = canvas.size[0] * canvas.size[1] > 1280 * 720
        name, options = "libx264", options | {"preset": "superfast" if large else "veryfast"}
    stream = cast(av.VideoStream, output.add_stream(name, rate, options))
    encoder = stream.codec_context
    encoder.width, encoder.height = canvas.size
    encoder.pix_fmt, encoder.sample_aspect_ratio = canvas.pixel_format, Fraction(1)
    encoder.colorspace, encoder.color_range = colour.matrix, 1
    encoder.color_primaries, encoder.color_trc = (c if c not in (0, 3) else 2 for c in colour[1:3])
    encoder.thread_type, encoder.thread_count = ThreadType.FRAME, min(16, cores() * 3 // 2)
    encoder.gop_size = max(1, round(2 * rate))
    stream.time_base = encoder.time_base = tick
    if name == "libx265" and output.format.name != "matroska":
        stream.codec_tag = "hvc1"
    return stream


def _mastering(record: bytes) -> str:
    """FFmpeg's AVMasteringDisplayMetadata as x265 takes it: green, blue, red, white, luminance."""
    if len(record) < 88 or not all(struct.unpack_from("2i", record, 80)):
        return ""
    values = [top / (bottom or 1) for top, bottom in struct.iter_unpack("2i", record[:80])]
    points = [
        f"({round(values[at] * 50000)},{round(values[at + 1] * 50000)})" for at in (2, 4, 0, 6)
    ]
    luminance = f"({round(values[9] * 10000)},{round(values[8] * 10000)})"
    return ":master-display=G{}B{}R{}WP{}L{}".format(*points, luminance)
