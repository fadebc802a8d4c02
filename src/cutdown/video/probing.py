"""Describing a file from its header and the first frame of each track."""

import hashlib
import struct
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Stream

from cutdown.core.errors import CutdownError
from cutdown.core.files import check_input
from cutdown.video import tracks
from cutdown.video.nal import SYNTAX, NalReader
from cutdown.video.refusals import is_readable_photo, kind_by_opening, refusal
from cutdown.video.source import (
    CAPTIONS,
    DOLBY_VISION,
    HDR10_PLUS,
    SPHERICAL,
    STEREO_3D,
    FieldOrder,
    Orientation,
    Source,
    UnknownFormat,
    check_limits,
    colour_of,
    open_container,
    reopen,
)

# Cut files hold fingerprints, so these two cannot change.
_FINGERPRINT_BLOCKS = 9
_FINGERPRINT_BLOCK_BYTES = 16384
# Resizing to whole pixels leaves them up to this far from square.
_SQUARE_TOLERANCE = 0.01
# FFmpeg's AVFieldOrder. Its encoders write "TB" for top first and "BT" for bottom first.
_FIELD_ORDERS: dict[int, FieldOrder] = {2: "top", 3: "bottom", 4: "top", 5: "bottom"}
_RECORDS_BY_SIDE_DATA = {
    "DOVI_METADATA": DOLBY_VISION,
    "DYNAMIC_HDR_PLUS": HDR10_PLUS,
    "SPHERICAL": SPHERICAL,
    "STEREO3D": STEREO_3D,
    "A53_CC": CAPTIONS,
}


def probe(path: Path) -> Source:
    """Of a video, a sound file or a photo."""
    if not is_readable_photo(path):
        return probe_recorded(path)
    from cutdown.video.photo.showing import probe_photo  # Pillow is slow to import

    return probe_photo(path)


def probe_recorded(path: Path) -> Source:
    """Of a video or a sound file."""
    status = check_input(path)
    with _open_or_explain(path) as container:
        picture = tracks.main_picture(container, path)
        check_limits(path, seconds=(container.duration or 0) / av.time_base)
        played: list[Stream] = [*container.streams.audio]
        if picture:
            check_limits(path, pixels=picture.width * picture.height)
            played.append(picture)
        trials = tracks.try_decoding(container, played)
        source = Source(
            path=path,
            container=container.format.name.split(",")[0],
            size_bytes=status.st_size,
            modified_ns=status.st_mtime_ns,
            fingerprint=fingerprint(path, status.st_size),
            tags=_tags(container, picture),
            origin_seconds=(container.start_time or 0) / av.time_base,
            sounds=tracks.with_one_default(tracks.sound_tracks(container.streams.audio, trials)),
            undecodable_sounds=tracks.undecodable_sounds(container, trials),
            subtitles=tracks.subtitle_tracks(container),
            other_tracks=tracks.other_tracks(container, picture),
        )
        if picture and picture.index in trials:
            return _with_picture(source, picture, trials[picture.index])
    source.check_unchanged()
    if picture:
        raise CutdownError(
            f"{path}: no picture can be decoded: it is damaged, or larger than the limit of "
            "8192×8192"
        )
    if not source.sounds:
        raise CutdownError(f"{path}: has no video picture, and no sound that can be decoded")
    return source


def _open_or_explain(path: Path) -> InputContainer:
    if kind_by_opening(path):  # FFmpeg would open a phone's photo, as a video of one tile
        raise CutdownError(f"{path}: {refusal(path)}")
    try:
        return open_container(path)
    except UnknownFormat as error:
        if reason := refusal(path):
            raise CutdownError(f"{path}: {reason}") from error
        raise


def with_later_sounds(source: Source, part_bytes: Iterable[int]) -> Source:
    """Add the tracks that a joined file announces only in the parts that begin at these bytes."""
    sounds = list(source.sounds)
    for first_byte in part_bytes:
        with suppress(CutdownError), reopen(source, first_byte) as container:
            known = {track.stream_id for track in sounds}
            streams = [stream for stream in container.streams.audio if stream.id not in known]
            trials = tracks.try_decoding(container, streams)
            first_number = max((track.number for track in sounds), default=0) + 1
            sounds += tracks.sound_tracks(streams, trials, first_byte, first_number)
    return replace(source, sounds=tracks.with_one_default(sounds))


