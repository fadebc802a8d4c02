"""What is known about a video or sound file, and the only ways in which one is opened."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, NamedTuple

import av
from av.container import InputContainer
from av.stream import Discard, Stream
from av.video.reformatter import ColorRange

from cutdown.core.errors import CutdownError, cause
from cutdown.core.files import check_input

MOST_PIXELS = 8192 * 8192
MOST_HOURS = 48
PHOTO = "photo"
"""A still picture's `Source.container`, and its kind of footage in a cut."""

# Only formats that hold their own media. Playlists (HLS, concat, DASH) would open other files.
_FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,dv,mxf,nut,ivf,rm,wtv,gif,yuv4mpegpipe,"
    "dhav,hxvs,h264,hevc,m4v,mpegvideo,mp3,wav,w64,flac,aac,aiff,caf,amr,ac3"
)
# A demuxer can go on after most errors. One that fails this often is stuck.
_MOST_DEMUX_ERRORS = 100

# Broadcast and disc formats: they have no index, files of them can be joined end to end, and
# their clocks can restart. Players close the gap.
JUMPING_CONTAINERS = ("mpegts", "mpeg")
# Codecs that players expect in each container. Any other is re-encoded.
COPIED_CODECS = {
    ".mp4": ("h264", "hevc", "av1", "vp9"),
    ".mov": ("h264", "hevc", "prores"),
    ".mkv": ("h264", "hevc", "av1", "vp9", "vp8", "prores"),
}

# Transfer characteristics and colour matrices, as ITU-T H.273 numbers them.
PQ, HLG = 16, 18
RGB, BT709, UNSPECIFIED, RESERVED, BT601 = 0, 1, 2, 3, 6

# What `Source.records` can hold, as messages name them.
DOLBY_VISION = "Dolby Vision"
HDR10_PLUS = "HDR10+"
SPHERICAL = "360° projection"
STEREO_3D = "3D layout"
CAPTIONS = "closed captions"

FieldOrder = Literal["progressive", "top", "bottom"]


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
    """A sound track that can be decoded."""

    number: int
    """As a player lists it: from 1, among all the file's sound tracks."""
    stream_index: int
    sample_rate: int
    channels: int
    language: str | None
    layout: str
    """As FFmpeg names it: "stereo", "5.1(side)", or "9 channels" where the file does not say."""
    title: str | None
    default: bool
    """Whether a player picks it. Exactly one of a source's tracks is the default."""
    disposition: int
    """FFmpeg's flags, as stored: commentary, audio description and so on."""
    stream_id: int
    """The container's own number for it, which is the same wherever the file is opened."""
    first_byte: int = 0
    """Where to open a joined file, if only a later part announces this track."""


