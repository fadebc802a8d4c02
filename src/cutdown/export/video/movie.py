"""Writes a video file: picture, every sound track, labels as chapters and subtitles."""

import heapq
from collections.abc import Iterator
from contextlib import ExitStack, closing
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import av
from av.container import OutputContainer

from cutdown import progress
from cutdown.errors import CutdownError, cause
from cutdown.export.options import RenderOptions
from cutdown.export.playlist import Caption, Piece, frame_stamps, unbroken
from cutdown.export.subtitles import as_srt_text
from cutdown.export.video.copying import can_copy, copy_picture
from cutdown.export.video.encoding import encode_picture
from cutdown.export.video.soundtrack import encode_sound
from cutdown.threads import ahead
from cutdown.video.collection import capture_date

CONTAINERS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska"}
_LOCATION_TAGS = ("location", "com.apple.quicktime.location.iso6709")
_MILLISECOND = Fraction(1, 1000)
# FFmpeg's subtitle encoders take their style from an ASS header.
_SUBTITLE_STYLE = (
    b"[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n"
    b"Format: Name, Fontname, Fontsize, PrimaryColour, Alignment\n"
    b"Style: Default,Arial,16,&Hffffff,2\n"
)


VideoOptions = RenderOptions


def write_movie(
    draft: Path, name: Path, pieces: list[Piece], labels: list[Caption], options: VideoOptions
) -> None:
    """Write to `draft` the file that will be called `name`."""
    if not pieces:
        raise CutdownError(f"{name}: the cut has no clips, so there is no video to write")
    suffix, pieces = name.suffix.lower(), unbroken(pieces)
    numerator = pieces[0].video.frame_rate.numerator
    tick = Fraction(1, numerator * -(-60000 // numerator))
    stamps = frame_stamps(pieces, tick.denominator)
    burned = labels if options.burn_labels else []
    shrunk = any(piece.video.source.size[1] > (options.height or 1e9) for piece in pieces)
    settings = (
        {}
        if suffix == ".mkv"
        else {"movflags": "+faststart", "movie_timescale": str(tick.denominator)}
    )
    try:
        with ExitStack() as stack:
            output = stack.enter_context(
                av.open(str(draft.absolute()), "w", CONTAINERS[suffix], container_options=settings)
            )
            if not burned and not shrunk and can_copy(pieces, suffix):
                picture = copy_picture(output, pieces, stamps, tick)
            else:
                picture = encode_picture(output, pieces, stamps, tick, options.height, burned)
            tracks: list[Iterator[av.Packet[Any]]] = [stack.enter_context(closing(picture))]
            for number in range(max(len(piece.video.source.sounds) for piece in pieces)):
                sound = stack.enter_context(
                    closing(ahead(encode_sound(output, pieces, number), 16))
                )
                tracks.append(chain.from_iterable(sound))
            if labels:
                tracks.append(_label_track(output, labels))
            output.metadata.update(_metadata(pieces, options.keep_location))
            output.start_encoding()
            advance = stack.enter_context(progress.stage(f"Writing {name.name}", len(stamps) - 1))
            for packet in heapq.merge(*tracks, key=_decode_seconds):
                advance(packet.stream.index == 0)
                output.mux_one(packet)
    except av.FFmpegError as error:
        raise CutdownError(f"{name}: cannot be written: {cause(error)}") from error


def _decode_seconds(packet: "av.Packet[Any]") -> float:
    return (packet.dts or 0) * float(packet.time_base)


def _metadata(pieces: list[Piece], keep_location: bool) -> dict[str, str]:
    """Only what is named here is carried over, so nothing private travels by accident."""
    tags = {}
    if dates := [date for piece in pieces if (date := capture_date(piece.video))]:
        tags["creation_time"] = min(dates).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    places = [
        p.video.source.tags[tag]
        for p in pieces
        for tag in _LOCATION_TAGS
        if tag in p.video.source.tags
    ]
    return tags | ({"location": places[0]} if keep_location and places else {})


def _label_track(output: OutputContainer, labels: list[Caption]) -> Iterator["av.Packet[Any]"]:
    spans = [
        (round(label.start * 1000), round(label.end * 1000), label.text[:250]) for label in labels
    ]
    spans = [(start, end, text) for start, end, text in spans if end > start]
    output.set_chapters(
        [
            {
                "id": number,
                "start": start,
                "end": end,
                "time_base": _MILLISECOND,
                "metadata": {"title": text},
            }
            for number, (start, end, text) in enumerate(spans, 1)
        ]
    )
    matroska = output.format.name == "matroska"
    stream = output.add_stream("subrip" if matroska else "mov_text")
    stream.time_base = stream.codec_context.time_base = _MILLISECOND
    stream.codec_context.subtitle_header = _SUBTITLE_STYLE
    packets = []
    for start, end, text in spans:
        data = as_srt_text(text).encode() if matroska else text.encode()
        packet = av.Packet(data if matroska else len(data).to_bytes(2) + data)
        packet.stream, packet.time_base, packet.is_keyframe = stream, _MILLISECOND, True
        packet.pts, packet.dts, packet.duration = start, start, end - start
        packets.append(packet)
    return iter(packets)