def _with_picture(source: Source, stream: av.VideoStream, trial: tracks.Trial) -> Source:
    frame: av.VideoFrame = trial.frame
    aspect = stream.sample_aspect_ratio or Fraction(1)
    if abs(aspect - 1) <= _SQUARE_TOLERANCE:
        aspect = Fraction(1)
    width, height = max(1, round(frame.width * aspect)), frame.height
    check_limits(source.path, pixels=width * height)
    orientation = _orientation(frame)
    codec = stream.codec_context.codec.canonical_name
    extradata = stream.codec_context.extradata or b""
    if frame.time is not None and frame.time < source.origin_seconds:
        source = replace(source, origin_seconds=frame.time)
    return replace(
        source,
        stream_index=stream.index,
        codec=codec,
        prores_tag=stream.codec_tag if codec == "prores" else "",
        extradata=extradata,
        stored_size=(frame.width, frame.height),
        size=(height, width) if orientation.transpose else (width, height),
        pixel_aspect=aspect,
        orientation=orientation,
        colour=colour_of(frame),
        mastering_display=_side_data(frame, "MASTERING_DISPLAY_METADATA"),
        field_order=_field_order(stream, frame),
        stated_rate=Fraction(stream.guessed_rate or stream.average_rate or source.stated_rate),
        stated_seconds=_stated_seconds(stream, source),
        records=_records(trial, codec, extradata),
    )


def _tags(container: InputContainer, picture: Stream | None) -> dict[str, str]:
    """The container's tags win over the picture's, and those over a timecode track's."""
    holders = [*container.streams.data, picture, container]
    return {
        key.lower(): value
        for holder in holders
        if holder is not None
        for key, value in holder.metadata.items()
    }


def _side_data(frame: av.VideoFrame, name: str) -> bytes:
    data = frame.side_data.get(name)
    return b"" if data is None else bytes(data)


def _records(trial: tracks.Trial, codec: str, extradata: bytes) -> frozenset[str]:
    side_data = trial.frame.side_data
    records = {record for name, record in _RECORDS_BY_SIDE_DATA.items() if name in side_data}
    if codec in SYNTAX:
        nal = NalReader(codec, extradata)
        if SYNTAX[codec].dolby_vision in map(nal.kind, nal.units(trial.packet)):
            records.add(DOLBY_VISION)
    return frozenset(records)


def _orientation(frame: av.VideoFrame) -> Orientation:
    matrix = _side_data(frame, "DISPLAYMATRIX")
    if not matrix:
        return Orientation()
    a, b, _, c, d = struct.unpack_from("5i", matrix)  # (x, y) is shown at (ax + cy, bx + dy)
    if abs(b) > abs(a):
        return Orientation(transpose=True, flip_x=c < 0, flip_y=b < 0)
    return Orientation(transpose=False, flip_x=a < 0, flip_y=d < 0)


def _field_order(stream: av.VideoStream, frame: av.VideoFrame) -> FieldOrder:
    if not frame.interlaced_frame:
        return "progressive"
    standard_dv = stream.codec_context.name == "dvvideo" and frame.width == 720
    return _FIELD_ORDERS.get(stream.codec_context.field_order, "bottom" if standard_dv else "top")


def _stated_seconds(stream: av.VideoStream, source: Source) -> float | None:
    with suppress(KeyError, ValueError):  # Matroska has a tag, in which FFmpeg writes the end
        hours, minutes, seconds = map(float, source.tags["duration"].split(":"))
        return hours * 3600 + minutes * 60 + seconds - source.origin_seconds
    if stream.frames and stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return None


def fingerprint(path: Path, size_bytes: int) -> str:
    """A hash of the size and of evenly spaced blocks, from the first to the last."""
    digest = hashlib.sha256(str(size_bytes).encode())
    last_start = max(0, size_bytes - _FINGERPRINT_BLOCK_BYTES)
    with path.open("rb") as file:
        for block in range(_FINGERPRINT_BLOCKS):
            file.seek(last_start * block // (_FINGERPRINT_BLOCKS - 1))
            digest.update(file.read(_FINGERPRINT_BLOCK_BYTES))
    return digest.hexdigest()[:24]
