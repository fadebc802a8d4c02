"""Writes a video or sound file: the picture, the sound tracks, the captions and the chapters."""

import heapq
import logging
import math
from collections.abc import Iterator
from contextlib import ExitStack, closing
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import av
from av.container import OutputContainer

from cutdown.core import progress
from cutdown.core.errors import CutdownError, cause
from cutdown.core.threads import ahead
from cutdown.export.playlist import Rendering, frame_stamps, videos_of
from cutdown.export.video.copying import copy_picture, is_copyable
from cutdown.export.video.encoding import encode_picture
from cutdown.export.video.film import Film, film_of
from cutdown.export.video.levelling import evening_gains
from cutdown.export.video.location import Location
from cutdown.export.video.music import Mix
from cutdown.export.video.omissions import omissions_of
from cutdown.export.video.soundtrack import encode_sound, music_alone, plan_tracks
from cutdown.export.video.text_tracks import add_text_tracks
from cutdown.video.collection import capture_date

log = logging.getLogger(__name__)

_CONTAINERS = {
    ".mp4": "mp4",
    ".mov": "mov",
    ".mkv": "matroska",
    ".m4a": "ipod",
    ".mp3": "mp3",
    ".wav": "wav",
}
_MP4S = (".mp4", ".m4a")
_LOCATION_TAGS = ("location", "com.apple.quicktime.location.iso6709")
# Fine enough for footage of variable rate, and for sound to start on its sample.
_LEAST_TICKS_PER_SECOND = 60_000
_SOUND_BLOCKS_AHEAD = 16

_PacketFlow = Iterator["av.Packet[Any]"]


def write_movie(rendering: Rendering, draft: Path) -> None:
    for omission in write_film(film_of(rendering), draft):
        log.warning("%s", omission)


def write_film(film: Film, draft: Path) -> list[str]:
    """Returns a message for each source that has something which the file could not carry."""
    mix = Mix(film.music, film.pieces, film.voices) if film.music else None
    if film.size is None and not (mix or any(piece.played_tracks for piece in film.pieces)):
        raise CutdownError(f"{film.path}: the cut's sources have no sound")
    tick = _tick(film.pieces[0].video.frame_rate)
    copied = is_copyable(film)
    metadata = _metadata(film)
    location = Location.parse(metadata.get("location", "")) if film.suffix in _MP4S else None
    if location:
        metadata["location"] = location.tag_with_room
    try:
        with ExitStack() as stack:
            output = stack.enter_context(_open(draft, _CONTAINERS[film.suffix], tick))
            tracks: list[_PacketFlow] = []
            if film.size is not None:
                stamps = frame_stamps(film.pieces, tick.denominator)
                add_picture = copy_picture if copied else encode_picture
                tracks.append(stack.enter_context(closing(add_picture(output, film, stamps, tick))))
            tracks += _add_sound_tracks(output, film, mix, stack)
            tracks += add_text_tracks(output, film)
            output.metadata.update(metadata)
            _interleave(output, tracks, film)
    except av.FFmpegError as error:
        raise CutdownError(f"{film.path}: cannot be written: {cause(error)}") from error
    if location:
        location.fill_room(draft)
    return omissions_of(film, copied=copied)


def _tick(frame_rate: Fraction) -> Fraction:
    """A unit of time in which a frame at this rate lasts a whole number."""
    multiple = math.ceil(_LEAST_TICKS_PER_SECOND / frame_rate.numerator)
    return Fraction(1, frame_rate.numerator * multiple)


def _open(draft: Path, container: str, tick: Fraction) -> OutputContainer:
    settings = {}
    if container in ("mp4", "mov", "ipod"):
        settings = {
            "movflags": "+faststart",
            "movie_timescale": str(tick.denominator),
            "strict": "unofficial",  # or FFmpeg leaves out the Dolby Vision and 360° records
        }
    elif container == "wav":
        settings = {"rf64": "auto"}  # past 4 GB
    return av.open(str(draft.absolute()), "w", container, container_options=settings)


def _add_sound_tracks(
    output: OutputContainer, film: Film, mix: Mix | None, stack: ExitStack
) -> list[_PacketFlow]:
    """Each is encoded in a thread of its own. A sound file has the main track alone."""
    planned = [own for own in plan_tracks(film.pieces) if own.like.default or film.size is not None]
    if mix and not planned:
        planned = [music_alone(film.pieces, mix)]
    gains = {} if film.options.keep_loudness else evening_gains(film.pieces, film.suffix)
    tracks: list[_PacketFlow] = []
    for track in planned:
        if track.like.default:
            blocks = encode_sound(output, film.pieces, track, gains, mix)
        else:
            blocks = encode_sound(output, film.pieces, track, {})
        running = stack.enter_context(closing(ahead(blocks, _SOUND_BLOCKS_AHEAD)))
        tracks.append(chain.from_iterable(running))
    return tracks


def _interleave(output: OutputContainer, tracks: list[_PacketFlow], film: Film) -> None:
    output.start_encoding()
    total_seconds = sum(piece.seconds for piece in film.pieces)
    done_seconds = 0.0
    with progress.stage(f"Writing {film.path.name}", total_seconds) as advance:
        for packet in heapq.merge(*tracks, key=_decode_seconds):
            if packet.stream.index == 0:
                seconds = min(max(done_seconds, _decode_seconds(packet)), total_seconds)
                advance(seconds - done_seconds)
                done_seconds = seconds
            output.mux_one(packet)
        advance(total_seconds - done_seconds)


def _decode_seconds(packet: "av.Packet[Any]") -> float:
    return (packet.dts or 0) * float(packet.time_base)


def _metadata(film: Film) -> dict[str, str]:
    """Only what is named here is carried over, so nothing private travels by accident."""
    videos = videos_of(film.pieces)
    metadata = {"comment": film.tag}
    if dates := [date for date in map(capture_date, videos) if date]:
        metadata["creation_time"] = min(dates).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    places = [video.source.tags.get(tag) for video in videos for tag in _LOCATION_TAGS]
    if film.options.keep_location and (place := next(filter(None, places), None)):
        metadata["location"] = place
    return metadata