class SubtitleTrack(NamedTuple):
    """A subtitle track that holds text."""

    stream_index: int
    codec: str
    language: str | None
    title: str | None
    default: bool
    forced: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Source:
    """What a file's header and first frames say. The defaults describe a file with no picture."""

    path: Path
    container: str
    size_bytes: int
    modified_ns: int
    fingerprint: str
    """Follows samples of the content, so it survives a copy or a move."""
    tags: dict[str, str]
    origin_seconds: float
    """The timestamp that a player shows as 0."""
    stated_seconds: float | None = None

    sounds: tuple[SoundTrack, ...]
    undecodable_sounds: tuple[str, ...]
    """Sound tracks that are left out of `sounds`, in words."""
    subtitles: tuple[SubtitleTrack, ...]
    other_tracks: tuple[str, ...]
    """Every other track, in words. No output carries these."""

    stream_index: int = -1
    codec: str = ""
    prores_tag: str = ""
    extradata: bytes = b""
    stored_size: tuple[int, int] = (0, 0)
    size: tuple[int, int] = (0, 0)
    """Width and height as shown: upright, with square pixels."""
    pixel_aspect: Fraction = Fraction(1)
    """A stored pixel's width over its height."""
    orientation: Orientation = Orientation()  # noqa: RUF009 (a tuple cannot change)
    colour: Colour = Colour(UNSPECIFIED, UNSPECIFIED, UNSPECIFIED, False, 8)  # noqa: RUF009
    mastering_display: bytes = b""
    field_order: FieldOrder = "progressive"
    """Which field of an interlaced picture is shown first."""
    stated_rate: Fraction = Fraction(25)
    records: frozenset[str] = frozenset()
    """What the picture carries besides its pixels, such as `DOLBY_VISION`."""

    @property
    def has_picture(self) -> bool:
        return self.stream_index >= 0

    @property
    def is_photo(self) -> bool:
        return self.container == PHOTO

    @property
    def interlaced(self) -> bool:
        return self.field_order != "progressive"

    @property
    def main_sound(self) -> SoundTrack | None:
        """The track that a player picks."""
        return next((track for track in self.sounds if track.default), None)

    @property
    def lead_stream_index(self) -> int:
        """The stream that is indexed and sought in: the picture, or else the main sound."""
        sound = self.main_sound
        return sound.stream_index if sound and not self.has_picture else self.stream_index

    @property
    def version(self) -> tuple[str, int]:
        """Changes whenever the file does, even where the fingerprint does not look."""
        return self.fingerprint, self.modified_ns

    @property
    def cache_key(self) -> object:
        return self.version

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

    def require_picture(self) -> None:
        if not self.has_picture:
            raise CutdownError(f"{self.path}: has no video picture, only sound")

    def check_unchanged(self) -> None:
        status = check_input(self.path)
        if (status.st_size, status.st_mtime_ns) != (self.size_bytes, self.modified_ns):
            raise CutdownError(
                f"{self.path}: changed while it was being read; is it still being written?"
            )


def is_known_format(name: str) -> bool:
    return name in _FORMATS.split(",")


class UnknownFormat(CutdownError):
    """FFmpeg cannot open a file, or may not."""


def open_container(path: Path, *, first_byte: int = 0, **decoder_options: str) -> InputContainer:
    container_options = {
        "protocol_whitelist": "file",
        "format_whitelist": _FORMATS,
        "skip_initial_bytes": str(first_byte),
    }
    try:
        return av.open(
            str(path.absolute()),
            container_options=container_options,
            options={"max_pixels": str(MOST_PIXELS), **decoder_options},
            metadata_errors="replace",
        )
    except OSError as error:
        raise CutdownError(f"{path}: cannot be read: {cause(error).lower()}") from error
    except av.FFmpegError as error:
        raise UnknownFormat(
            f"{path}: is not a video file, or its header is missing or damaged"
        ) from error


def reopen(source: Source, first_byte: int = 0) -> InputContainer:
    """Open a file that has been probed, provided that it is still the same."""
    source.check_unchanged()
    if source.container == "mov":
        # FFmpeg's trial decoding is slow, and adds nothing to an MP4's header.
        return open_container(source.path, skip_frame="all")
    return open_container(source.path, first_byte=first_byte)


def demux(container: InputContainer, *streams: Stream) -> Iterator["av.Packet[Any]"]:
    """The streams' packets from here on, up to the end or to damage that cannot be passed."""
    for stream in container.streams:
        stream.discard = Discard.default if stream in streams else Discard.all
    for _ in range(_MOST_DEMUX_ERRORS):
        # PyAV raises IndexError for a stream that appeared after the file was opened.
        with suppress(av.FFmpegError, IndexError):
            for packet in container.demux(streams):
                if packet.size:
                    yield packet
            return


def check_limits(path: Path, pixels: int = 0, seconds: float = 0) -> None:
    if pixels > MOST_PIXELS:
        raise CutdownError(f"{path}: its picture is larger than the limit of 8192×8192 pixels")
    if seconds > MOST_HOURS * 3600:
        raise CutdownError(f"{path}: is longer than the limit of {MOST_HOURS} hours")


def colour_of(frame: av.VideoFrame) -> Colour:
    matrix = frame.colorspace
    if matrix in (RGB, UNSPECIFIED, RESERVED):  # players then go by the picture's size
        high_definition = frame.width >= 1280 or frame.height > 576
        matrix = BT709 if high_definition else BT601
    full_range = frame.color_range == ColorRange.JPEG or frame.format.name.startswith("yuvj")
    bits = frame.format.components[0].bits
    return Colour(matrix, frame.color_primaries, frame.color_trc, full_range, bits)
