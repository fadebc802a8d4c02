"""Opening a video file safely, and what its header and first picture say about it."""

import hashlib
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import InputContainer
from av.stream import Discard, Disposition, Stream

from cutdown.errors import CutdownError, cause
from cutdown.files import check_input

MOST_PIXELS = 8192 * 8192
MOST_HOURS = 48

# Only formats that hold their own media. Playlists (HLS, concat, DASH) would open other files.
_FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,dv,mxf,nut,ivf,rm,wtv,gif,yuv4mpegpipe,"
    "h264,hevc,m4v,mpegvideo,mp3,wav,flac,aac,aiff"
)
# Codecs that players expect in each container. Any other is re-encoded.
COPIED_CODECS = {
    ".mp4": ("h264", "hevc", "av1", "vp9"),
    ".mov": ("h264", "hevc", "prores"),
    ".mkv": ("h264", "hevc", "av1", "vp9", "vp8", "prores"),
}
PQ, HLG = 16, 18  # transfer characteristics, as ITU-T H.273 numbers them
BT709, UNSPECIFIED, BT601 = 1, 2, 6


class Orientation(NamedTuple):
    """What makes the stored picture upright: swap its axes, then flip it."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False


class Colour(NamedTuple):
    matrix: int
    primaries: int
    transfer: int
    full_range: bool
    bits: int

    @property
    def is_hdr(self) -> bool:
        return self.transfer in (PQ, HLG)


class SoundTrack(NamedTuple):
    stream_index: int
    sample_rate: int
    channels: int
    language: str | None


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    container: str
    stream_index: int
    codec: str
    prores_tag: str
    extradata: bytes
    stored_size: tuple[int, int]
    size: tuple[int, int]
    """Width and height as shown: upright, with square pixels."""
    orientation: Orientation
    colour: Colour
    mastering_display: bytes
    interlaced: bool
    stated_rate: Fraction
    stated_seconds: float | None
    origin_seconds: float
    """The timestamp that a player shows as 0."""
    sounds: tuple[SoundTrack, ...]
    tags: dict[str, str]
    fingerprint: str
    """Follows the content, so it survives a copy or a move."""
    version: tuple[str, int]
    """Changes whenever the file does."""

    @property
    def packet_format(self) -> tuple[object, ...]:
        """Sources that agree in this can have their packets copied into one stream."""
        return (
            self.codec,
            self.extradata,
            self.stored_size,
            self.size,
            self.orientation,
            self.colour,
        )


def open_container(path: Path, **decoder_options: str) -> InputContainer:
    guards = {"protocol_whitelist": "file", "format_whitelist": _FORMATS}
    try:
        return av.open(
            str(path.absolute()),
            container_options=guards,
            options={"max_pixels": str(MOST_PIXELS), **decoder_options},
            metadata_errors="replace",
        )
    except OSError as error:
        raise CutdownError(f"{path}: cannot be read: {cause(error).lower()}") from error
    except av.FFmpegError as error:
        raise CutdownError(
            f"{path}: is not a video file, or its header is missing or damaged"
        ) from error


def reopen(source: Source) -> InputContainer:
    """For packets alone. FFmpeg's trial decoding is slow, and adds nothing to an MP4's header."""
    return open_container(source.path, **{"skip_frame": "all"} if source.container == "mov" else {})


def demux(container: InputContainer, stream: Stream) -> Iterator["av.Packet[Any]"]:
    """The stream's packets from here on, up to the end or to damage that cannot be passed."""
    for other in container.streams:
        other.discard = Discard.default if other is stream else Discard.all
    for _ in range(100):
        with suppress(av.FFmpegError, IndexError):
            for packet in container.demux(stream):
                if packet.size:
                    yield packet
            return


