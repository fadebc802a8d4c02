"""The picture by copying packets: lossless, and a hundred times quicker than encoding."""

from collections.abc import Callable, Generator, Iterator
from fractions import Fraction
from itertools import groupby
from typing import Any, cast

import av
import numpy as np
from av.container import OutputContainer

from cutdown.core.arrays import Array
from cutdown.core.errors import CutdownError
from cutdown.export.playlist import Piece, videos_of
from cutdown.export.shape import same_shape
from cutdown.export.video.film import Film
from cutdown.export.video.omissions import HEADER_RECORDS
from cutdown.export.video.splicing import Splicer
from cutdown.export.video.user_data import UserDataFilter
from cutdown.video.hevc import slice_layout
from cutdown.video.nal import SYNTAX, NalReader
from cutdown.video.reader import Reader
from cutdown.video.source import COPIED_CODECS, open_container


def is_copyable(film: Film) -> bool:
    if film.size is None or film.has_lettering:
        return False
    sources = [video.source for video in videos_of(film.pieces)]
    formats = {(source.packet_format, source.records & HEADER_RECORDS) for source in sources}
    source, most_height = sources[0], film.options.height
    return (
        len(formats) == 1
        and source.codec in COPIED_CODECS[film.suffix]
        and same_shape(source.size, film.size)
        and (most_height is None or source.size[1] <= most_height)
        and not any(piece.is_cropped for piece in film.pieces)
        and all(map(_is_clean, film.pieces))
        and (source.codec in SYNTAX or _keeps_its_size(film.pieces))
    )


def _is_clean(piece: Piece) -> bool:
    """Whether its packets are one undamaged run that needs no others, leading pictures aside."""
    index = piece.video.index
    if piece.first not in index.clean_starts or piece.stop not in index.clean_stops:
        return False
    packets = index.packet_of[piece.first : piece.stop]
    passed_over = np.setdiff1d(np.arange(packets[0], packets.max()), packets)
    are_leading = (index.stamps[passed_over] < index.stamps[packets[0]]).all()
    if len(passed_over) and not (piece.video.source.codec == "hevc" and are_leading):
        return False
    return not any(start < piece.end and end > piece.start for start, end in index.unreadable)


def _keeps_its_size(pieces: list[Piece]) -> bool:
    """VP9 and AV1 may change size at a keyframe, and only a decoder can tell."""
    for video, own in groupby(pieces, lambda piece: piece.video):
        keyframes = video.index.keyframes
        ends = [frame for piece in own for frame in (piece.first, piece.stop - 1)]
        before_ends = np.unique(keyframes[keyframes.searchsorted(ends, "right") - 1])
        with Reader(video) as reader:
            sizes = [(f.picture.width, f.picture.height) for f in reader.frames(before_ends)]
        if sizes != [video.source.stored_size] * len(before_ends):
            return False
    return True


def copy_picture(
    output: OutputContainer, film: Film, stamps: Array, tick: Fraction
) -> Generator["av.Packet[Any]", None, None]:
    """Add the picture's stream. `stamps` are the frames' times, and the end, in `tick`s."""
    source = film.pieces[0].video.source
    with open_container(source.path) as container:
        template = cast(av.VideoStream, container.streams[source.stream_index])
        stream = output.add_stream_from_template(template, opaque=True)
        if aspect := template.sample_aspect_ratio:
            stream.codec_context.sample_aspect_ratio = aspect
    stream.time_base = tick
    is_matroska = output.format.name == "matroska"
    if source.codec == "hevc" and not is_matroska:
        stream.codec_tag = "hvc1"  # the only tag that Apple's players accept
    elif source.codec == "prores":
        stream.codec_tag = source.prores_tag
    filters: list[Callable[[memoryview], bytes | None]] = []
    if source.codec in SYNTAX and not is_matroska:
        # `avc1` and `hvc1` allow parameter sets only in the header (ISO/IEC 14496-15).
        filters.append(NalReader(source.codec, source.extradata).without_repeated_parameters)
    if source.codec in SYNTAX and not film.options.keep_location:
        private = UserDataFilter(source.codec, source.extradata)
        stream.codec_context.extradata = private.extradata()
        filters.append(private.packet)

    def packets() -> Generator["av.Packet[Any]", None, None]:
        times = _packet_times(film.pieces, stamps)
        for packet in _stored_packets(film.pieces):
            for filtered in filters:
                if data := filtered(memoryview(packet)):
                    packet = _with_data(packet, data)
            packet.stream, packet.time_base = stream, tick
            packet.pts, packet.dts, packet.duration = next(times)
            yield packet

    return packets()


def _packet_times(pieces: list[Piece], stamps: Array) -> Iterator[tuple[int, int, int]]:
    """For each packet in the order stored: when it is shown and decoded, and for how long."""
    orders, frames_before = [], 0
    for piece in pieces:
        order = piece.video.index.packet_of[piece.first : piece.stop].argsort()
        orders.append(frames_before + order)
        frames_before += len(order)
    frame_of = np.concatenate(orders)
    # Decoding runs ahead of showing by the deepest reordering anywhere, so it never steps back.
    depth = int((np.arange(len(frame_of)) - frame_of).max())
    decoded = np.concatenate([np.arange(-depth, 0) * stamps[1], stamps])[: len(frame_of)]
    shown, durations = stamps[frame_of], np.diff(stamps)[frame_of]
    return zip(shown.tolist(), decoded.tolist(), durations.tolist(), strict=True)


def _stored_packets(pieces: list[Piece]) -> Iterator["av.Packet[Any]"]:
    source = pieces[0].video.source
    layout = slice_layout(source.extradata) if source.codec == "hevc" else None
    splicer = Splicer(source.extradata, layout) if layout else None
    for video, own in groupby(pieces, lambda piece: piece.video):
        with Reader(video) as reader:
            for piece in own:
                for number, packet in enumerate(_piece_packets(reader, piece)):
                    data = memoryview(packet)
                    changed = splicer.packet(data, opens_clip=number == 0) if splicer else None
                    yield _with_data(packet, changed) if changed else packet


def _piece_packets(reader: Reader, piece: Piece) -> Iterator["av.Packet[Any]"]:
    index = piece.video.index
    numbers = index.packet_of[piece.first : piece.stop]
    missing = len(numbers)
    for number, packet in reader.packets(int(numbers[0]), int(numbers.max()) + 1):
        if index.frame_of[number] >= piece.first:  # no leading picture
            missing -= 1
            yield packet
    if missing:
        raise CutdownError(f"{piece.video.source.path}: changed while it was being read")


def _with_data(packet: "av.Packet[Any]", data: bytes) -> "av.Packet[Any]":
    changed = av.Packet(len(data))  # FFmpeg's own buffer, with the padding that its parsers expect
    changed.update(data)
    changed.is_keyframe = packet.is_keyframe
    for side_data in packet.iter_sidedata():
        changed.set_sidedata(side_data)
    return changed