def probe(path: Path) -> Source:
    status = check_input(path)
    with open_container(path) as container:
        stream = _main_picture(container, path)
        check_limits(path, stream.width * stream.height, (container.duration or 0) / av.time_base)
        frame = _first_frame(container, stream, path)
        orientation = _orientation(frame)
        aspect = float(stream.sample_aspect_ratio or 1)
        aspect = aspect if abs(aspect - 1) > 0.01 else 1  # what a resize rounds off is no shape
        size = (max(1, round(frame.width * aspect)), frame.height)
        check_limits(path, size[0] * size[1], 0)
        fingerprint = _fingerprint(path, status.st_size)
        tags = {k.lower(): v for s in container.streams.data for k, v in s.metadata.items()}
        tags |= {k.lower(): v for k, v in (stream.metadata | container.metadata).items()}
        return Source(
            path=path,
            container=container.format.name.split(",")[0],
            stream_index=stream.index,
            codec=stream.codec_context.codec.canonical_name,
            prores_tag=stream.codec_tag if stream.codec_context.name == "prores" else "",
            extradata=stream.codec_context.extradata or b"",
            stored_size=(frame.width, frame.height),
            size=(size[1], size[0]) if orientation.transpose else size,
            orientation=orientation,
            colour=colour_of(frame),
            mastering_display=_side_data(frame, "MASTERING_DISPLAY_METADATA"),
            interlaced=frame.interlaced_frame,
            stated_rate=Fraction(stream.guessed_rate or stream.average_rate or 25),
            stated_seconds=_stated_seconds(stream, tags),
            origin_seconds=(container.start_time or 0) / av.time_base,
            sounds=tuple(
                SoundTrack(sound.index, sound.sample_rate, sound.channels, sound.language)
                for sound in container.streams.audio
                if sound.codec_context and sound.sample_rate and sound.channels
            ),
            tags=tags,
            fingerprint=fingerprint,
            version=(fingerprint, status.st_mtime_ns),
        )


def check_limits(path: Path, pixels: int, seconds: float) -> None:
    if pixels > MOST_PIXELS:
        raise CutdownError(f"{path}: its picture is larger than the limit of 8192×8192 pixels")
    if seconds > MOST_HOURS * 3600:
        raise CutdownError(f"{path}: is longer than the limit of {MOST_HOURS} hours")


def colour_of(frame: av.VideoFrame) -> Colour:
    matrix = frame.colorspace
    if matrix in (0, UNSPECIFIED, 3):  # RGB, or untagged: players go by the picture's size
        matrix = BT709 if frame.width >= 1280 or frame.height > 576 else BT601
    full_range = frame.color_range == 2 or frame.format.name.startswith("yuvj")
    bits = frame.format.components[0].bits
    return Colour(matrix, frame.color_primaries, frame.color_trc, full_range, bits)


def _main_picture(container: InputContainer, path: Path) -> av.VideoStream:
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams:
        what = "only sound" if container.streams.audio else "nothing to watch"
        raise CutdownError(f"{path}: has no video picture, {what}")
    streams = [stream for stream in streams if stream.codec_context]
    if not streams:
        raise CutdownError(f"{path}: its video codec is not supported")
    return max(streams, key=lambda s: (s.disposition & Disposition.default, s.width * s.height))


def _first_frame(container: InputContainer, stream: av.VideoStream, path: Path) -> av.VideoFrame:
    decoder = stream.codec_context
    decoder.options = {"max_pixels": str(MOST_PIXELS)}
    decoder.thread_count = 1
    for _, packet in zip(range(2000), demux(container, stream), strict=False):
        with suppress(av.FFmpegError):
            for frame in decoder.decode(packet):
                return frame
    with suppress(av.FFmpegError):
        for frame in decoder.decode(None):
            return frame
    raise CutdownError(
        f"{path}: no picture can be decoded: it is damaged, or larger than the limit of 8192×8192"
    )


def _side_data(frame: av.VideoFrame, name: str) -> bytes:
    data = frame.side_data.get(name)
    return b"" if data is None else bytes(data)


def _orientation(frame: av.VideoFrame) -> Orientation:
    if not (matrix := _side_data(frame, "DISPLAYMATRIX")):
        return Orientation()
    a, b, _, c, d = struct.unpack_from("5i", matrix)  # (x, y) is shown at (ax + cy, bx + dy)
    return Orientation(True, c < 0, b < 0) if abs(b) > abs(a) else Orientation(False, a < 0, d < 0)


def _stated_seconds(stream: av.VideoStream, tags: dict[str, str]) -> float | None:
    with suppress(KeyError, ValueError):  # Matroska states it in a tag
        hours, minutes, seconds = map(float, tags["duration"].split(":"))
        return hours * 3600 + minutes * 60 + seconds
    if stream.frames and stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return None


def _fingerprint(path: Path, size: int) -> str:
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for part in range(9):
            file.seek(max(0, size - 16384) * part // 8)
            digest.update(file.read(16384))
    return digest.hexdigest()[:24]
